// Programs that could tell a fix from the original, or that a fix would break.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scratch } from '../support/shapelint.mjs';
import { findingsIn, fixAll, forCases, hotLoop, mapCases, meetsLiteral, observe } from './support.mjs';

const building = (body, before = '') => `${before}\nfunction build(x, y) {\n${body}\n  return p;\n}\n${meetsLiteral()}`;
const deleting = (body, before = '') => `${before}\nfunction make(id) {\n  const o = { id, tmp: 1, z: 2 };\n${body}\n  return o;\n}\n${hotLoop('make(i)', 'o.id')}`;
const moving = 'export const all = [];\nfor (let i = 0; i < 200; i++) all.push(new Body(i + 0.5));\nfor (let round = 0; round < 60; round++) for (const o of all) o.speed = o.speed * 0.5 + 0.25;\n';
const summing = 'export const all = [make(), make()];\nlet total = 0;\nfor (let round = 0; round < 200; round++) for (const list of all) for (let i = 0; i < list.length; i++) total += list[i] ?? 0;\nconsole.log(total, all[0].length);\n';

// `--fix` must leave these alone.
const observable = {
  'a value reads the object': building('  const p = {};\n  p.x = x;\n  p.y = p.x + y;'),
  'a value hands the object on': building('  const p = {};\n  p.x = count(p);\n  p.y = y;', 'const count = (o) => Object.keys(o).length;'),
  'a closure reads the object': building('  const peek = () => (p.x ?? 0);\n  const p = {};\n  p.x = x;\n  p.y = peek();'),
  'a getter reads the object': building('  const spy = { get y() { return p.x; } };\n  const p = {};\n  p.x = x;\n  p.y = spy.y;'),
  'a conversion reads the object': building('  const spy = { valueOf: () => p.x };\n  const p = {};\n  p.x = x;\n  p.y = spy + 1;'),
  'the object escapes between the stores': building('  const p = {};\n  p.x = x;\n  seen.push(Object.keys(p).length);\n  p.y = y;', 'const seen = [];'),
  'a handler sees the part that was built': building('  var p;\n  try {\n    p = {};\n    p.x = x;\n    p.y = risky(x);\n  } catch {\n    p.y = 0;\n  }', 'function risky(x) { if (x === 7) throw new Error(); return 2; }'),
  'the variable is the module\'s': building('  p = {};\n  p.x = x;\n  p.y = peek();', 'let p;\nconst peek = () => p.x;'),
  '`eval` can see the variable': building('  const p = {};\n  p.x = x;\n  p.y = x === 7 ? eval("p.x") : y;'),
  'a function would gain a name': `function build(x) {\n  const p = {};\n  p.x = x;\n  p.f = function () {};\n  return p;\n}\n${hotLoop('i % 2 ? build(i) : { x: i, f: Math.abs }', 'o.x + o.f.name.length')}`,
  'a setter may be put on the prototype': building('  const p = {};\n  p.x = x;\n  p.y = y;', "export const spy = (set) => Object.defineProperty(Object.prototype, 'y', { set });"),
  'the prototype may get a setter through an object': building('  const p = {};\n  p.x = x;\n  p.y = y;', "export const spy = (set) => Object.defineProperty({}.__proto__, 'y', { set });"),
  'a static block hands out the class': `class Body {\n  static { globalThis.Base = this; }\n  constructor() {\n    this.speed = 0;\n  }\n}\n${moving}`,
  'the constructor hands out the class': `class Body {\n  constructor() {\n    this.speed = 0;\n    globalThis.Base = new.target;\n  }\n}\n${moving}`,
  'the keys are in another order': building('  const p = {};\n  p.y = y;\n  p.x = x;'),
  'the constructor looks at the field first': `class Body {\n  speed;\n  constructor(speed) {\n    if (speed < 1) console.log(this.speed);\n    this.speed = speed;\n  }\n}\n${moving}`,
  'a subclass could have a setter': `export class Body {\n  constructor() {\n    this.speed = 0;\n  }\n}\n${moving}`,
  'the prototype can be reached from an object': `class Body {\n  constructor() {\n    this.speed = 0;\n  }\n}\n${moving}export const shared = Object.getPrototypeOf(all[0]);\n`,
  'the class escapes by destructuring': `class Body {\n  constructor() {\n    this.speed = 0;\n  }\n}\n${moving}export const { constructor: Base } = all[0];\n`,
  'the prototype has another name': building('  const p = {};\n  p.x = x;\n  p.y = y;', 'const O = Object;\nexport const spy = (key, set) => O.defineProperty(O.prototype, key, { set });'),
  '`NaN` names something else': `const NaN = 'n';\nclass Body {\n  speed;\n  constructor(speed) {\n    this.speed = speed;\n  }\n}\n${moving}`,
  'growing the array would be slower': `function make() {\n  const list = new Array(50);\n  for (let i = 0; i < 50; i++) list[i] = i;\n  return list;\n}\n${summing}`,
};

// Even `--unsafe-fixes` must leave the text that follows each of these.
const breaking = {
  'values with side effects would swap': [`let n = 0;\nconst build = () => ({ y: n++, x: n++ });\nconst a = () => ({ x: n++, y: n++ });\n${hotLoop('i % 2 ? build() : a()', 'o.x - 2 * o.y')}`, '({ y: n++, x: n++ });\nconst a = () => ({ x: n++, y: n++ })'],
  'getters would swap': [`let n = 0;\nconst input = { get next() { return n++; } };\nconst build = () => ({ y: input.next, x: input.next });\nconst a = () => ({ x: n++, y: n++ });\n${hotLoop('i % 2 ? build() : a()', 'o.x - 2 * o.y')}`, '({ y: input.next, x: input.next })'],
  'a subclass has only a getter for the field': [`class Job {\n  constructor(id) { this.id = id; }\n  fail() { this.error = 1; return this; }\n}\nclass Sound extends Job { get error() { return 0; } }\nnew Sound(0);\n${hotLoop('i % 2 ? new Job(i) : new Job(i).fail()', 'o.id')}`, '{ this.id = id; }'],
  '`in` tests for the late field': [`class Job {\n  constructor(id) { this.id = id; }\n  fail() { this.error = 1; return this; }\n}\nexport const failed = (job) => 'error' in job;\n${hotLoop('i % 2 ? new Job(i) : new Job(i).fail()', 'o.id')}`, '{ this.id = id; }'],
  'a computed key tests for it': [`const KEY = 'err' + 'or';\nclass Job {\n  constructor(id) { this.id = id; }\n  fail() { this.error = 1; return this; }\n}\n${hotLoop('i % 2 ? new Job(i) : new Job(i).fail()', 'o.id + Object.hasOwn(o, KEY)')}`, '{ this.id = id; }'],
  'the literal inherits the field': [`const defaults = { size: 3 };\nfunction make(id) {\n  const o = { __proto__: defaults, id };\n  if (id % 2) o.size = 1;\n  return o;\n}\n${hotLoop('make(i)', 'o.id + o.size')}`, 'defaults, id };'],
  'the prototype gains the method after an object hides it': [`function Bits(id) { this.id = id; }\nconst zero = new Bits(0);\nzero.size = () => 0;\nBits.prototype.size = () => 1;\n${hotLoop('i % 2 ? new Bits(i) : zero', 'o.id + o.size()')}`, '{ this.id = id; }'],
  'the literal\'s prototype gains the field later': [`const defaults = {};\nfunction make(id) {\n  const o = { __proto__: defaults, id };\n  if (id % 2) o.size = 1;\n  return o;\n}\nmake(1);\ndefaults.size = 3;\n${hotLoop('make(i)', 'o.id + o.size')}`, 'defaults, id };'],
  'the keys are computed': [`export function pack(list) {\n  const p = {};\n  for (let i = 0; i < list.length; i += 2) p[list[i]] = list[i + 1];\n  return p;\n}\nconst build = (x, y) => pack(['x', x, 'y', y]);\n${meetsLiteral()}`, 'const p = {};'],
  'a subclass has a method of that name': [`class Job {\n  constructor(id, done) { this.id = id; if (done) this.done = done; }\n}\nclass Long extends Job { done() { return 5; } }\n${hotLoop('i % 3 ? new Job(i, i % 2 && Math.abs) : new Long(i)', 'o.id + (o.done?.(1) ?? 0)')}`, 'this.done = this.done;'],
  'the object is copied over defaults': [`function make(id) {\n  const o = { id };\n  if (id % 2) o.size = 1;\n  return o;\n}\n${hotLoop('make(i)', 'o.id')}console.log({ size: 9, ...all[0] });\n`, 'const o = { id };'],
  'the base constructor sets the field through a method': [`class Base {\n  constructor(id) { this.start(id); }\n}\nclass Leaf extends Base {\n  constructor(id) { super(id); this.id = id; }\n  start(id) { if (id % 2) this.odd = 1; }\n}\n${hotLoop('new Leaf(i)', 'o.id + (o.odd ?? 0)')}`, '{ super(id); this.id = id; }'],
  '`hasOwnProperty` tests for the deleted key': [deleting('  delete o.tmp;', "export const has = (o) => o.hasOwnProperty('tmp');"), 'delete o.tmp;'],
  'the result of the `delete` is used': [deleting('  o.z = delete o.tmp;'), '= delete o.tmp;'],
  'the `delete` is optional': [deleting('  delete o?.tmp;'), 'delete o?.tmp;'],
  'the `delete` is on `process.env`': [`process.env.SHAPE = 'a';\nfor (let i = 0; i < 3000; i++) { process.env.TMP_KEY = 'b'; delete process.env.TMP_KEY; }\n${deleting('  delete o.tmp;')}console.log(process.env.TMP_KEY);\n`, 'delete process.env.TMP_KEY;'],
  'the `delete` may be on `process.env`': [`${deleting('  strip(o);', 'function strip(from) { delete from.tmp; }\nexport const clean = () => strip(process.env);')}`, 'delete from.tmp;'],
  'the `delete` may be on an imported `env`': [`import { env } from 'node:process';\n${deleting('  strip(o);', 'function strip(from) { delete from.tmp; }\nexport const clean = () => strip(env);')}`, 'delete from.tmp;'],
  'the missing double is tested for': [`class Body {\n  constructor(speed) {\n    this.speed = null;\n    this.start(speed);\n  }\n  start(speed) { if (this.speed === null) this.speed = speed; }\n}\n${moving}`, 'this.speed = null;'],
};

const files = { ...mapCases(observable, (code) => code), ...mapCases(breaking, ([code]) => code) };
const original = scratch(files);
const found = findingsIn(original);
const safely = fixAll(files, ['--fix']);
const fully = fixAll(files, ['--fix', '--unsafe-fixes']);
const [before, after] = [original, fully.cwd].map((cwd) => observe(cwd, Object.fromEntries(Object.keys(files).map((name) => [name]))));

forCases(observable, (name, code, file) => {
  test(`not safe: ${name}`, () => {
    assert.ok(found[file], 'it draws no finding');
    assert.equal(safely.texts[file], code);
  });
});

forCases(breaking, (name, [, kept], file) => {
  test(`never: ${name}`, () => {
    assert.ok(found[file], 'it draws no finding');
    assert.ok(fully.texts[file].includes(kept), fully.texts[file]);
    assert.deepEqual(after[file], before[file]);
  });
});

test('a fix that would leave its finding is withdrawn', () => {
  // Once it reads the edit in its own source, the program gives the key to other objects.
  const evasion = "if (make.toString().includes('undef' + 'ined')) o = {};";
  const evasive = `function make(id) {\n  let o = {};\n  ${evasion}\n  o.id = id;\n  if (id % 2) o.email = 'a';\n  return o;\n}\n${hotLoop('make(i)', 'o.id')}`;
  assert.ok(findingsIn(scratch({ 'a.mjs': evasive }))['a.mjs'][0].fix);
  assert.equal(fixAll({ 'a.mjs': evasive }, ['--fix', '--unsafe-fixes']).texts['a.mjs'], evasive);
});

test('a new initialiser does not run into the next member', () => {
  const members = { 'a.mjs': '[Symbol.toStringTag] = 1', 'b.mjs': '*each() {}' };
  const project = Object.fromEntries(Object.entries(members).map(([name, member]) =>
    [name, `class Body {\n  speed\n  ${member}\n  constructor(speed) { this.speed = speed }\n}\n${moving}`]));
  for (const text of Object.values(fixAll(project, ['--fix']).texts)) assert.match(text, /speed = NaN;\n/);
});

test('a file that is only imported, or has a syntax error, is not edited', () => {
  const job = 'export class Job {\n  constructor(id) { this.id = id; }\n}\n';
  const user = `import { Job } from 'jobs';\nconst fail = (job) => { job.error = 1; return job; };\n${hotLoop('i % 2 ? new Job(i) : fail(new Job(i))', 'o.id')}`;
  const broken = `${building('  const p = {};\n  p.x = x;\n  p.y = y;')}\nfunction late() { let = = 1; }\n`;
  const project = { 'a.mjs': user, 'b.mjs': broken, 'node_modules/jobs/index.js': job, 'node_modules/jobs/package.json': '{"type":"module"}' };
  const { texts, stdout } = fixAll(project, ['--fix', '--unsafe-fixes']);
  assert.deepEqual(texts, project);
  assert.match(stdout, /late-field/);
  assert.match(stdout, /construction-divergence/);
});
