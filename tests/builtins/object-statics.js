// Object, its prototype, and Reflect.
const failure = (run) => { try { run(); } catch (error) { return error.name; } };
const symbol = Symbol('s');
const source = { b: 1, 2: 'two', a: 2, 1: 'one', [symbol]: 3 };
check([Object.keys(source), Object.values(source), Object.entries({ k: 1 }), Object.keys('ab'), Object.keys([1, , 3])]);
check([Reflect.ownKeys(source), Object.getOwnPropertySymbols(source), Object.getOwnPropertyNames([1])]);
check(Object.assign({ a: 0 }, null, source, { get c() { return 3; } }));
check(Object.fromEntries(new Map([['x', 1], ['y', 2]])));
check([Object.is(NaN, NaN), Object.is(0, -0), Object.is('a', 'a'), Object.hasOwn(source, 'a'), Object.hasOwn(source, 'valueOf')]);

const defined = Object.defineProperty({}, 'fixed', { value: 1 });
Object.defineProperties(defined, { live: { get() { return this.fixed + 1; }, enumerable: true, configurable: true } });
defined.fixed = 5;
check([defined, defined.fixed, Object.getOwnPropertyDescriptors(defined), Object.getOwnPropertyDescriptor(defined, 'none')]);
check([failure(() => Object.defineProperty(defined, 'fixed', { value: 2 })), Reflect.defineProperty(defined, 'fixed', { value: 1 })]);
Object.defineProperty(defined, 'live', { value: 'data' });
check(Object.getOwnPropertyDescriptor(defined, 'live'));
check([Object.getOwnPropertyDescriptor([1], 'length'), Object.getOwnPropertyDescriptor([1], 0)]);

function Named() {}
Object.defineProperty(Named, 'name', { value: 'Other' });
Object.defineProperty(Named, 'prototype', { writable: false });
check([Named.name, Named.prototype.constructor === Named]);

const base = { inherited: 1 };
const child = Object.create(base, { own: { value: 2, enumerable: true } });
check([child, child.inherited, base.isPrototypeOf(child), child.__proto__ === base, Object.getPrototypeOf(Object.create(null))]);
check([child.hasOwnProperty('own'), child.hasOwnProperty('inherited'), [].propertyIsEnumerable('length')]);
check([failure(() => Object.setPrototypeOf(base, child)), failure(() => Object.keys(null)), failure(() => Object.create(1))]);
const moved = {};
moved.__proto__ = base;
moved.__defineGetter__('twice', function () { return this.inherited * 2; });
check([moved.twice, typeof moved.__lookupGetter__('twice')]);

const levels = (o) => [Object.isExtensible(o), Object.isSealed(o), Object.isFrozen(o)];
check([levels({}), levels(Object.preventExtensions({ a: 1 })), levels(Object.seal({ a: 1 })), levels(Object.freeze([1])), levels(1)]);
check(levels(Object.preventExtensions({})));

const tag = (value) => Object.prototype.toString.call(value).slice(8, -1);
check([null, undefined, 1, 's', true, [], {}, tag, new Error(), /x/, new Date(0), new Map(), Promise.resolve(), new Uint8Array(1),
  { [Symbol.toStringTag]: 'Mine' }, (function () { return arguments; })(), Object(1), Object('s')].map(tag));
check([Object(source) === source, typeof Object(1), Object(null), new Object() instanceof Object]);

const accessors = { get x() { return this.y; }, set x(value) { this.y = value; } };
const receiver = { y: 1 };
check([Reflect.get(accessors, 'x', receiver), Reflect.set(accessors, 'x', 2, receiver), receiver, Reflect.has(child, 'inherited')]);
check([Reflect.deleteProperty(receiver, 'y'), receiver, Reflect.set(Object.freeze({}), 'a', 1), Reflect.apply(Math.max, null, [1, 3])]);
function Parent(value) { this.value = value; }
function Child() {}
const built = Reflect.construct(Parent, [7], Child);
check([built, built instanceof Child, built instanceof Parent]);

shape({ value: 1, done: false });
shape([1].values().next());
shape(Object.assign({}, { a: 1 }));
shape(Object.fromEntries([['a', 1]]));
shape(structuredClone({ a: 1 }));
shape({ a: 1 });
shape(Object.getOwnPropertyDescriptor(source, 'a'));
shape({ value: 1, writable: true, enumerable: true, configurable: true });

const original = { list: [1, { deep: true }], map: new Map([[1, { v: 1 }]]) };
original.self = original;
const copy = structuredClone(original);
check([copy.list, copy.self === copy, copy.list === original.list, copy.map.get(1)]);
