// A pair of loops for each row of analyzer/cost/prices.def. Given `isSlow`, a case prepares its data and returns a
// function that does the operation SIZE times, the slow way or the fast way. Each side has a process of its own.
export const SIZE = 1024;

const many = (make) => Array.from({ length: SIZE }, (_, i) => make(i));
const kept = many(() => null); // What is stored here cannot be optimised away.

const sumX = (objects) => () => {
  let sum = 0;
  for (let i = 0; i < SIZE; i++) sum += objects[i].x;
  return sum;
};

const sumElements = (numbers) => () => {
  let sum = 0;
  for (let i = 0; i < SIZE; i++) sum += numbers[i];
  return sum;
};

const keepEach = (make) => () => {
  for (let i = 0; i < SIZE; i++) kept[i] = make(i);
};

const ofMaps = (count) => many((i) => ({ [`key${i % count}`]: 0, x: i }));
const load = (maps) => (isSlow) => sumX(ofMaps(isSlow ? maps : 1));

function fields(first, isGeneralised) {
  const objects = many((i) => ({ x: first + i }));
  if (isGeneralised) {
    objects[0].x = null;
    objects[0].x = first;
  }
  return objects;
}

function elements(first, spoil) {
  const numbers = [];
  for (let i = 0; i < SIZE; i++) numbers.push(first + i);
  spoil?.(numbers);
  numbers[0] = first;
  return numbers;
}

const box = (numbers) => (numbers[0] = null);
const punch = (numbers) => delete numbers[0];
const base = { method() {} };

function withPrototype(i) {
  const object = Object.create(base);
  object.x = i;
  return object;
}

function defineClass() {
  return class {
    constructor(x) {
      this.x = x;
    }

    read() {
      return this.x;
    }
  };
}

export const CASES = {
  LOAD_2_MAPS: load(2),
  LOAD_4_MAPS: load(4),
  LOAD_5_MAPS: load(5),
  LOAD_32_MAPS: load(32),
  STORE_5_MAPS(isSlow) {
    const objects = ofMaps(isSlow ? 5 : 1);
    return () => {
      for (let i = 0; i < SIZE; i++) objects[i].x = i;
    };
  },
  // Both sides make a prototype for each object. Only one reads from the object, whose map no cache has seen.
  LOAD_NEW_MAP(isSlow) {
    const known = withPrototype(0);
    return keepEach((i) => {
      const object = Object.create({ x: i });
      return (isSlow ? object : known).x < 0 ? null : object;
    });
  },
  DICTIONARY_LOAD: (isSlow) => sumX(many((i) => {
    const object = { extra: 0, x: i };
    if (isSlow) delete object.extra;
    return object;
  })),
  DELETE: (isSlow) => keepEach((i) => {
    const object = { extra: i, x: i };
    if (isSlow) delete object.extra;
    else object.extra = undefined;
    return object;
  }),
  SET_PROTOTYPE: (isSlow) => keepEach(isSlow ? (i) => Object.setPrototypeOf({ x: i }, base) : withPrototype),
  TAGGED_SMI_LOAD: (isSlow) => sumX(fields(0, isSlow)),
  BOXED_FIELD_LOAD: (isSlow) => sumX(fields(0.5, isSlow)),
  BOXED_FIELD_STORE(isSlow) {
    const objects = fields(0.5, isSlow);
    return () => {
      for (let i = 0; i < SIZE; i++) objects[i].x += 0.37;
    };
  },
  BOXED_ELEMENT_LOAD: (isSlow) => sumElements(elements(0.5, isSlow ? box : null)),
  BOXED_ELEMENT_STORE(isSlow) {
    const numbers = elements(0.5, isSlow ? box : null);
    return () => {
      for (let i = 0; i < SIZE; i++) numbers[i] += 0.37;
    };
  },
  HOLEY_SMI_LOAD: (isSlow) => sumElements(elements(0, isSlow ? punch : null)),
  HOLEY_DOUBLE_LOAD: (isSlow) => sumElements(elements(0.5, isSlow ? punch : null)),
  SPARSE_LOAD: (isSlow) => sumElements(elements(0, isSlow ? (numbers) => (numbers[1e8] = 0) : null)),
  PROTO_IN_LITERAL: (isSlow) => keepEach(isSlow ? (i) => ({ __proto__: base, x: i }) : withPrototype),
  GETTER_IN_LITERAL: (isSlow) => keepEach(isSlow ? (i) => ({ x: i, get y() { return i; } }) : (i) => ({ x: i, y: i })),
  CLASS_PER_OBJECT(isSlow) {
    const Shared = defineClass();
    return keepEach((i) => new (isSlow ? defineClass() : Shared)(i));
  },
  PROTOTYPE_CHANGE(isSlow) {
    const Point = defineClass();
    return keepEach((i) => {
      if (isSlow) Point.prototype.extra = i;
      const point = new Point(i);
      point.read();
      if (isSlow) delete Point.prototype.extra;
      return point;
    });
  },
};
