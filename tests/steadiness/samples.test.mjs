// A finding from made-up calls that is a warning, or near to one, is decided by the mean of several samples.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { AT_ITS_BAR, BAR, CLEAR, CLEAR_BUT_OPTIONAL, OVER_ITS_BAR } from '../support/doubts.mjs';
import { jsonOn, run, runOn, scratch } from '../support/shapelint.mjs';

const each = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('\n');
const SEEDS = ['0', '1', '2', '3', '4', '5', '6', '7'];

const withOptionalFields = (count) => `export function total(rows) {
  let sum = 0;
  for (const row of rows) {
    const record = { id: 1, size: 2 };
    ${each(count, (i) => `if (row.has${i}) record.field${i} = 1;`)}
    for (let i = 0; i < 4; i++) sum += record.id + record.size * record.id;
  }
  return sum;
}\n`;
const FAULTY = withOptionalFields(4);

const warningsOf = (source, seed) =>
  jsonOn({ 'a.js': source }, ['--format', 'json', '--seed', seed, '.']).findings.filter(({ level }) => level !== 'note').map(({ rule }) => rule);
const furtherSamples = (source, ...args) => Number(/(\d+) further sample/.exec(runOn({ 'a.js': source }, ['--stats', ...args, '.']).stderr)[1]);
const isSampledAgain = (source) => furtherSamples(source) > 0;

test('only a doubt about made-up calls takes more samples', () => {
  assert.equal(isSampledAgain(FAULTY), true);
  assert.equal(isSampledAgain(withOptionalFields(0)), false);
  const closed = 'const all = []; for (let i = 0; i < 3000; i++) { const user = { id: i }; if (i % 3) user.trace = 1; all.push(user); } for (const user of all) user.id;';
  assert.deepEqual(warningsOf(closed, '0'), ['conditional-field']);
  assert.equal(isSampledAgain(closed), false);
});

test('the samples double only while a doubt remains, alike on any threads', () => {
  for (const seed of SEEDS) assert.equal(furtherSamples(CLEAR, '--seed', seed), 4, `seed ${seed}`);
  const seed = SEEDS.find((candidate) => furtherSamples(AT_ITS_BAR, '--seed', candidate) > 4);
  assert.ok(seed);
  const report = (jobs) => runOn({ 'a.js': AT_ITS_BAR }, ['--format', 'json', '--seed', seed, '--jobs', jobs, '.']).stdout;
  for (const jobs of ['3', '16']) assert.equal(report(jobs), report('1'), `${jobs} jobs`);
});

test('a clear fault on a path that the samples take unevenly needs at most half of them', () => {
  for (const seed of SEEDS) {
    assert.ok(furtherSamples(CLEAR_BUT_OPTIONAL, '--seed', seed) <= 16, `seed ${seed}`);
    assert.deepEqual(warningsOf(CLEAR_BUT_OPTIONAL, seed), ['slow-copy'], `seed ${seed}`);
  }
});

test('a comment that hides the finding leaves the samples as they are', () => {
  assert.equal(isSampledAgain(`/* shapelint-disable */\n${FAULTY}`), true);
});

test('`--samples` is their limit, and part of what the cache goes by', () => {
  const cwd = scratch({ 'a.js': AT_ITS_BAR });
  const taken = (most) => Number(/(\d+) further sample/.exec(run(['--stats', '--cache', '.cache', '--samples', most, 'a.js'], { cwd }).stderr)[1]);
  assert.deepEqual(['1', '4', '8', '16', '32'].map(taken), [0, 4, 8, 16, 32]);
  const refused = run(['--samples', '2', 'a.js'], { cwd });
  assert.equal(refused.status, 2);
  assert.match(refused.stderr, /number of samples `2`/);
});

const copyOf = (source, ...args) => jsonOn({ 'a.js': source }, ['--format', 'json', ...args, '.']).findings.find(({ rule }) => rule === 'slow-copy');

test('a share that the last sample leaves just over its bar is a note, and says why', () => {
  const copy = copyOf(AT_ITS_BAR);
  assert.ok(copy.share > BAR && copy.share < BAR * 1.09, `${copy.share}`);
  assert.equal(copy.level, 'note');
  assert.match(copy.evidence, /borderline/);
  assert.equal(copyOf(`// shapelint-hot\n${AT_ITS_BAR}`).level, 'warning');
});

test('more samples make a warning of a share that one leaves in doubt', () => {
  assert.match(copyOf(OVER_ITS_BAR, '--samples', '1').evidence, /borderline/);
  assert.equal(copyOf(OVER_ITS_BAR).level, 'warning');
});

test('a few samples that lift the mean over the bar are outvoted', () => {
  const source = `export function rank(rows, o) {
    let sum = 0;
    const copies = o.a0 && o.a1 && o.a2 && o.a3 && o.a4 ? 60 : 1;
    for (const row of rows) {
      for (let i = 0; i < copies; i++) sum += Object.assign({}, { id: i, seen: true }).id;
      for (const cell of row.cells) sum += 0 ${each(300, () => '+ cell.size')};
    }
    return sum;
  }`;
  const copies = SEEDS.map((seed) => copyOf(source, '--seed', seed));
  assert.deepEqual(copies.filter(({ level }) => level !== 'note'), []);
  assert.ok(copies.some(({ share, evidence }) => share > BAR * 1.09 && /few samples/.test(evidence)));
});

test('a sure finding does not vouch for a borderline one at the same access', () => {
  const source = `${each(8, (i) => `class K${i} { size = ${i}; area() { return this.size; } }`)}
    const shapes = [${each(8, (i) => `new K${i}(),`)}];
    const size = (v) => v.size;
    export function total(rows) {
      let sum = 0;
      for (const row of rows) {
        for (const shape of shapes) sum += size(shape) + shape.size + shape.size;
        sum += size(7) + size('a');
        for (const cell of row.cells) sum += 0 ${each(600, () => '+ cell.n')};
      }
      return sum;
    }`;
  const { findings } = jsonOn({ 'a.js': source }, ['--format', 'json', '--samples', '1', '.']);
  const [family, primitives] = [/classes/, /primitives/].map((pattern) => findings.find(({ message, function: name }) => name === 'size' && pattern.test(message)));
  assert.deepEqual([family.line, family.column, family.level], [primitives.line, primitives.column, 'warning']);
  assert.equal(primitives.level, 'note');
  assert.match(primitives.evidence, /borderline/);
});

test('only a start-up that is too large to copy takes samples away', () => {
  // Each loop in the source lets start-up keep more.
  const withTables = (count) => `const tables = [];\n${each(800, () => 'for (let i = 0; i < 0; i++);')}
    ${each(count, () => 'tables.push(new Array(2e5).fill(0));')}\n${FAULTY}`;
  assert.deepEqual([40, 160].map(withTables).map(isSampledAgain), [true, false]);
});

test('a program that has spent the steps of all episodes gets no further samples', () => {
  // Each maker has more histories than one entry may add. Together they stay far below the limit on memory.
  const maker = (name) => `export function ${name}(o) { const r = { id: 1 }; ${each(100, (i) => `if (o.f${i}) r.f${i} = 1;`)} return r.id; }`;
  const { stdout, stderr } = runOn({ 'a.js': FAULTY + each(5, (i) => maker(`make${i}`)) }, ['--format', 'json', '--stats', '.']);
  assert.match(stderr, /limit reached +steps of all episodes/);
  const warnings = JSON.parse(stdout).findings.filter(({ level }) => level === 'warning');
  assert.deepEqual(warnings.map(({ rule, line, evidence }) => [rule, line, evidence]), [['conditional-field', 5, 'from made-up calls']]);
  assert.match(stderr, / 0 further samples/);
});

test('a copy on a rare path is a note under every seed', () => {
  const source = `export function rank(rows, options) {
    let sum = 0;
    for (const row of rows) {
      if (row.isMarked && row.isNew) sum += Object.assign({}, { id: row.id, seen: true }).id;
      for (const cell of row.cells) sum += cell.size + cell.size + cell.size + cell.size;
    }
    return sum;
  }`;
  for (const seed of SEEDS) {
    const { findings } = jsonOn({ 'a.js': source }, ['--format', 'json', '--seed', seed, '.']);
    assert.deepEqual(findings.map(({ level, rule }) => `${level} ${rule}`), ['note slow-copy'], `seed ${seed}`);
  }
});

test('shapes that are each rare, since they are so many, still make a warning', () => {
  for (const seed of SEEDS) assert.deepEqual(warningsOf(withOptionalFields(9), seed), ['conditional-field'], `seed ${seed}`);
});

test('an access is incomplete if a rare map is left out', () => {
  const source = `${FAULTY}export function pick(o) {
    const record = o.p && o.q && o.r && o.s && o.t ? { kind: 1, extra: 2 } : { kind: 2 };
    return record.kind;
  }`;
  const reads = SEEDS.map((seed) => jsonOn({ 'a.js': source }, ['sites', '--format', 'json', '--seed', seed, '.']).sites.find(({ property }) => property === 'kind'));
  assert.ok(reads.filter(({ state, complete }) => state === 'monomorphic' && !complete).length > SEEDS.length / 2);
});

test('primitives that made-up calls seldom bring get no guard', () => {
  const source = (condition) => `const shapes = [{ a: 1, size() {} }, { b: 1 }, { c: 1 }, { d: 1 }, { e: 1 }, { f: 1 }];
    const size = (v) => (typeof v.size === 'function' ? 2 : 1);
    export function total(rows) {
      let sum = 0;
      for (const row of rows) {
        for (const shape of shapes) sum += size(shape) + size(7);
        if (${condition}) for (let i = 0; i < 6; i++) sum += size('text');
      }
      return sum;
    }`;
  const guards = (condition) => runOn({ 'a.js': source(condition) }, ['--diff', '--unsafe-fixes', '.']).stdout.match(/(?<=typeof v !== ')\w+/g);
  assert.deepEqual(guards('row.isText'), ['string', 'number']);
  assert.deepEqual(guards('row.a && row.b && row.c && row.d && row.e'), ['number']);
});

test('neither threads nor the cache change the mean', () => {
  const source = `class Base {
    area(steps) { let sum = 0; for (let i = 0; i < steps.length; i++) sum += this.w * this.h; return sum; }
    mark(options) { if (options.a) this.a = 1; if (options.b) this.b = 2; return this.w; }
  }
  ${each(14, (i) => `export const shape${i} = new (class extends Base { f${i} = 1; w = 1; h = 2; })();`)}
  ${FAULTY}`;
  assert.equal(isSampledAgain(source), true);
  const cwd = scratch({ 'a.js': source });
  const sites = (...args) => run(['sites', '--format', 'json', ...args, 'a.js'], { cwd }).stdout;
  const expected = sites('--jobs', '1');
  for (const jobs of ['2', '3', '8']) assert.equal(sites('--jobs', jobs), expected, `${jobs} jobs`);
  const check = (...args) => run(['--format', 'json', ...args, 'a.js'], { cwd }).stdout;
  assert.deepEqual([check('--cache', '.cache'), check('--cache', '.cache')], [check(), check()]);
});

test('what one sample in eight shows still withholds a fix', () => {
  const source = (change) => `class Id { constructor(n) { this.n = n; } toString() { return 'id' + this.n; } }
    let last;
    function bump(o) { if (o.p && o.q && o.r && o.s && o.t && o.u) ${change}; }
    function put(seen, id, o) {
      seen[id] = 1;
      bump(o);
      return seen[id];
    }
    export function count(list, o) {
      const seen = {};
      let total = 0;
      for (let i = 0; i < list.length; i++) if (put(seen, (last = new Id(i)), o)) total++;
      return total;
    }`;
  const isFixed = (change, seed) => runOn({ 'a.js': source(change) }, ['--diff', '--unsafe-fixes', '--seed', seed, '.']).stdout.includes('String(id)');
  assert.equal(isFixed('last.n', '0'), true);
  assert.ok(SEEDS.filter((seed) => isFixed('last.n++', seed)).length < SEEDS.length / 2);
});

test('a store that serves a literal with no cure still gets the fix for the instances that it serves', () => {
  const source = `function flagsOf(holder) { if (holder.flags == null) holder.flags = {}; return holder.flags; }
    function shift(date) { date.offset = 1; }
    class Day { constructor() { this.input = 1; this.format = 2; this.time = 0; } }
    export function parse(rows) {
      let sum = 0;
      for (const row of rows) {
        const config = { input: 1, format: 2 };
        if (row.isStrict) flagsOf(config);
        for (let i = 0; i < 9; i++) sum += config.input + config.format;
        sum += Object.keys(config).length;
        const day = new Day();
        if (row.isChecked) flagsOf(day);
        if (row.isShifted) shift(day);
        for (let i = 0; i < 2; i++) sum += day.time;
      }
      return sum;
    }`;
  const { stdout } = runOn({ 'a.js': source }, ['--diff', '--unsafe-fixes', '.']);
  assert.match(stdout, /^\+.*this\.flags = undefined/m);
});

test('the samples vote for a warning whose cause is in start-up', () => {
  const boxed = `class Sum { constructor() { this.total = null; } reset() { this.total = 0.5; } }
    export const shared = new Sum();
    shared.reset();
    export function add(rows) {
      const sum = new Sum();
      sum.reset();
      for (const row of rows) for (let i = 0; i < 20; i++) sum.total = sum.total + 0.25;
      return sum.total;
    }`;
  const template = `const template = {};
    for (let i = 0; i < 40; i++) template['c' + i] = null;
    export function rows(list) { const all = []; for (const item of list) all.push({ ...template }); return all; }`;
  assert.deepEqual([boxed, template].map((source) => warningsOf(source, '0')), [['field-representation'], ['dictionary-mode']]);
  assert.deepEqual([boxed, template].map((source) => furtherSamples(source)), [4, 4]);
});

test('a seed also draws the random numbers of tests anew', () => {
  const files = {
    'package.json': '{ "name": "sums", "main": "index.js" }',
    'index.js': 'const unit = { size: 1 };\nexports.sum = (count) => { let n = 0; for (let i = 0; i < count; i++) n += unit.size; return n; };',
    'test/sum.js': ['one', 'two'].map((name) => `require('node:test')('${name}', () => require('..').sum(100 + Math.random() * 900));`).join('\n'),
  };
  const heat = (seed) => jsonOn(files, ['sites', '--format', 'json', '--seed', seed, 'index.js']).sites.find(({ property }) => property === 'size').heat;
  assert.ok(new Set(SEEDS.map(heat)).size > SEEDS.length / 2);
});
