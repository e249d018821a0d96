// How a generated object is born, and what then happens to it. `@` stands for the variable that holds it.
import { double, entries, key, keys, literal, numbered, restricting, smi, value } from './words.mjs';

const prototype = (random) => random.pick(['base', 'base', 'mixin']);
const plainLiteral = (random) => literal(entries(random, keys(random, 0, 5)));
const wideCount = (random) => random.pick([8, 12, 13, 16, 20, 30, 127, 128, 130]);
const source = (random, scope) =>
  scope.finished.length && random.chance(0.5) ? random.pick(scope.finished) : plainLiteral(random);

function oddLiteral(random, scope) {
  const parts = entries(random, keys(random, 0, 4));
  const odd = random.pick([
    `[names.${key(random)}]: ${value(random)}`,
    `[symbol]: ${value(random)}`,
    `${random.pick([0, 1, 3, 32, 33, 404])}: ${value(random)}`,
    `'${key(random)}': ${value(random)}`,
    `${key(random)}() {}`,
    `get ${key(random)}() { return 1; }`,
    `set ${key(random)}(v) {}`,
    `__proto__: ${random.pick([prototype(random), 'null'])}`,
    `...${source(random, scope)}`,
    `...${random.pick(['null', 'undefined', 'false'])}`,
  ]);
  parts.splice(random.between(0, parts.length), 0, odd);
  return restricting(literal(parts));
}

function wideLiteral(random) {
  const count = wideCount(random);
  // From 128 keys, the first two evaluations of one literal get different maps.
  return { text: literal(numbered(count).map((name) => `${name}: 1`)), once: count >= 128 };
}

function jsonObject(random) {
  const names = random.chance(0.15) ? numbered(wideCount(random)) : keys(random, 0, 5);
  const text = names.map((name) => `"${name}":${random.pick(['1', '2', '0.5', '"text"', 'null'])}`);
  if (random.chance(0.1)) text.push(`"${random.pick([0, 34, 35, 404])}":1`);
  return `{${text.join(',')}}`;
}

function json(random) {
  const siblings = random.several(1, 3, () => jsonObject(random));
  return siblings.length === 1 ? `JSON.parse('${siblings[0]}')` : `JSON.parse('[${siblings.join(',')}]').pop()`;
}

const pairs = (random) => keys(random, 0, 5).map((name) => `['${name}', ${value(random)}]`);
const instance = (random, scope) => restricting(`new ${random.pick(scope.constructors).name}(${value(random)})`);

const origins = [
  [6, plainLiteral],
  [4, (random) => random.pick(['{}', '{}', 'new Object()', 'Object.create(Object.prototype)'])],
  [1, wideLiteral],
  [4, oddLiteral],
  [6, instance],
  [2, (random) => `Object.create(${random.pick([prototype(random), prototype(random), 'null'])})`],
  [0.5, (random, scope) => restricting(`Object.create(${random.pick(scope.constructors).name}.prototype)`)],
  [1.5, json],
  [1, (random) => `Object.fromEntries([${pairs(random).join(', ')}])`],
];

const store = (random) =>
  random.weighted([
    [6, `@.${key(random)} = ${value(random)};`],
    [1, `@['${key(random)}'] = ${value(random)};`],
    [3, `@[names.${key(random)}] = ${value(random)};`],
    [1, `@.${key(random)} = ${double(random)};`],
    [0.5, `@.${key(random)} ??= ${value(random)};`],
    [0.5, `@[symbol] = ${value(random)};`],
    [0.5, `Reflect.set(@, '${key(random)}', ${value(random)});`],
  ]);

/** Enough keys to come near the limits on fast properties. */
function manyStores(random) {
  const count = random.between(10, 32);
  const loop = (body) => `for (let i = 0; i < ${count}; i++) ${body};`;
  return random.weighted([
    [4, loop(`@['k' + i] = ${smi(random)}`)],
    [2, numbered(count).map((name) => `@.${name} = 1;`).join(' ')],
    [1, loop("Object.defineProperty(@, 'k' + i, { value: i, writable: true, enumerable: true, configurable: true })")],
    [1, `Object.assign(@, ${literal(numbered(count).map((name) => `${name}: 1`))});`],
  ]);
}

function flags(random, names) {
  return names.filter(() => random.chance(0.7)).map((name) => `${name}: ${random.chance(0.75)}`);
}

function defineData(random) {
  const parts = flags(random, ['writable', 'enumerable', 'configurable']);
  if (random.chance(0.7)) parts.unshift(`value: ${value(random)}`);
  return restricting(`Object.defineProperty(@, '${key(random)}', ${literal(parts)});`);
}

function defineAccessor(random) {
  const pair = random.pick(['get: getter', 'get: getter', 'set: setter', 'get: getter, set: setter', 'get() { return 2; }']);
  const parts = [pair, ...flags(random, ['enumerable', 'configurable'])];
  return restricting(`Object.defineProperty(@, '${random.pick(['g', 'g', key(random)])}', ${literal(parts)});`);
}

const copy = (random, scope) =>
  random.weighted([
    [3, '@ = { ...@ };'],
    [2, `@ = { ...@, ${key(random)}: ${value(random)} };`],
    [1, `@ = { ${key(random)}: ${value(random)}, ...@ };`],
    [1, `@ = { ...@, ...${source(random, scope)} };`],
    [2, '@ = Object.assign({}, @);'],
    [2, `{ const { ${key(random)}: dropped, ...rest } = @; @ = rest; }`],
    [1, '@ = Object.fromEntries(Object.entries(@));'],
    [1, '{ const copy = {}; for (const name of Object.keys(@)) copy[name] = @[name]; @ = copy; }'],
  ]);

const setPrototype = (random) =>
  restricting(
    random.weighted([
      [4, `Object.setPrototypeOf(@, ${prototype(random)});`],
      [2, `@.__proto__ = ${prototype(random)};`],
      [1, 'Object.setPrototypeOf(@, null);'],
      [1, 'Object.setPrototypeOf(@, Object.prototype);'],
    ]),
  );

export const lock = (random) => restricting(`Object.${random.pick(['freeze', 'seal', 'preventExtensions'])}(@);`);

const operations = [
  [12, store],
  [2, manyStores],
  [2.5, (random) => `delete @.${key(random)};`],
  [2, defineData],
  [1.5, defineAccessor],
  [4, copy],
  [1.5, (random, scope) => `Object.assign(@, ${source(random, scope)});`],
  [1.5, setPrototype],
  [1.2, lock],
  [1, (random) => `@[${random.pick([0, 1, 40, 1023, 1024, 5000])}] = ${value(random)};`],
];

export const objects = { origins, operations };
