// The patterns that compilers and bundlers write in place of newer syntax.
function inherit(Child, Parent) {
  Child.prototype = Object.create(Parent.prototype, { constructor: { value: Child, writable: true, configurable: true } });
  Object.defineProperty(Child, 'prototype', { writable: false });
  Object.setPrototypeOf(Child, Parent);
}
function addMembers(target, members) {
  members.forEach((member) => Object.defineProperty(target, member.key, { ...member, configurable: true }));
}
function callParent(self, Child, list) {
  return Reflect.construct(Object.getPrototypeOf(Child), list, Object.getPrototypeOf(self).constructor);
}
function Figure(sides) { this.sides = sides; }
addMembers(Figure.prototype, [{ key: 'corners', get() { return this.sides; } }]);
addMembers(Figure, [{ key: 'family', value: () => 'figures' }]);
function Square() {
  const self = callParent(this, Square, [4]);
  self.regular = true;
  return self;
}
inherit(Square, Figure);
check([new Square(), new Square().corners, Square.family(), new Square() instanceof Figure]);
check(Boolean.prototype.valueOf.call(Reflect.construct(Boolean, [], function () {})));

function Failure(message) { return callParent(this, Failure, [message]); }
inherit(Failure, Error);
check([new Failure('m').message, new Failure('m') instanceof Failure]);
check(new (Function.prototype.bind.apply(Figure, [null, 5]))());

function reexport(target, source) {
  for (const key of Object.getOwnPropertyNames(source)) {
    if (Object.prototype.hasOwnProperty.call(target, key)) continue;
    const { enumerable } = Object.getOwnPropertyDescriptor(source, key);
    Object.defineProperty(target, key, { get: () => source[key], enumerable });
  }
  return target;
}
const bindings = { live: 1 };
const namespace = reexport(Object.defineProperty({}, '__esModule', { value: true }), bindings);
Object.defineProperty(namespace, Symbol.toStringTag, { value: 'Module' });
bindings.live = 2;
check([namespace, namespace.__esModule, `${namespace}`]);

const mixed = Object.defineProperties({}, Object.getOwnPropertyDescriptors({ get one() { return 1; }, two: 2 }));
check(mixed);
function wrapper() {}
for (const key of Reflect.ownKeys(Figure)) {
  if (!['prototype', 'arguments', 'caller'].includes(key)) {
    Object.defineProperty(wrapper, key, Object.getOwnPropertyDescriptor(Figure, key));
  }
}
check(wrapper.family());

function drive(generator) {
  return new Promise((resolve, reject) => {
    function step(method, sent) {
      let result;
      try { result = generator[method](sent); } catch (error) { return reject(error); }
      if (result.done) return resolve(result.value);
      Promise.resolve(result.value).then((value) => step('next', value), (error) => step('throw', error));
    }
    step('next');
  });
}
drive((function* () {
  const first = yield Promise.resolve(1);
  try { yield Promise.reject(2); } catch (second) { return [first, second]; }
})()).then((result) => check(result));
