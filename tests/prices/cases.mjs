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

const TEXT = 'these words stand for some text that one parser reads';
const { charCodeAt } = String.prototype;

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

// Sums what `operate` gives for each item.
const sumOver = (items, operate) => () => {
  let sum = 0;
  for (let i = 0; i < SIZE; i++) sum += operate(items[i], i);
  return sum;
};
const either = (make, slow, fast) => (isSlow) => sumOver(many(make), isSlow ? slow : fast);

const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
const record = (i) => ({ a: i, b: 1, c: 2, d: 3, e: 4, f: 5 });
const short = () => [1, 2, 3, 4];
const spread = (source) => ({ ...source });

const copies = (slow, fast) => (isSlow) => {
  const [sources, copy] = [many(record), isSlow ? slow : fast];
  return keepEach((i) => copy(sources[i]));
};

// An object as a table, against a Map. Each function gives an item's key.
const table = (make, keyOfObject, keyOfMap) => (isSlow) => {
  const items = many(make);
  const object = Object.fromEntries(items.map((item) => [keyOfObject(item), 1]));
  const map = new Map(items.map((item) => [keyOfMap(item), 1]));
  return sumOver(items, isSlow ? (item) => object[keyOfObject(item)] : (item) => map.get(keyOfMap(item)));
};
const itself = (item) => item;

function countOf(keys) {
  let count = 0;
  for (const key of keys) count += key ? 1 : 0;
  return count;
}

class Visitor {
  onA() { return 1; }
  onB() { return 2; }
  onC() { return 3; }
}
const visitor = new Visitor();

class Named {
  constructor(name) { this.name = name; }
  toString() { return this.name; }
}

const TYPED_ARRAYS = [Float64Array, Float32Array, Int32Array, Int16Array, Uint16Array, Uint8Array];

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
  KEYED_NAMES: either(record, (x, i) => x[NAMES[i % 6]], (x, i) => {
    switch (i % 6) {
      case 0: return x.a;
      case 1: return x.b;
      case 2: return x.c;
      case 3: return x.d;
      case 4: return x.e;
      default: return x.f;
    }
  }),
  BUILT_NAME: either((i) => 'ABC'[i % 3], (kind) => visitor[`on${kind}`](), (kind) => {
    if (kind === 'A') return visitor.onA();
    return kind === 'B' ? visitor.onB() : visitor.onC();
  }),
  BUILT_KEY: table((i) => ({ a: i % 37, b: i }), ({ a, b }) => `A${a}B${b}`, ({ a, b }) => a * SIZE + b),
  OBJECT_KEY: table((i) => new Named(`k${i}`), itself, itself),
  NUMBER_KEY: table((i) => i + 0.5, itself, itself),
  CUT_KEY(isSlow) {
    const words = TEXT.split(' ');
    const entries = words.slice(0, 6).map((word) => [word, 1]);
    const [table, map] = [Object.fromEntries(entries), new Map(entries)];
    const cut = ({ start, end }) => TEXT.slice(start, end);
    const spans = words.map((word) => ({ start: TEXT.indexOf(word), end: TEXT.indexOf(word) + word.length }));
    return sumOver(many((i) => spans[i % spans.length]), isSlow ? (x) => table[cut(x)] ?? 0 : (x) => map.get(cut(x)) ?? 0);
  },
  MANY_ARRAYS: (isSlow) => sumOver(many((i) => TYPED_ARRAYS[isSlow ? i % 6 : 0].from(short())), (x, i) => x[i & 3]),
  OWN_TEST: either(record, (x) => (Object.prototype.hasOwnProperty.call(x, 'c') ? 1 : 0), (x) => ('c' in x ? 1 : 0)),
  COPY_LOOP: copies((source) => {
    const copy = {};
    for (const key in source) copy[key] = source[key];
    return copy;
  }, spread),
  REST_COPY: copies(({ a, ...rest }) => (a < 0 ? null : rest), ({ b, c, d, e, f }) => ({ b, c, d, e, f })),
  ASSIGN_COPY: copies((source) => Object.assign({}, source), spread),
  LATER_SPREAD: copies((source) => ({ first: 1, ...source }), spread),
  DICTIONARY_SPREAD(isSlow) {
    const filled = {};
    for (let i = 0; i < 20; i++) filled[`column${i}`] = null;
    const template = isSlow ? filled : Object.fromEntries(Object.entries(filled));
    return keepEach(() => ({ ...template }));
  },
  GROWING_COPY(isSlow) {
    const keys = many((i) => `k${i % 32}`);
    let gathered;
    return keepEach((i) => {
      if (i % 32 === 0) gathered = {};
      if (isSlow) gathered = { ...gathered, [keys[i]]: i };
      else gathered[keys[i]] = i;
      return gathered;
    });
  },
  DEFINE_PROPERTY(isSlow) {
    class Defining {
      constructor() { Object.defineProperty(this, 'hidden', { value: 2, writable: true }); }
    }
    class Declaring {
      #hidden = 2;
      read() { return this.#hidden; }
    }
    return keepEach(isSlow ? () => new Defining() : () => new Declaring());
  },
  INHERITED_KEYS(isSlow) {
    function Heir(i) { Object.assign(this, record(i)); }
    for (let i = 0; i < 10; i++) Heir.prototype[`method${i}`] = () => i;
    return sumOver(many((i) => new Heir(i)), !isSlow ? (x) => countOf(Object.keys(x)) : (x) => {
      let count = 0;
      for (const key in x) if (Object.hasOwn(x, key)) count++;
      return count;
    });
  },
  INDEXED_KEYS: either(() => [1, 2, 3, 4, 5, 6], (x) => {
    let sum = 0;
    for (const key in x) sum += x[key];
    return sum;
  }, (x) => {
    let sum = 0;
    for (let i = 0; i < x.length; i++) sum += x[i];
    return sum;
  }),
  DICTIONARY_KEYS: (isSlow) => (isSlow
    ? sumOver(many((i) => Object.assign(Object.create(null), record(i))), (x) => countOf(Object.keys(x)))
    : sumOver(many((i) => new Map(Object.entries(record(i)))), (x) => countOf(x.keys()))),
  NEGATIVE_INDEX: either(short, (x, i) => x[-1 - (i & 1)] ?? 0, (x, i) => (i & 1 ? x[i & 3] : 0)),
  AFTER_NEGATIVE_INDEX: either(short, (x, i) => x[i === 5 ? -1 : i & 3] ?? 0, (x, i) => (i === 5 ? 0 : x[i & 3])),
  PAST_END(isSlow) {
    const numbers = elements(0.5);
    return sumOver(numbers, isSlow ? (x, i) => (numbers[i + 1] > x ? 1 : 0) : (x, i) => (i + 1 < SIZE && numbers[i + 1] > x ? 1 : 0));
  },
  FROZEN_LOAD: (isSlow) => sumElements(isSlow ? Object.freeze(elements(0)) : elements(0)),
  FROZEN_VISIT(isSlow) {
    const numbers = isSlow ? Object.freeze(elements(0)) : elements(0);
    return () => countOf(numbers);
  },
  MIXED_PRIMITIVES: either((i) => [1, 'abc', true, `a longer text ${i}`, `é€${i}`, { tag: true }, 1.5, { tag: true }][i % 8],
    (x) => (x && x.tag ? 1 : 0), (x) => (typeof x === 'object' && x.tag ? 1 : 0)),
  MIXED_STRINGS: either((i) => ['constant', TEXT.slice(0, 9), TEXT.slice(1, 30), `€${TEXT}`.slice(0, 9), `€${TEXT}`.slice(0, 30), TEXT + i][i % 6],
    (x, i) => x.charCodeAt(i & 3), (x, i) => charCodeAt.call(x, i & 3)),
  EXPORT_GETTER(isSlow) {
    const source = { limit: 1 };
    const barrel = Object.defineProperty({}, '__esModule', { value: true });
    barrel.limit = undefined;
    if (isSlow) Object.defineProperty(barrel, 'limit', { enumerable: true, get: () => source.limit });
    else barrel.limit = 1;
    return sumOver(elements(0), () => barrel.limit);
  },
};

// The cases whose price is that of each of several steps in one operation: here, of each key that is copied.
export const STEPS = { COPY_LOOP: NAMES.length };
