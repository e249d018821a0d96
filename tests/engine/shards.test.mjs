// The rounds and the tests of a large program are played in shards, on as many threads as are free.
import assert from 'node:assert/strict';
import test from 'node:test';
import { ballast } from '../support/ballast.mjs';
import { jsonOn, run, runOn, scratch } from '../support/shapelint.mjs';

const each = (count, make) => Array.from({ length: count }, (_, i) => make(i)).join('\n');

// No object here exists at start-up, so each shard makes the maps, keys and prototypes itself.
const library = `
export class Job {
  constructor(id) { this.id = id; this.tries = 0; }
  fail(error) { this.error = error; }
}
export function sumOfTries(count) {
  const jobs = [];
  for (let i = 0; i < 40; i++) { const job = new Job(i); if (i % 3 === 0) job.fail(count); jobs.push(job); }
  let sum = 0;
  for (const job of jobs) sum += job.tries + job.id + job.tries;
  return sum;
}

let Lazy, tag;
function lazy() {
  Lazy ??= class { constructor() { this.size = 1; this[(tag ??= Symbol('tag'))] = 2; } };
  return new Lazy();
}
const sizeOf = (thing) => thing.size;
${each(24, (i) => `export function useLazy${i}() { return sizeOf(lazy()); }`)}

const widthOf = (box) => box.width;
${each(24, (i) => `export function useBox${i}() { const box = {}; box['wid' + 'th'] = ${i}; box['k' + 1] = 0; return widthOf(box); }`)}

const kindOf = (node) => node.kind;
${each(24, (i) => `export function useNode${i}() { return kindOf({ kind: ${i}, only${i}: 0 }); }`)}
`;

const lineOf = (text) => library.split('\n').findIndex((line) => line.includes(text)) + 1;
const large = { 'index.mjs': library + ballast(4) };

test('shards agree on the maps that each has made for itself', () => {
  const { sites } = jsonOn(large, ['sites', '--format', 'json', '.']);
  const stateAt = (text) => sites.find((site) => site.line === lineOf(text)).state;
  assert.equal(stateAt('const sizeOf'), 'monomorphic');
  assert.equal(stateAt('const widthOf'), 'monomorphic');
  assert.equal(stateAt('const kindOf'), 'megamorphic');
});

test('a program has the same findings in shards as without', () => {
  const findingsOf = (files) =>
    jsonOn(files, ['--show-notes', '--format', 'json', '.']).findings.map((each) => `${each.rule}:${each.line}`).sort();
  const small = findingsOf({ 'index.mjs': library });
  assert.ok(small.includes(`late-field:${lineOf('this.error')}`));
  assert.deepEqual(findingsOf(large), small);
});

// Each file brings one more shape to `kindOf`, in two tests.
function suite(padding) {
  const file = (i) => `import test from 'node:test';
import { sumOfTries, useNode${i} } from '../index.mjs';
test('first of ${i}', () => { useNode${i}(); sumOfTries(1); });
test('second of ${i}', () => { useNode${i}(); });
${i === 0 ? padding : ''}`;
  return Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((i) => [`test/${i}.test.mjs`, file(i)]));
}

test('a suite shows the same in shards as without', () => {
  const [small, sharded] = ['', ballast(4)].map((padding) => {
    const cwd = scratch({ 'index.mjs': library, ...suite(padding) });
    const { sites } = JSON.parse(run(['sites', '--format', 'json', '.'], { cwd }).stdout);
    const { findings, summary } = JSON.parse(run(['--show-notes', '--format', 'json', '.'], { cwd }).stdout);
    return {
      states: sites.filter((site) => site.file === 'index.mjs').map((site) => `${site.line} ${site.state}`),
      findings: findings.map(({ rule, line, level, share }) => ({ rule, line, level, share })),
      finishedTests: summary.finishedTests,
    };
  });
  assert.equal(small.finishedTests, 16);
  assert.ok(small.findings.some((finding) => finding.rule === 'late-field' && finding.share > 0));
  assert.deepEqual(sharded, small);
});

test('tests are counted once when the rounds are in shards too', () => {
  const { summary } = jsonOn({ ...large, ...suite(ballast(4)) });
  assert.deepEqual([summary.tests, summary.finishedTests], [16, 16]);
});

const hot = (make) => `const all = [];
for (let i = 0; i < 200; i++) all.push(${make});
export let total = 0;
for (let round = 0; round < 60; round++) for (const each of all) total += each.id;
`;
const isFixed = (files) => /^\+\+\+/m.test(runOn(files, ['--diff', '--unsafe-fixes', '.']).stdout);

test('every test sees what the body of any file has set up', () => {
  const files = (check) => ({
    'index.mjs': `export function make(id) {\n  const made = { id };\n  if (id % 2) made.tag = 't';\n  return made;\n}\n${hot('make(i)')}`,
    'test/env.mjs': `import assert from 'node:assert';\nimport { make } from '../index.mjs';\nObject.assign(globalThis, { assert, make });${ballast(4)}`,
    'test/a.test.mjs': `import '../index.mjs';\nit('one', () => make(1).id);\nit('two', () => ${check});`,
  });
  assert.ok(isFixed(files('make(2).id')));
  assert.ok(!isFixed(files('assert.deepStrictEqual(make(2), { id: 2 })')));
});

test('and so does every made-up call', () => {
  const files = (sink) => ({
    'index.mjs': `class Job {\n  constructor(id) {\n    this.id = id;\n  }\n  fail() {\n    this.tag = 't';\n    return this;\n  }\n}
${hot('i % 2 ? new Job(i).fail() : new Job(i)')}
const sinks = new Map();
export function install() { sinks.set('dump', (job) => ${sink}); }
export function emit() { return sinks.get('dump')(new Job(2)); }${ballast(2)}`,
    'test/a.test.mjs': `import { install } from '../index.mjs';\ninstall();\nit('starts', () => {});`,
  });
  assert.ok(isFixed(files('job.id')));
  assert.ok(!isFixed(files('Object.keys(job).join()')));
});

test('a class from a built script is one class, whichever scripts a shard has built before', () => {
  const { sites } = jsonOn({
    'index.mjs': `const sizeOf = (row) => row.size;
let Row;
const row = () => new (Row ??= new Function('return class Row { constructor() { this.size = 1; } }')())();
${each(24, (i) => `export function use${i}() { new Function('return 0${' + Math.E'.repeat(i)}')(); return sizeOf(row()); }`)}${ballast(4)}`,
  }, ['sites', '--format', 'json', '.']);
  assert.equal(sites.find((site) => site.line === 1).state, 'monomorphic');
});

test('the number of threads changes no byte', () => {
  const cwd = scratch({ ...large, ...suite(ballast(4)) });
  for (const args of [['--show-notes', '--format', 'json'], ['sites', '--format', 'json']]) {
    const [one, ...others] = ['1', '2', '5'].map((jobs) => run([...args, '--jobs', jobs, '.'], { cwd }).stdout);
    assert.match(one, /index\.mjs/);
    for (const other of others) assert.equal(other, one);
  }
});
