// Proxies, and functions that are built from text.
const log = [];
const traps = ['get', 'set', 'has', 'deleteProperty', 'ownKeys', 'getOwnPropertyDescriptor', 'defineProperty', 'getPrototypeOf', 'apply', 'construct'];
const logging = (names) => Object.fromEntries(names.map((trap) => [trap, (...given) => {
  log.push(typeof given[1] === 'string' ? `${trap} ${given[1]}` : trap);
  return Reflect[trap](...given);
}]));
const drain = () => log.splice(0).join();

const target = { a: 1, get twice() { return this.a * 2; } };
const proxy = new Proxy(target, logging(traps));
check([proxy.twice, 'a' in proxy, delete proxy.none, drain()]);
check([Object.keys(proxy), drain(), proxy instanceof Object, drain(), Object.hasOwn(proxy, 'a'), drain()]);
check([Object.defineProperty(proxy, 'c', { value: 3 }) === proxy, drain(), Object.getOwnPropertyDescriptor(proxy, 'c'), drain()]);
const stores = new Proxy(target, logging(['set']));
stores.b = 2;
check([drain(), { ...stores }, JSON.stringify(stores), Object.create(stores).b, typeof stores]);

const list = new Proxy([1, 2], logging(['set']));
list.push(3);
check([drain(), Array.isArray(list), list.map((item) => item * 2), [...list], [0].concat(list), JSON.stringify(list), `${list}`]);
const names = [];
for (const name in new Proxy({ x: 1, y: 2 }, { ownKeys: () => ['y'] })) names.push(name);
check([names, new Proxy({}, { get: (_, key) => `${key}!` })[7], Object.prototype.toString.call(list)]);

class Point { constructor(x) { this.x = x; } }
const Traced = new Proxy(Point, logging(['construct']));
const add = new Proxy((a, b) => a + b, logging(['apply']));
check([new Traced(1), new Traced(2) instanceof Point, add(1, 2), add.call(null, 3, 4), typeof add, Traced.name, drain()]);
const failure = (run) => { try { run(); } catch (error) { return error.name; } };
const { proxy: revocable, revoke } = Proxy.revocable({ a: 1 }, {});
check([revocable.a, revoke(), failure(() => revocable.a), require('node:util').types.isProxy(list)]);
check(failure(() => { 'use strict'; new Proxy({}, { set: () => false }).a = 1; }));

const pointOf = new Function('Point', 'offset', 'return (x) => new Point(x + offset) // made')(Point, 10);
check([pointOf(1), Function('return this')() === globalThis, Function('return typeof require')(), Function('a,b', 'c', '').length]);
check([...new (function* () {}.constructor)('yield 1; yield { a: 2 }')()]);
shape(pointOf(2));
shape(new Point(1));
