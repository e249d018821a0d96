// Without a workload, a warning needs a cost that many uses pay, and a cure that removes it.
import assert from 'node:assert/strict';
import test from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

const SEEDS = ['0', '1', '2'];
const times = (count, write) => Array.from({ length: count }, (_, i) => write(i)).join('\n');
const findingsOf = (files, ...options) => jsonOn(files, ['--format', 'json', ...options, '.']).findings;
const underSeeds = (source, check) => {
  for (const seed of SEEDS) check(findingsOf({ 'index.mjs': source }, '--seed', seed));
};

const CLASSES = `class Shape { constructor() { this.size = 1; this.next = 2; } }
  ${times(8, (i) => `class Shape${i} extends Shape { part${i} = 0; }`)}
  const shapes = () => [${times(8, (i) => `new Shape${i}(),`)}];`;

const OTHER_WORK = times(150, (i) => `export function work${i}() {
  const point = { x${i}: 1, y: 2 };
  for (let i = 0; i < 8; i++) point.y += point.x${i} * point.x${i} + point.y * point.y + point.x${i} * point.y;
  return point.y;
}`);

test('what every export leads to outranks the same fault in one export that loops more', () => {
  underSeeds(`function common() { const row = { shared: 1, id: 1 }; delete row.shared; return row.id; }
    ${times(30, (i) => `export function use${i}() { for (let i = 0; i < 4; i++) common(); }`)}
    export function rare() {
      for (let i = 0; i < 3; i++) for (let j = 0; j < 3; j++) for (let k = 0; k < 3; k++) {
        const row = { lone: 1, id: 1 };
        delete row.lone;
      }
    }`, (findings) => {
    const share = (name) => findings.find(({ subject }) => subject === name).share;
    assert.ok(share('shared') > share('lone'));
  });
});

test('a field is charged only its part of an access that other classes keep megamorphic', () => {
  const shareBeside = (others) => findingsOf({
    'index.mjs': `class Task { id = 0; }
      const task = (i) => { const made = new Task(); if (i & 1) made.a = 1; if (i & 2) made.b = 1; return made; };
      const all = [task(0), task(1), task(2), task(3), ${times(others, (i) => `{ id: 0, other${i}: 0 },`)}];
      for (let i = 0; i < 9000; i++) all[i % all.length].id;`,
  }).find(({ rule }) => rule.endsWith('-field')).share;
  assert.ok(shareBeside(2) > 3 * shareBeside(20));
});

test('a family of classes is a warning only where it takes much of the time', () => {
  const family = `${CLASSES}\nexport function total() { let sum = 0; for (const shape of shapes()) sum += shape.size; return sum; }`;
  const level = (findings) => findings.find(({ rule }) => rule === 'megamorphic-site').level;
  underSeeds(family, (findings) => assert.equal(level(findings), 'warning'));
  underSeeds(`${family}\n${OTHER_WORK}`, (findings) => assert.equal(level(findings), 'note'));
});

test('a function that reads a field of a family again and again is told to read it once', () => {
  const helps = (body) => findingsOf({
    'index.mjs': `${CLASSES}
      const first = (shape) => shape.next;
      const second = (shape) => ${body};
      const all = shapes();
      let turn = 0;
      for (let i = 0; i < 9000; i++) { first(all[i % 8]); first(all[i % 8]); second(all[i % 8]); }`,
  }).filter(({ rule }) => rule === 'megamorphic-site').map(({ help }) => help);
  assert.match(helps('shape.size * shape.size')[1], /^read `size` once/);
  assert.equal(helps('shape.size * shape.next').length, 1);
  assert.equal(helps('shape.size * all[turn++ % 8].size * all[turn++ % 8].size').length, 1);
  assert.equal(helps('shape.valueOf() === shape.valueOf()').length, 1);
  assert.match(helps('shape.valueOf && shape.valueOf()')[1], /^read `valueOf` once/);
  assert.equal(helps('(turn++ % 3 ? shape.size : -shape.size)').length, 1);
});

test('a family stays a finding when its hottest function is told to read a field once', () => {
  underSeeds(`${CLASSES}
    const first = (shape) => shape.next;
    ${times(6, (i) => `export function count${i}() { const all = shapes(); let sum = 0; for (let i = 0; i < 1; i++) sum += first(all[${i}]) + first(all[${i + 1}]); return sum; }`)}
    export function area() {
      let sum = 0;
      for (let i = 0; i < 9; i++) for (let j = 0; j < 9; j++) for (const shape of shapes()) sum += shape.size * shape.size;
      return sum;
    }`, (findings) => {
    const families = findings.filter(({ rule }) => rule === 'megamorphic-site');
    assert.deepEqual(families.map(({ subject, help }) => [subject, help.startsWith('read')]), [['next', false], ['size', true]]);
  });
});

test('a table that is filled and searched by joined keys is a warning, however much else runs', () => {
  underSeeds(`export class Pairs {
      table = {};
      add(count) { for (let i = 0; i < count; i++) this.table[i + ':' + count] = i; }
      find(left, right) { return this.table[left + ':' + right]; }
    }
    ${OTHER_WORK}`, (findings) => assert.deepEqual(findings.map(({ rule, level }) => [rule, level]), [['keyed-site', 'warning']]));
});

const rowsWith = (template) => `export class Result {
    describe(columns) { this.columns = columns; ${template} }
    parse(values) {
      const row = { ...this.template };
      for (let i = 0; i < values.length; i++) row[this.columns[i].name] = values[i];
      return row;
    }
  }`;
const BY_KEY = 'this.template = {}; for (const column of columns) this.template[column.name] = null;';
const dictionaries = (findings) => findings.filter(({ rule }) => rule === 'dictionary-mode').map(({ level, line }) => [level, line]);

test('a template that is filled key by key is a warning if it is wide, or if its keys come from outside', () => {
  const withColumns = (count) => dictionaries(findingsOf({
    'index.mjs': `${rowsWith(BY_KEY).replace('export ', '')}
      const result = new Result(), names = [${times(count, (i) => `{ name: 'column${i}' },`)}];
      result.describe(names);
      for (let i = 0; i < 2000; i++) result.parse([]);`,
  }));
  assert.deepEqual([withColumns(19), withColumns(20)], [[], [['warning', 2]]]);
  underSeeds(rowsWith(BY_KEY), (findings) => assert.deepEqual(dictionaries(findings), [['warning', 2]]));
  const ownColumn = "export const usual = () => { const result = new Result(); result.describe([{ name: 'id' }]); return result; };";
  underSeeds(`${rowsWith(BY_KEY)}\n${ownColumn}`, (findings) => assert.deepEqual(dictionaries(findings), [['warning', 2]]));
  for (const cured of [
    'this.template = Object.fromEntries(columns.map((column) => [column.name, null]));',
    'const row = {}; for (const column of columns) row[column.name] = null; this.template = { ...row };',
  ]) underSeeds(rowsWith(cured), (findings) => assert.deepEqual(dictionaries(findings), []));
});

test('a fault that only made-up calls to a deprecated function show is a note', () => {
  const level = (comment, use = '') => findingsOf({
    'index.mjs': `${comment}
      export function strip(count) { for (let i = 0; i < count; i++) { const row = { secret: i, id: i }; delete row.secret; } }
      ${use}`,
  })[0].level;
  assert.equal(level('/** Strips rows. */'), 'warning');
  assert.equal(level('/**\n * @deprecated since 2.0\n */'), 'note');
  assert.equal(level('/** @deprecated */ const other = 1;\n/** Strips rows. */'), 'warning');
  assert.equal(level('/** @deprecated */', 'strip(2000);'), 'warning');
});

test('what few tests lead to is no warning, however long one of them loops', () => {
  const level = (usual) => findingsOf({
    'package.json': '{ "name": "scopes", "type": "module", "main": "index.mjs" }',
    'index.mjs': `export class Scope { constructor(named) { this.depth = 0; if (named) this.name = ''; } }
      export const open = (count) => { for (let i = 0; i < count; i++) new Scope(i % 2).depth; };
      export const serve = (count) => { const job = { done: 0 }; for (let i = 0; i < count; i++) job.done++; };`,
    'test/scopes.test.mjs': `import test from 'node:test';
      import { open, serve } from '../index.mjs';
      for (let i = 0; i < 200; i++) test('serves ' + i, () => serve(1 + 5 * (i % 20)));
      for (let i = 0; i < ${usual}; i++) test('opens ' + i, () => open(2 + 20 * (i % 2)));
      test('opens many', () => open(400));`,
  }).find(({ rule }) => rule === 'conditional-field').level;
  assert.deepEqual([level(200), level(2)], ['warning', 'note']);
});
