// The ways in which libraries tell what a value is.
const { types } = require('node:util');

class Branded {
  #field = 1;
  static #shared = 2;
  #method() {}
  get #accessor() {
    return 1;
  }
  static tests = [
    (value) => value.#field,
    (value) => (value.#field = 2),
    (value) => value.#method(),
    (value) => value.#accessor,
    (value) => value.#shared,
  ];
  static has = (value) => [#field in value, #method in value, #shared in value];
}
class Heir extends Branded {}

function passes(test, value) {
  try {
    test(value);
    return true;
  } catch (error) {
    return error instanceof TypeError ? false : error;
  }
}

const holders = [new Branded(), new Heir(), {}, Object.create(new Branded()), Branded, Heir];
check([...holders, 1, null].map((value) => Branded.tests.map((test) => +passes(test, value)).join('')));
check(holders.map((value) => Branded.has(value).join()));

const samples = {
  object: {},
  array: [],
  map: new Map(),
  set: new Set(),
  weakMap: new WeakMap(),
  weakSet: new WeakSet(),
  weakRef: new WeakRef({}),
  fakeMap: Object.create(Map.prototype),
  date: new Date(0),
  regexp: /a/,
  error: new TypeError('a'),
  promise: Promise.resolve(),
  buffer: new ArrayBuffer(1),
  shared: new SharedArrayBuffer(1),
  view: new DataView(new ArrayBuffer(1)),
  bytes: new Uint8Array(1),
  floats: new Float64Array(1),
  string: 'a',
  number: 1,
  boolean: true,
  symbol: Symbol('a'),
  nothing: null,
  missing: undefined,
  boxedString: Object('a'),
  boxedNumber: Object(1),
  boxedBoolean: Object(true),
  boxedSymbol: Object(Symbol('a')),
  arrow: () => {},
  async: async () => {},
  *generator() {},
  async *asyncGenerator() {},
  generated: (function* () {})(),
  asyncGenerated: (async function* () {})(),
  arguments: (function () {
    return arguments;
  })(),
  mapIterator: new Map().keys(),
  setIterator: new Set().values(),
  arrayIterator: [].values(),
  stringIterator: ''[Symbol.iterator](),
  math: Math,
  json: JSON,
  reflect: Reflect,
  global: globalThis,
  process,
};
const those = (test) => Object.keys(samples).filter((name) => test(samples[name])).join();
const accepting = (method) => those((value) => passes(() => method.call(value, samples), value));
const getter = (holder, name) => Object.getOwnPropertyDescriptor(holder, name).get;

check(Object.values(samples).map((value) => Object.prototype.toString.call(value)));
check([Map, Set, WeakMap, WeakSet].map((type) => accepting(type.prototype.has)));
check([Map, Set].map((type) => accepting(getter(type.prototype, 'size')) + accepting(type.prototype.values)));
check([String, Number, Boolean, Symbol, BigInt, Date].map((type) => accepting(type.prototype.valueOf)));
check([String, Boolean, Symbol, Function, Date].map((type) => accepting(type.prototype.toString)));
check([ArrayBuffer, SharedArrayBuffer, DataView].map((type) => accepting(getter(type.prototype, 'byteLength'))));
check([RegExp.prototype.exec, getter(RegExp.prototype, 'source'), getter(RegExp.prototype, 'global')].map(accepting));
check([Date.prototype.getDay, WeakRef.prototype.deref, Promise.prototype.then].map(accepting));
check(those((value) => passes(() => Number.prototype.toFixed.call(value))));
check(those((value) => !passes(() => new WeakSet().add(value)) && typeof value !== 'symbol'));
check(
  `Map Set WeakMap WeakSet Date RegExp NativeError Promise ArrayBuffer SharedArrayBuffer AnyArrayBuffer DataView
   ArrayBufferView TypedArray Uint8Array Float64Array StringObject NumberObject BooleanObject SymbolObject BoxedPrimitive
   AsyncFunction GeneratorFunction GeneratorObject ArgumentsObject MapIterator SetIterator Proxy`
    .split(/\s+/)
    .map((name) => those(types[`is${name}`])),
);

const functions = [samples.arrow, samples.async, samples.generator, samples.asyncGenerator];
check(functions.map((value) => [value.constructor.name, value instanceof Function, value instanceof samples.async.constructor]));
check([Map, Object.prototype.hasOwnProperty, passes.bind(null)].map(String));

// Libraries choose between a builtin and their own version of it.
check([Object.groupBy, Map.groupBy, Promise.withResolvers, Promise.try, Array.fromAsync].map((value) => typeof value));
check([new Set().union, [].values().map, [].values().toArray, DataView.prototype.getFloat16].map((value) => typeof value));
