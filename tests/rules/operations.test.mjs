// Which keyed accesses, enumerations and copies draw a warning, and what a real run says of them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { jsonOn, root, runOn } from '../support/shapelint.mjs';

const hot = (body) => `for (let i = 0; i < 3000; i++) { ${body} }`;
const tsconfig = (compilerOptions) => ({ 'tsconfig.json': JSON.stringify({ compilerOptions }) });

function warnings(files) {
  const { findings } = jsonOn(typeof files === 'string' ? { 'main.mjs': files } : files);
  return findings.filter(({ level }) => level !== 'note').map(({ rule, message }) => `${rule}: ${message}`);
}

const FIELDS = `class Point { x = 0; y = 0; }\n${hot('new Point();')}`;
const SPREAD = `const base = { a: 1, b: 2, c: 3 };\n${hot('const copy = { ...base, a: i };')}`;
const BARREL = {
  'limits.ts': 'export const limit = 5;',
  'barrel.ts': "export { limit } from './limits';",
  'main.ts': `import { limit } from './barrel';\nlet total = 0;\n${hot('total += limit;')}`,
};
const iterator = (last) => `const range = (end) => ({ [Symbol.iterator]() {
  let at = 0;
  return { next: () => (at < end ? { value: at++, done: false } : ${last}) };
} });
${hot('for (const step of range(2));')}`;
const isNode = (test) => `const isNode = (value) => ${test} && value.isNode;
const values = [1, 'a', true, { isNode: true }, { isNode: true, size: 1 }];
${hot('isNode(values[i % 5]);')}`;

// name: [the program, its one warning]
const FLAGGED = {
  'a method that is picked by name': [`class A { up() {} down() {} }\nconst a = new A();\n${hot("a[i % 2 ? 'up' : 'down']();")}`, /^keyed-site: the method/],
  'a helper that sets fields': [`const field = (o, k, v) => { o[k] = v; };\nclass A { constructor() { field(this, 'x', 0); field(this, 'y', 0); } }\n${hot('new A();')}`, /^keyed-site: one store sets/],
  'an object for a key': [`const seen = {}, key = { toString: () => 'a' };\n${hot('seen[key] = i;')}`, /^keyed-site: the key is an object/],
  'a fraction for a key': [`const seen = {};\n${hot('seen[(i % 4) + 0.5] = i;')}`, /^keyed-site: the key is a number/],
  'a key from `join`': [`const seen = {};\n${hot("seen[[i % 2, 1].join(':')] = i;")}`, /^keyed-site: the key is joined/],
  'a test for an own field': [hot("Object.hasOwn({ tag: i }, 'tag');"), /^keyed-site: the test for an own `tag`/],
  'a frozen array under `forEach`': [`const steps = Object.freeze([1, 2]);\n${hot('steps.forEach(() => {});')}`, /^frozen-array/],
  'primitives at a read': [isNode('value'), /^megamorphic-site: primitives reach the read of `isNode`/],
  "an iterator's results in two orders": [iterator('{ done: true, value: undefined }'), /^order-divergence.*`done`/],
  'fields for an old target': [{ 'main.ts': FIELDS, ...tsconfig({ target: 'ES2020', useDefineForClassFields: true }) }, /^slow-copy: .* each field/],
  'a spread for an old target': [{ 'main.ts': SPREAD, ...tsconfig({ target: 'ES2017' }) }, /^slow-copy: .* the spread/],
  'a re-export in CommonJS': [{ ...BARREL, ...tsconfig({ module: 'CommonJS' }) }, /^dictionary-mode: .* re-export/],
};

const QUIET = {
  'a table of words': `const counts = {}, words = 'a b c d'.split(' ');\n${hot('counts[words[i % 4]] = i;')}`,
  'a constant table': `const RANKS = { low: 1, high: 2 };\n${hot("RANKS[i % 2 ? 'low' : 'high'];")}`,
  "a table with its caller's joined keys": `const cache = {}, put = (key) => { cache[key] = 1; };\n${hot("put('k' + (i % 9));")}`,
  'the current key of `for...in`': hot('const row = { a: i, b: 2 }; for (const key in row) row[key];'),
  'a read past the end of objects': `const rows = [{}, {}];\n${hot('rows[i % 3];')}`,
  'a setter that is given what was just read': `const from = { a: 1, b: 2 }, to = {}, put = (key, value) => { to[key] = value; };\n${hot("const key = 'ab'[i % 2]; put(key, from[key]);")}`,
  'the trap of a proxy': hot('const box = new Proxy({ a: i, b: 2 }, { get: (target, key) => target[key] }); box.a + box.b;'),
  'a descriptor that is passed on': hot("Object.defineProperty({}, 'a', Object.getOwnPropertyDescriptor({ a: i }, 'a'));"),
  '`Object.assign` into an accumulator': `const merge = (parts) => { const all = {}; for (const part of parts) Object.assign(all, part); return all; };\n${hot('merge([{ a: 1 }, { b: 2 }]);')}`,
  'joined keys that only fill a new object': hot("const layout = {}; layout['slot' + (i % 2)] = i;"),
  'a frozen record': `const LIMITS = Object.freeze({ top: 1 });\n${hot('LIMITS.top;')}`,
  'state that is copied with a change': `let state = { count: 0 };\n${hot('state = { ...state, count: i };')}`,
  'a definition on a function': hot("Object.defineProperty(() => {}, 'name', { value: 'f' });"),
  'primitives behind `typeof`': isNode("typeof value === 'object'").replace(', size: 1', ''),
  "an iterator's results in one order": iterator('{ value: undefined, done: true }'),
  'native fields': { 'main.ts': FIELDS, ...tsconfig({ target: 'ES2022' }) },
  'a native spread': { 'main.ts': SPREAD, ...tsconfig({ target: 'ES2018' }) },
  'a re-export in an ES module': { ...BARREL, ...tsconfig({ module: 'ESNext' }) },
  'a re-export that a bundler compiles': { ...BARREL, ...tsconfig({ module: 'CommonJS', noEmit: true }) },
  'a stack that only the made-up client empties': `export class Stack {
    items = [];
    push(size) { this.items.push({ size }); }
    total(rows) { return rows.map(() => this.items[this.items.length - 1].size); }
  }`,
};

for (const [name, [program, expected]] of Object.entries(FLAGGED)) {
  test(`flagged: ${name}`, () => {
    const found = warnings(program);
    assert.equal(found.length, 1, found.join('\n'));
    assert.match(found[0], expected);
  });
}

for (const [name, program] of Object.entries(QUIET)) test(`quiet: ${name}`, () => assert.deepEqual(warnings(program), []));

function verdicts(files, script) {
  const { stdout } = runOn(files, ['verify', '--format', 'json', 'main.mjs', '--', process.execPath, script]);
  return JSON.parse(stdout).findings.map(({ verdict }) => verdict);
}

// In the order of the source. The last copy is so brief that V8's samples only sometimes show it.
const VERDICTS = {
  'keyed-site': ['confirmed', 'confirmed', 'confirmed'],
  'slow-copy': ['confirmed', 'confirmed', 'confirmed', 'confirmed|not-run'],
  'out-of-bounds': ['confirmed', 'confirmed'],
  'frozen-array': ['confirmed', 'confirmed'],
};

for (const [rule, expected] of Object.entries(VERDICTS)) {
  test(`verify: ${rule}`, () => {
    const source = fs.readFileSync(path.join(root, `fixtures/rules/${rule}.mjs`));
    assert.match(verdicts({ 'main.mjs': source }, 'main.mjs').join(), new RegExp(`^${expected.map((one) => `(${one})`).join()}$`));
  });
}

test('verify: an access that a real run gives one name is refuted', () => {
  const files = {
    'main.mjs': `const name = (i) => (globalThis.process?.argv[1].endsWith('run.mjs') === true || i % 2 ? 'a' : 'b');\n${hot('({ a: i, b: 1 })[name(i)];')}`,
    'run.mjs': "import './main.mjs';",
  };
  assert.deepEqual(verdicts(files, 'run.mjs'), ['refuted']);
});

test('what a module does once is not hot for being explored again under another setting', () => {
  const source = `const modules = [(exports) => Object.defineProperty(exports, 'loaded', { value: true })];
function load(id) {
  if (globalThis.tracing) console.log(id);
  return modules[id]({});
}
exports.loaded = load(0).loaded;`;
  assert.deepEqual(jsonOn({ 'main.js': source }).findings, []);
});
