// Even an unsafe fix is withheld where the program would show it. Each case has a twin that is fixed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scratch } from '../support/shapelint.mjs';
import { findingsIn, fixAll, forCases, hotLoop, mapCases, meetsLiteral, observe } from './support.mjs';

const making = (body) => `function make(id) {\n${body}\n  return o;\n}\n${hotLoop('make(i)', 'o.id')}`;
const moving = (start) => `class Body {\n  constructor(id) { this.id = id; this.speed = ${start}; }\n  go(speed) { this.speed = speed; return this; }\n}\n${hotLoop('new Body(i).go(i + 0.5)', 'o.speed')}`;

// Programs that are fixed as they stand.
const programs = {
  literal: making("  const o = { id };\n  if (id % 2) o.tag = 't';"),
  instance: `function Job(id) { this.id = id; }\nJob.prototype.fail = function () { this.tag = 't'; return this; };\n${hotLoop('i % 2 ? new Job(i).fail() : new Job(i)', 'o.id')}`,
  deleted: making('  const o = { tag: 1, id };\n  delete o.tag;'),
  ordered: `const first = (id) => ({ id, n: 1 });\n${hotLoop('i % 3 ? (i % 2 ? first(i) : { id: i, n: 2 }) : { n: 3, id: i }', 'o.id')}`,
  inherited: `function Job(id) { this.id = id; if (id % 2) this.color = 'red'; }\nJob.prototype.color = 'black';\n${hotLoop('new Job(i)', 'o.id')}`,
  numeric: making('  const o = { id };\n  if (id % 3) o.n = id + 0.5;'),
  unset: moving('null'),
};

// The program, and what is added to its end.
const withheld = {
  'Object.keys': ['literal', 'console.log(Object.keys(all[0]).join());'],
  'a count of the keys': ['literal', 'console.log(Object.keys(all[0]).length > 1);'],
  'Object.values': ['instance', 'console.log(Object.values(all[0]).length);'],
  'Reflect.ownKeys': ['deleted', 'console.log(Reflect.ownKeys(all[0]).join());'],
  'for...in': ['instance', 'for (const key in all[0]) console.log(key);'],
  'a query string': ['deleted', 'console.log(`${new URLSearchParams(all[0])}`);'],
  'the order in a query string': ['ordered', 'console.log(`${new URLSearchParams(all[0])}`);'],
  'the order in JSON': ['ordered', 'console.log(JSON.stringify(all[0]));'],
  'a replacer': ['literal', 'console.log(JSON.stringify(all[0], (key, value) => value ?? null));'],
  'headers inside options': ['literal', "console.log(new Request('data:,', { headers: all[0] }).headers.has('tag'));"],
  'a copy of a copy': ['literal', 'console.log(Object.entries(Object.assign({}, { ...all[0] })).length);'],
  'a clone': ['literal', 'console.log(Object.keys(structuredClone(all[0])).join());'],
  'a copy over an inherited default': ['literal', "class Box {}\nBox.prototype.tag = 'b';\nfor (const o of all.slice(0, 2)) console.log(Object.assign(new Box(), o).tag);"],
  'a copy over a default that is never hidden': ['literal', "console.log(Object.assign(Object.create({ tag: 1 }), all[0]).tag);"],
  'a test for an unknown key': ['instance', "console.log(atob('dGFn') in all[0]);"],
  'a branch that the environment decides': ['instance', 'if (process.env.DEBUG) console.log(Object.keys(all[0]).join());'],
  '`eval`': ['literal', "console.log(eval('Object.keys(all[0]).join()'));"],
  'a printed list': ['instance', 'console.log({ jobs: all.slice(0, 2) });'],
  'a function that only callers run': ['literal', 'export const query = () => new URLSearchParams(make(0));'],
  'a constructor that runs again': ['instance', 'Job.call(all[1], 5);\nconsole.log(all[1].tag);'],
  'a subclass that stores before it calls the base': ['instance', "function Sub() { this.tag = 's'; Job.call(this, 1); }\nconsole.log(new Sub().tag);"],
  'a default that changes': ['inherited', "Job.prototype.color = 'blue';\nconsole.log(all[0].color);"],
  'a default that is deleted': ['inherited', 'delete Job.prototype.color;\nconsole.log(all[0].color);'],
  'a default that a caller may change': ['inherited', 'export const theme = (color) => { Job.prototype.color = color; };'],
  'a default that a caller may add': ['instance', "export const install = () => { Job.prototype.tag = 'p'; };"],
  'a destructured null': ['unset', 'const { speed } = new Body(1);\nconsole.log(speed === null);'],
  'a null under a computed key': ['unset', "console.log(String(new Body(1)[['spe', 'ed'].join('')]));"],
  'a null that is counted on': ['unset', 'console.log((new Body(1).speed += 2));'],
  'a `catch` that does not run': ['literal', 'try { all.push(make(1)); } catch { console.log(Object.keys(all[0])); }'],
  'a `catch` after an `await`': ['deleted', "(async () => { try { await import('node:fs'); } catch { console.log(`${new URLSearchParams(all[0])}`); } })();"],
  'a copy over a default in a `catch`': ['literal', "try { new URL('a:b'); } catch { console.log({ tag: 'default', ...all[0] }.tag); }"],
  'nested tests of the environment': ['literal', "const { MODE } = process.env;\nif (MODE) { if (MODE.startsWith('du')) { if (MODE.endsWith('mp') && MODE.length === 4) console.log(`${new URLSearchParams(all[0])}`); } }"],
  'the end of a long loop': ['literal', 'for (let i = 0; i < 3e6; i++) if (i === 2999999) console.log(`${new URLSearchParams(all[0])}`);'],
  'a helper that only skipped code calls': ['instance', 'const dump = (job) => Object.keys(job);\ntry { new Job(1); } catch { dump(all[0]); }'],
  'a callback in skipped code': ['instance', 'try { new Job(1); } catch { all.slice(1).forEach((job) => console.log(job)); }'],
  'a default that skipped code adds': ['instance', "if (process.env.MODE) Job.prototype.tag = 'default';"],
  'one export that lists what another makes': ['literal', 'export { make };\nexport const query = (o) => `?${new URLSearchParams(o)}`;'],
  'a later prototype': ['instance', "Object.setPrototypeOf(all[0], { tag: 'inherited' });"],
  'a later prototype with the deleted key': ['deleted', "all[0].__proto__ = { tag: 'inherited' };"],
  'a later definition': ['instance', "Reflect.defineProperty(all[0], ['t', 'ag'].join(''), { value: 'x' });"],
  'a descriptor': ['literal', "console.log(Reflect.getOwnPropertyDescriptor(all[0], 'tag'));"],
  'a sealed object': ['instance', 'Object.seal(all[0]);'],
  'an object that cannot be extended': ['literal', 'Reflect.preventExtensions(all[0]);'],
  'a thrown object': ['literal', 'try { throw all[0]; } catch {}'],
  'a rejection': ['literal', 'Promise.reject(all[0]).catch(() => {});'],
  'a null that `Reflect.get` reads': ['unset', "console.log(Reflect.get(new Body(1), 'speed'));"],
  'a null that callers can see': ['unset', 'export { Body };'],
};

const harmless = {
  'JSON with one optional key': ['literal', 'console.log(JSON.stringify(all.slice(0, 2)));'],
  'a test for emptiness': ['instance', 'console.log(Object.keys(all[0]).length === 0);'],
  'a copy that is only read': ['literal', 'console.log({ ...all[0] }.id);'],
  'the keys of other objects': ['literal', 'console.log(Object.keys({ id: 1, other: 2 }).join());'],
  'skipped code that prints a property': ['instance', 'try { new Job(1); } catch { console.log(all[0].id); }'],
  'skipped code that lists other objects': ['literal', 'const other = { id: 1 };\ntry { make(1); } catch { console.log(Object.keys(other)); }'],
  'an export that lists its own options': ['literal', 'export { make };\nexport const size = (options) => options.deep && Object.keys(options);'],
  "a default on a subclass's prototype": ['instance', "function Sub() { Job.call(this, 0); }\nSub.prototype = Object.create(Job.prototype);\nSub.prototype.tag = 's';\nconsole.log(new Sub().tag);"],
  'a missing number that `Reflect.get` reads': ['numeric', "console.log(Reflect.get(all[0], 'n'));"],
  'a frozen object': ['instance', 'Object.freeze(all[0]);'],
  'a default of an exported class': ['inherited', "export { Job };\nclass Red extends Job {}\nRed.prototype.color = 'rose';\nconsole.log(new Red(0).color);"],
  'data in an exported class': ['instance', 'export { Job };'],
  ...Object.fromEntries(Object.keys(programs).map((name) => [`${name} alone`, [name, '']])),
};

const files = mapCases({ ...withheld, ...harmless }, ([program, ending]) => `${programs[program]}${ending}\n`);
const original = scratch(files);
const found = findingsIn(original);
const { cwd, texts } = fixAll(files, ['--fix', '--unsafe-fixes']);
const [before, after] = [original, cwd].map((folder) => observe(folder, Object.fromEntries(Object.keys(files).map((name) => [name]))));

forCases(withheld, (name, _, file) => {
  test(`withheld: ${name}`, () => {
    assert.ok(found[file], 'it draws no finding');
    assert.equal(texts[file], files[file]);
  });
});

forCases(harmless, (name, _, file) => {
  test(`fixed: ${name}`, () => {
    assert.notEqual(texts[file], files[file]);
    assert.deepEqual(after[file], before[file]);
  });
});

const count = 'function count(all) { let n = 0; for (const o of all) n += o.size(); return n; }\n';

// Whole projects, in which the first file draws a finding and stays as it is.
const projects = {
  'a zero is not made negative': [`${making('  const o = { id, total: 0 };')}for (let r = 0; r < 60; r++) for (const o of all) if (o.id) o.total += 0.5;\n`],
  'a subclass may have the method': [`export class List {\n  constructor(items, options = {}) {\n    this.items = items;\n    if (options.compare) this.compare = options.compare;\n  }\n  size() { return this.compare ? 0 : this.items.length; }\n}\nexport ${count}`],
  'a subclass may have the method that a setter gives': [`${count}function List(items) { this.items = items; }\nList.prototype.by = function (compare) { this.compare = compare; };\nList.prototype.size = function () { return this.compare ? 0 : this.items.length; };\nexport default { List, count };\n`],
  'the prototype is handed out': [`${count}function List(items, options = {}) { this.items = items; if (options.compare) this.compare = options.compare; }\nList.prototype.size = function () { return this.compare ? 0 : this.items.length; };\nconst list = (items, options) => new List(items, options);\nlist.fn = List.prototype;\nexport default { list, count };\n`],
  'checked JavaScript adds another key': [`// @ts-check\nfunction build(x, y) {\n  const p = {};\n  p.x = x;\n  p.y = y;\n  if (x < 0) p.z = 's';\n  return p;\n}\n${meetsLiteral()}`],
  'only a guessed call adds the key': [`export class Context {\n  constructor(name) { this.name = name; this.depth = 0; }\n  size() { return ++this.depth; }\n}\nexport function annotate(options) { if (options.depth > 1) options.verbose = true; return options.name; }\nexport ${count}`],
  'another script has a setter': [
    moving('0').replace('export ', ''),
    'class Tracked extends Body { set speed(speed) { console.log(speed); } }\n',
  ],
};

for (const [name, sources] of Object.entries(projects)) {
  test(name, () => {
    const project = Object.fromEntries(sources.map((source, index) => [`${'ab'[index]}.js`, source]));
    const result = fixAll(project, ['--fix', '--unsafe-fixes']);
    assert.ok(findingsIn(result.cwd)['a.js'], 'it draws no finding');
    assert.deepEqual(result.texts, project);
  });
}

test("a project's tests withhold a fix only if they compare the keys", () => {
  const library = `export function make(id) {\n  const o = { id };\n  if (id % 2) o.tag = 't';\n  return o;\n}\n${hotLoop('make(i)', 'o.id')}`;
  const isFixed = (assertion) => fixAll({
    'package.json': '{}',
    'lib.mjs': library,
    'test/lib.test.mjs': `import assert from 'node:assert';\nimport { make } from '../lib.mjs';\ntest('make', (t) => { ${assertion}; });`,
  }, ['--fix', '--unsafe-fixes']).texts['lib.mjs'] !== library;
  const comparing = ['assert.deepStrictEqual([make(2)], [{ id: 2 }])', 'expect(make(2)).to.deep.equal({ id: 2 })', 'expect(make(2)).toMatchSnapshot()'];
  assert.deepEqual([...comparing, 'assert.equal(make(2).id, 2)', 'expect(make(2)).toBeDefined()'].map(isFixed), [false, false, false, true, true]);
});

test('a suppressed store stays out of the fix of its neighbours', () => {
  const comment = (rule) => `// shapelint-disable-next-line ${rule}\n`;
  const { texts: fixed } = fixAll({
    'class.mjs': `class Job {\n  constructor(id) {\n    this.id = id;\n    if (id % 2) this.trace = [];\n${comment('conditional-field')}    if (id % 3) this.secret = 's';\n  }\n  end() {\n${comment('late-field')}    if (this.id % 5) this.late = 's';\n    return this;\n  }\n}\n${hotLoop('new Job(i).end()', 'o.id')}`,
    'literal.mjs': making(`  const o = { id };\n  if (id % 2) o.trace = [];\n${comment('')}  if (id % 3) o.secret = 's';`),
    'delete.mjs': making(`  const o = { trace: 1, secret: 2, id };\n  if (id % 2) delete o.trace;\n${comment('delete-property')}  if (id % 3) delete o.secret;`),
  }, ['--fix', '--unsafe-fixes']);
  for (const text of Object.values(fixed)) {
    assert.match(text, /trace(:| =) undefined/);
    assert.doesNotMatch(text, /(secret|late)(:| =) undefined/);
  }
});

test('a store that narrows a type in checked JavaScript stays', () => {
  const build = 'function build(x, y) {\n  /** @type {{ x?: number, y?: number }} */\n  const p = {};\n  p.x = x;\n  p.y = y;\n  p.y.toFixed();\n  return p;\n}\n';
  const { texts: fixed } = fixAll({ 'a.js': `// @ts-check\n${build}${meetsLiteral()}` }, ['--fix', '--unsafe-fixes']);
  assert.match(fixed['a.js'], /p\.y = y;/);
});
