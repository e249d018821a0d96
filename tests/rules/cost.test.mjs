// Cost decides order and level, and a finding names its whole cause.
import assert from 'node:assert/strict';
import test from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

const findingsOf = (source) => jsonOn({ 'index.mjs': source }).findings;
const warnings = (findings) => findings.filter(({ level }) => level !== 'note');

const LIBRARY = `
  export class Task { constructor(i) { this.cost = i; if (i % 2) this.trace = []; } }
  export function total(tasks) { let sum = 0; for (const task of tasks) sum += task.cost; return sum; }
  export function strip(i) { const row = { secret: i, id: i }; delete row.secret; return row.id; }`;

const withClient = (strips) => jsonOn({
  'index.mjs': LIBRARY,
  'user.mjs': `
    import { Task, strip, total } from './index.mjs';
    total(Array.from({ length: 2000 }, (_, i) => new Task(i)));
    for (let i = 0; i < ${strips}; i++) strip(i);`,
}, ['--format', 'json', '--client', 'user.mjs', 'index.mjs']).findings;

test('the same split is a warning in one workload, and a note where other code takes the time', () => {
  const split = (findings) => findings.find(({ rule }) => rule === 'conditional-field');
  const alone = split(withClient(0));
  assert.deepEqual([alone.level, alone.shareBasis, alone.rank], ['warning', 'clients', 1]);
  assert.match(alone.cost, /about \d+% of the time of the workload/);

  const findings = withClient(100_000);
  assert.equal(split(findings).level, 'note');
  assert.ok(split(findings).share < alone.share);
  assert.equal(findings.find(({ rank }) => rank === 1).rule, 'delete-property');
});

const warningsUnder = (library, calls) => warnings(jsonOn({
  'index.mjs': library,
  'user.mjs': `import { use } from './index.mjs';\nconst text = 'if this is some text that is long enough';\nfor (let i = 0; i < 600; i++) { ${calls} }`,
}, ['--format', 'json', '--client', 'user.mjs', 'index.mjs']).findings).map(({ message }) => message).join();

test('strings of five shapes make a read megamorphic, and those of four do not', () => {
  const four = "use('constant'); use(text.slice(0, 9)); use(text.slice(0, 20)); use(text + i);";
  const direct = 'export const use = (text) => text.charCodeAt(1);';
  assert.equal(warningsUnder(direct, four), '');
  assert.match(warningsUnder(direct, `${four} use('€' + text);`), /^strings reach the read of `charCodeAt`/);
  assert.equal(warningsUnder('const { charCodeAt } = String.prototype; export const use = (text) => charCodeAt.call(text, 1);', `${four} use('€' + text);`), '');
});

test('primitives that have the method fill the cache too', () => {
  const calls = "use(i); use('a'); use(true); use({ a: 1 }); use({ b: 1 });";
  assert.match(warningsUnder('export const use = (value) => value.valueOf();', calls), /^primitives reach the read of `valueOf`/);
});

test('a table is worth a Map only for keys that were just cut, and only if the package keeps it', () => {
  const lookUp = 'const KEYWORDS = { if: 1, is: 2 }; export const use = (word) => KEYWORDS[word];';
  const cut = 'use(text.slice(0, 2)); use(text.slice(8, 10));';
  assert.match(warningsUnder(lookUp, cut), /^the key is a new string/);
  assert.equal(warningsUnder(lookUp, "use('if'); use('is');"), '');
  assert.equal(warningsUnder('export const use = (word) => { const row = {}; row[word] = 1; return JSON.stringify(row); };', cut), '');
});

test('two literals are no warning where many other shapes would keep the access megamorphic', () => {
  const level = (others) => findingsOf(`
    const all = [{ id: 1, name: 2 }, { name: 2, id: 1 }, ${Array.from({ length: others }, (_, i) => `{ id: 1, k${i}: 2 }`)}];
    for (let i = 0; i < 9000; i++) all[i % all.length].id;`).find(({ rule }) => rule === 'order-divergence').level;
  assert.deepEqual([level(3), level(6)], ['warning', 'note']);
});

test('a field that is added last to many shapes belongs in the constructor', () => {
  const [{ help, related }] = warnings(findingsOf(`
    class Node {}
    const finish = (node, type) => { node.type = type; };
    const makers = [${[...'abcdef'].map((key) => `() => { const node = new Node(); node.${key} = 1; finish(node, '${key}'); }`)}];
    for (let i = 0; i < 9000; i++) makers[i % 6]();`));
  assert.match(help, /^initialise `type` in the constructor/);
  assert.ok(related.some(({ kind, line }) => kind === 'access' && line === 3));
});

test("a builtin's method by a joined name calls for a `switch`, and a subtype made by a spread has no optional field", () => {
  const [{ help }] = warnings(findingsOf(`const view = new DataView(new ArrayBuffer(8));
    for (let i = 0; i < 3000; i++) view['get' + (i % 2 ? 'Int8' : 'Int16')](0);`));
  assert.match(help, /^`switch`/);
  const rules = findingsOf(`const base = (id) => ({ id, x: 0 }), line = (id) => ({ ...base(id), from: 0, to: 0, width: 1 });
    for (let i = 0; i < 9000; i++) (i % 2 ? base : line)(i).x;`).map(({ rule }) => rule);
  assert.deepEqual(rules, ['polymorphic-site']);
});

test('what a general copier adds is blamed on the literal that it fills', () => {
  const [finding] = warnings(findingsOf(`const put = (to, key, value) => { to[key] = value; };
    const extend = (to, from) => { for (const key of Object.keys(from)) put(to, key, from[key]); return to; };
    extend({}, { ${Array.from({ length: 15 }, (_, i) => `k${i}: 0`)} }), extend({}, { ${Array.from({ length: 15 }, (_, i) => `m${i}: 0`)} });
    const field = (config) => extend({ name: '' }, config);
    const fields = [{}, { a: 1 }, { b: 1 }, { a: 1, b: 1 }, { c: 1 }, { a: 1, c: 1 }].map(field);
    for (let i = 0; i < 9000; i++) fields[i % 6].name;`)).filter(({ rule }) => rule.endsWith('-field'));
  assert.deepEqual([finding.line, finding.help.slice(0, 19)], [4, 'name every property']);
});

test("a base class's store does not make one finding of heirs that have nothing else in common", () => {
  const found = warnings(findingsOf(`class Emitter { listen() { this.listeners = []; } }
    class Mesh extends Emitter { x = 0; y = 0; z = 0; hide() { this.hidden = true; } }
    class Image extends Emitter { w = 0; h = 0; d = 0; load() { this.loaded = true; } }
    for (let i = 0; i < 3000; i++) {
      const mesh = new Mesh(), image = new Image();
      if (i % 3 === 1) { mesh.listen(); image.listen(); }
      if (i % 3 === 2) { mesh.hide(); image.load(); }
      mesh.x + image.w;
    }`));
  assert.deepEqual(found.map(({ line, subject }) => [line, subject]), [[1, 'listeners'], [2, 'hidden'], [3, 'loaded']]);
});

test('the costlier mechanism ranks first, and a guessed share is not given as time', () => {
  const findings = findingsOf(`${LIBRARY}
    total(Array.from({ length: 2000 }, (_, i) => new Task(i)));
    for (let i = 0; i < 2000; i++) strip(i);`);
  assert.deepEqual(findings.map(({ rule, rank, shareBasis }) => [rule, rank, shareBasis]),
    [['conditional-field', 2, 'guessed'], ['delete-property', 1, 'guessed']]);
  for (const { cost } of findings) assert.doesNotMatch(cost, /%/);
});

test('the help has every field, each in the class whose method adds it', () => {
  const [{ help }] = warnings(findingsOf(`
    class Emitter { listen() { this.listeners = []; } }
    class Mesh extends Emitter { id = 0; }
    class Light extends Emitter { id = 0; dim() { this.a = 1; this.b = 1; this.c = 1; this.d = 1; this.e = 1; } }
    const idOfMesh = (mesh) => mesh.id;
    const idOfLight = (light) => light.id;
    for (let i = 0; i < 3000; i++) {
      const [mesh, light] = [new Mesh(), new Light()];
      if (i % 2) mesh.listen();
      if (i % 3 === 1) light.listen();
      if (i % 3 === 2) light.dim();
      idOfMesh(mesh);
      idOfLight(light);
    }`));
  assert.match(help, /`listeners` in the constructor of `Emitter`/);
  assert.match(help, /`a`, `b`, `c`, `d` and `e` in the constructor of `Light`/);
});

test('a getter in a literal that a constructor makes is a warning with no loop', () => {
  const found = warnings(findingsOf(`
    export class Request {
      constructor(path) { this.options = { path, get secure() { return true; } }; }
      describe() { return this.options.path; }
    }`));
  assert.deepEqual(found.map(({ rule }) => rule), ['dictionary-mode']);
});

const QUIET = {
  'a key that is added and deleted to start a table': `
    function createTable() { const table = {}; table.first = undefined; delete table.first; return table; }
    export const counts = (pages) => pages.map((words) => {
      const table = createTable();
      for (const word of words) table[word] = 1;
      return table;
    });`,
  'a table that only its maker reads by name': `
    function modes() { const all = Object.create(null); all.a = 1; all.b = 2; all.c = all.a; all.d = all.b; return all; }
    export const systems = (list) => list.map(() => modes());`,
};

for (const [name, source] of Object.entries(QUIET)) {
  test(`no warning for ${name}`, () => assert.deepEqual(warnings(findingsOf(source)), []));
}
