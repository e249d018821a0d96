// Each kind of fix on real Node: the program prints what it did before, and V8 says that the fault is gone.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scratch } from '../support/shapelint.mjs';
import { findingsIn, fixAll, forCases, hotLoop, mapCases, meetsLiteral, observe } from './support.mjs';

const SAME_MAP = 'sameMap(all)';

// V8 keeps all that a field of doubles is given as a double, so even a whole number read from it is no Smi.
const HOLDS_DOUBLES = '((all[0].speed = 1), !%IsSmi(all[0].speed))';

const moving = `
export const all = [];
for (let i = 0; i < 200; i++) all.push(new Body(i + 0.5));
for (let round = 0; round < 60; round++) for (const o of all) o.speed = o.speed * 0.5 + 0.25;
console.log(all[7].speed);
`;

const cases = {
  'a conditional field of a constructor': {
    rule: 'conditional-field',
    code: `class Task {\n  constructor(id) {\n    this.id = id;\n    if (id % 3) this.trace = [];\n    this.done = false;\n  }\n}\n${hotLoop('new Task(i)', 'o.id + (o.trace ? 1 : 0)')}`,
    expected: '    this.id = id;\n    this.trace = undefined;\n    if (id % 3) this.trace = [];\n    this.done',
    probe: SAME_MAP,
  },
  'a conditional field of a literal': {
    rule: 'conditional-field',
    code: `function make(id) {\n  const user = { id };\n  if (id % 2) user.email = 'a';\n  return user;\n}\n${hotLoop('make(i)', 'o.id')}`,
    expected: 'const user = { id, email: undefined };',
    probe: SAME_MAP,
  },
  'a conditional field of doubles': {
    rule: 'conditional-field',
    code: `function make(id) {\n  const dot = { id };\n  if (id % 2) dot.spin = id + 0.5;\n  return dot;\n}\nfor (let i = 0; i < 9000; i++) make(i);\n${hotLoop('make(i)', 'o.id')}`,
    expected: 'const dot = { id, spin: NaN };',
    probe: SAME_MAP,
  },
  'a conditional spread': {
    rule: 'conditional-field',
    code: `const make = (id) => ({ id, ...(id % 2 && { note: 'n' }) });\n${hotLoop('make(i)', "o.id + (o.note ?? '').length")}`,
    expected: '{ id, note: undefined, ...(id',
    probe: SAME_MAP,
  },
  'all the late fields of one class, with one that no run reaches': {
    rule: 'late-field',
    code: `function Job(id) {\n  this.id = id;\n}\nJob.prototype.end = function () {\n  if (this.id % 2) this.error = 'e';\n  if (this.id % 3) this.result = 'r';\n  if (this.id < 0) this.odd = true;\n  return this;\n};\n${hotLoop('new Job(i).end()', 'o.id')}`,
    expected: '  this.id = id;\n  this.error = undefined;\n  this.result = undefined;\n  this.odd = undefined;\n}',
    probe: SAME_MAP,
  },
  'a late field of a class with no constructor': {
    rule: 'late-field',
    code: `class Job {\n  id = 1;\n  fail() { this.error = 'e'; return this; }\n}\n${hotLoop('i % 2 ? new Job() : new Job().fail()', 'o.id')}`,
    expected: '  id = 1;\n  error = undefined;\n',
    probe: SAME_MAP,
  },
  'a field that the base class may copy in': {
    rule: 'conditional-field',
    code: `class Base {\n  constructor(given) {\n    this.id = 1;\n    for (const key in given) this[key] = given[key];\n  }\n}\nclass Leaf extends Base {\n  constructor(given) {\n    super(given);\n    this.leaf = true;\n  }\n}\n${hotLoop("new Leaf(i % 2 ? { text: 'ab' } : {})", 'o.id + (o.text ? 2 : 0)')}`,
    expected: 'constructor(given) {\n    this.text = undefined;\n    this.id = 1;\n    for',
    probe: SAME_MAP,
  },
  'the defaults of mixins, in a family whose base copies its options': {
    rule: 'late-field',
    code: `const sorting = { depth: 0, sort() { this.dirty = true; return this; } };
class Box {
  constructor(options) {
    this.id = 1;
    for (const key in options) this[key] = options[key];
  }
}
Object.assign(Box.prototype, sorting, { dirty: false });
class Leaf extends Box {
  constructor(options, wide) {
    super(options);
    this.leaf = true;
    if (wide) this.width = 2;
  }
}
new Box({ depth: 1 }).sort();
const make = (i) => new Leaf(i % 3 ? {} : { depth: i }, i % 5);
${hotLoop('i % 2 ? make(i) : make(i).sort()', 'o.id + o.depth + o.dirty + (o.width ?? 0)')}`,
    expected: '    this.leaf = true;\n    this.width = this.width;\n    if (wide)',
    probe: SAME_MAP,
  },
  'a late field that hides a method': {
    rule: 'late-field',
    code: `class Meter {\n  constructor(id) {\n    this.id = id;\n  }\n  read() { return 1; }\n  mute() { this.read = () => 0; return this; }\n}\n${hotLoop('i % 2 ? new Meter(i) : new Meter(i).mute()', 'o.id + o.read()')}`,
    expected: 'this.read = this.read;',
    probe: SAME_MAP,
  },
  'a late field with a default on the prototype': {
    rule: 'late-field',
    code: `function Job(id) { this.id = id; }\nJob.prototype.tries = 3;\nconst retry = (job) => { job.tries = 1; return job; };\n${hotLoop('i % 2 ? new Job(i) : retry(new Job(i))', 'o.id + o.tries')}`,
    expected: 'this.id = id; this.tries = this.tries; }',
    probe: SAME_MAP,
  },
  'a late field of a built-in class\'s subclass': {
    rule: 'late-field',
    code: `import { EventEmitter } from 'node:events';\nclass Pipe extends EventEmitter {\n  constructor(id) {\n    super();\n    this.id = id;\n  }\n  close() { this.closed = this.listenerCount('x') === 0; return this; }\n}\n${hotLoop('i % 2 ? new Pipe(i) : new Pipe(i).close()', 'o.id')}`,
    expected: '    super();\n    this.id = id;\n    this.closed = undefined;\n  }',
    probe: SAME_MAP,
  },
  'literals in two orders': {
    rule: 'order-divergence',
    code: `const build = (x, y) => ({ y, x });\nconst third = (x) => ({ x, y: 0 });\n${hotLoop('i % 3 ? (i % 2 ? third(i) : { x: i, y: 3 }) : build(i, 2)', 'o.x - o.y')}`,
    expected: '(x, y) => ({ x, y })',
    probe: SAME_MAP,
  },
  'the arms of a constructor in two orders': {
    rule: 'order-divergence',
    code: `function Span(at) {\n  if (at % 2) {\n    this.start = at;\n    this.end = at + 1;\n  } else {\n    this.end = at + 2;\n    this.start = at;\n  }\n}\n${hotLoop('new Span(i)', 'o.end - o.start')}`,
    expected: '{\n  this.start = 0;\n  this.end = 0;\n  if',
    probe: SAME_MAP,
  },
  'a built-up object': {
    rule: 'construction-divergence',
    isSafe: true,
    code: `function build(x, y) {\n  const p = {};\n  p.x = x;\n  p.y = Math.abs(y) * 2;\n  return p;\n}\n${meetsLiteral()}`,
    expected: '  const p = { x, y: Math.abs(y) * 2 };\n  return p;',
    probe: SAME_MAP,
  },
  'a literal that is extended at once': {
    rule: 'construction-divergence',
    isSafe: true,
    code: `function build(x, y) {\n  var p = { x: x }; p.y = y; return p;\n}\n${meetsLiteral()}`,
    expected: '  var p = { x: x, y: y }; return p;',
    probe: SAME_MAP,
  },
  'an object that is built up in another order': {
    code: `function build(x, y) {\n  const p = {};\n  p.y = y;\n  p.x = x;\n  return p;\n}\n${meetsLiteral()}`,
    rule: 'order-divergence',
    expected: '  const p = { x, y };\n  return p;',
    probe: SAME_MAP,
  },
  'a delete': {
    rule: 'delete-property',
    code: `function make(id) {\n  const o = { pending: true, id };\n  delete o.pending;\n  return o;\n}\n${hotLoop('make(i)', 'o.id + (o.pending ? 1 : 0)')}`,
    expected: '  o.pending = undefined;\n',
    probe: 'all.every((o) => %HasFastProperties(o))',
  },
  'two deletes, of which the first hides the second': {
    rule: 'delete-property',
    code: `function make(id) {\n  const o = { a: 1, b: 2, id };\n  delete o.a;\n  if (id) delete o['b'];\n  return o;\n}\n${hotLoop('make(i)', 'o.id')}`,
    expected: "  o.a = undefined;\n  if (id) o['b'] = undefined;\n",
    probe: 'all.every((o) => %HasFastProperties(o))',
  },
  'a declared field of doubles': {
    rule: 'field-representation',
    isSafe: true,
    code: `class Body {\n  speed;\n  constructor(speed) {\n    this.speed = speed;\n  }\n}\n${moving}`,
    expected: '  speed = NaN;\n',
    probe: HOLDS_DOUBLES,
  },
  'a field of doubles that starts as null': {
    rule: 'field-representation',
    code: `class Body {\n  constructor(speed) {\n    this.speed = null;\n    this.start(speed);\n  }\n  start(speed) { this.speed = speed; }\n}\n${moving}`,
    expected: 'this.speed = NaN;',
    probe: HOLDS_DOUBLES,
  },
};

const files = mapCases(cases, ({ code }) => code);
const probes = mapCases(cases, ({ probe }) => probe);
const original = scratch(files);
const [found, before] = [findingsIn(original), observe(original, probes)];
const safely = fixAll(files, ['--fix']);
const fully = fixAll(files, ['--fix', '--unsafe-fixes']);
const [left, after] = [findingsIn(fully.cwd), observe(fully.cwd, probes)];

forCases(cases, (name, { rule, code, expected, isSafe = false }, file) => {
  test(name, () => {
    const finding = found[file]?.find((candidate) => candidate.rule === rule);
    assert.equal(finding?.fix?.safe, isSafe, JSON.stringify(found[file]?.map((item) => [item.rule, item.level, item.fix])));
    assert.ok(fully.texts[file].includes(expected), fully.texts[file]);
    assert.equal(safely.texts[file], isSafe ? fully.texts[file] : code);
    assert.deepEqual(after[file].output, before[file].output);
    assert.deepEqual([before[file].answer, after[file].answer], [false, true]);
    assert.deepEqual((left[file] ?? []).filter((item) => item.rule === rule || item.level !== 'note'), []);
  });
});

test('fixing again changes nothing', () => {
  const again = fixAll(fully.texts, ['--fix', '--unsafe-fixes']);
  assert.deepEqual(again.texts, fully.texts);
  assert.equal(again.stderr, 'shapelint: nothing to fix\n');
});

test('a copy by `Object.assign` becomes a spread on a target where that keeps the map', () => {
  const code = `const build = (x, y) => Object.assign({}, ORIGIN, { x, y });\nconst ORIGIN = { x: 0, y: 0 };\n${meetsLiteral()}`;
  assert.equal(fixAll({ 'a.mjs': code }, ['--fix', '--unsafe-fixes', '--target', 'node20']).texts['a.mjs'], code);
  const { cwd, texts } = fixAll({ 'a.mjs': code }, ['--fix', '--unsafe-fixes']);
  assert.match(texts['a.mjs'], /=> \(\{ \.\.\.ORIGIN, x, y \}\);/);
  const keepsMap = Number.parseInt(process.versions.node) >= 22;
  const { output, answer } = observe(cwd, { 'a.mjs': SAME_MAP })['a.mjs'];
  assert.deepEqual(output, ['1224000']);
  if (keepsMap) assert.equal(answer, true);
});

test('a counter starts as an integer, though made-up calls now and then give it a double', () => {
  const firstValue = (step) => {
    const source = `export class Scanner {
  constructor(resumes) {
    if (resumes) { this.pos = 1; this.line = 2; } else { this.line = 1; this.pos = 0; }
  }
  scan(options) {
    this.pos = 0;
    for (let i = 0; i < 20; i++) this.pos += this.line + ${step};
    if (options.a) this.pos += 0.5;
  }
}\n`;
    return /this\.pos = (\w+);\n/.exec(fixAll({ 'a.mjs': source }, ['--fix', '--unsafe-fixes']).texts['a.mjs'])?.[1];
  };
  assert.equal(firstValue('1'), '0');
  assert.equal(firstValue('0.3'), 'NaN');
});
