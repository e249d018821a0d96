// Where a finding from made-up calls stands follows from the source, and not from the seed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

function assertUnderEverySeed(source, expected) {
  for (let seed = 0; seed < 8; seed++) {
    const { findings } = jsonOn({ 'a.js': source }, ['--format', 'json', '--seed', `${seed}`, '.']);
    assert.deepEqual(findings.filter(({ level }) => level !== 'note').map(({ rule, line }) => `${rule}:${line}`), expected, `seed ${seed}`);
  }
}

test('a family stands at the first of its equally hot accesses', () => {
  const source = `const MAKERS = [() => ({ kind: 'a', a: 1 }), () => ({ kind: 'b', b: 1 }), () => ({ kind: 'c', c: 1 }),
      () => ({ kind: 'd', d: 1 }), () => ({ kind: 'e', e: 1 }), () => ({ kind: 'f', f: 1 })];
    export function count(rows, kind) { let n = 0; for (const row of rows) for (const make of MAKERS) n += make().kind === kind; return n; }
    export function skip(rows, kind) { let n = 0; for (const row of rows) for (const make of MAKERS) n += make().kind !== kind; return n; }`;
  assertUnderEverySeed(source, ['megamorphic-site:3']);
});

test('late fields stand at the first store, though a later one costs far more', () => {
  const source = `class Job { constructor() { this.id = 0; } }
    function fail(job) { job.error = 1; }
    function finish(job) { job.result = 1; }
    const jobsFor = (rows, change) => rows.map((row) => { const job = new Job(); if (row.done) change(job); return job; });
    export function failed(rows) { let n = 0; for (const job of jobsFor(rows, fail)) n += job.id; return n; }
    export function finished(rows) {
      let n = 0;
      for (const job of jobsFor(rows, finish)) n += ${Array(24).fill('job.id').join(' + ')};
      return n;
    }`;
  assertUnderEverySeed(source, ['late-field:2']);
});

test('late fields do not stand at a store that is both faint and improbable', () => {
  const source = (condition) => `class Job { constructor() { this.id = 0; } }
    function fail(job) { job.error = 1; }
    function finish(job) { job.result = 1; }
    export function failed(row) { const job = new Job(); if (${condition}) fail(job); return job.id; }
    export function finished(rows) {
      let n = 0;
      for (const row of rows) { const job = new Job(); if (row.done) finish(job); n += ${Array(24).fill('job.id').join(' + ')}; }
      return n;
    }`;
  assertUnderEverySeed(source('row.a && row.b && row.c'), ['late-field:3']);
  assertUnderEverySeed(source('row.a'), ['late-field:2']);
});

test('keys that made-up calls choose do not make a family of a class per call', () => {
  const source = `const COLUMNS = ['a', 'b', 'c', 'd', 'e', 'f', 'g', 'h'];
    const make = (id) => new (class Row { id = id; })();
    export function mark(cells) {
      for (const cell of cells) {
        const row = make(1);
        for (let i = 0; i < 9; i++) row.id;
        row[COLUMNS[cell.column]] = 1;
      }
    }`;
  assertUnderEverySeed(source, ['class-per-call:2']);
});

test('copies of one habit stand at the first', () => {
  const copier = (name) => `export function ${name}(rows) { return rows.map((row) => Object.assign({}, { id: row.id, ${name}: 1 }, { seen: true })); }`;
  assertUnderEverySeed(['mark', 'flag', 'tick'].map(copier).join('\n'), ['slow-copy:1']);
});

test('a hash table stands at its first cause, though only the later one slows an access', () => {
  const source = `const WIDE = Object.fromEntries(Array.from({ length: 40 }, (_, i) => ['k' + i, i]));
    export function total(rows) {
      let sum = 0;
      for (const row of rows) {
        const record = { a: 1, b: 2, c: 3 };
        if (row.isSkipped) { Object.assign(record, WIDE); continue; }
        Object.assign(record, WIDE);
        for (let i = 0; i < row.count; i++) sum += record.c + record.b + record.a + record.c;
      }
      return sum;
    }`;
  assertUnderEverySeed(source, ['dictionary-mode:6']);
});

test('a test of own keys is judged by the known objects, however many the made-up calls add', () => {
  const source = `export function count(rows) {
    let n = 0;
    const test = (o) => (Object.hasOwn(o, 'k') ? 1 : 0);
    for (const row of rows) n += test({ k: 1, z: n }) + test(row.a);
    return n;
  }`;
  assertUnderEverySeed(source, ['keyed-site:3']);
});

test('a loop that lists a hash table one time in seven is charged for it', () => {
  const source = `const table = { a: 1, b: 2, c: 3 }; delete table.a;
    const size = (o) => { let n = 0; for (const key in o) n++; return n; };
    let n = 0;
    for (let i = 0; i < 30000; i++) n += size(i % 7 ? { a: i } : table);`;
  assertUnderEverySeed(source, ['slow-enumeration:2']);
});

test('of two orders of keys, the one that the program seldom uses is to blame', () => {
  const source = `function add(a, b) { const sum = {}; sum.x = a; sum.y = b; return sum; }
    function turn(a, b) { const turned = {}; turned.y = a; turned.x = b; return turned; }
    const grid = Array.from({ length: 50000 }, (_, i) => ({ x: i, y: 0 }));
    export function walk(rows) {
      let n = 0;
      for (const row of rows) for (const point of [add(1, 2), turn(1, 2)]) n += ${Array(12).fill('point.x').join(' + ')};
      return n;
    }`;
  const [add, turn, ...rest] = source.split('\n');
  assertUnderEverySeed(source, ['order-divergence:2']);
  assertUnderEverySeed([turn, add, ...rest].join('\n'), ['order-divergence:1']);
});
