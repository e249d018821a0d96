// A measured finding speaks only of what the run did, whatever tests and made-up calls do to the same code.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { run } from '../support/shapelint.mjs';
import { measure } from './support.mjs';

const LIBRARY = `exports.make = function make(bits) {
  const record = { id: bits, size: 1 };
  if (bits & 1) record.red = 1;
  if (bits & 2) record.green = 1;
  if (bits & 4) record.blue = 1;
  if (bits & 8) record.ghostly = 1;
  return record;
};
exports.total = function total(records) {
  let sum = 0;
  for (let i = 0; i < records.length; i++) sum += records[i].size;
  return sum;
};
exports.ids = (records) => records.map((record) => record.id);
const TAG = 'tag';
exports.weigh = function weigh(nodes) {
  let sum = 0;
  for (let i = 0; i < nodes.length; i++) sum += nodes[i][TAG];
  return sum;
};
class Row { constructor() { this.ghostA = 1; this.ghostB = 1; this.left = 1; this.right = 1; } }
exports.row = () => new Row();
exports.pick = function pick(row, isReal) {
  const names = isReal ? ['left', 'right'] : ['ghostA', 'ghostB'];
  let sum = 0;
  for (let i = 0; i < 600; i++) sum += row[names[i & 1]];
  return sum;
};
exports.swapped = function swapped() {
  for (let i = 0; i < 9000; i++) (i % 2 ? { a: 1, b: 2 } : { b: 2, a: 1 }).a;
};
`;
const nodes = (names) => `[${names.map((name) => `{ tag: 1, ${name}1: 1, ${name}2: 1, ${name}3: 1 }`)}]`;
const REAL = [...'abcdef'];
const TESTS = `const { test } = require('node:test');
const lib = require('../src/lib.js');
for (let n = 0; n < 9; n++) test('case ' + n, () => {
  const nodes = ${nodes([...[...'abcdefgh'].map((name) => `ghost${name}`), ...REAL])};
  const records = Array.from({ length: 16 }, (_, i) => lib.make(i));
  for (let i = 0; i < 10; i++) {
    lib.weigh(nodes), lib.ids(records), lib.total(records);
    lib.pick(lib.row(), false);
  }
});
`;
const MAIN = `const lib = require('./src/lib.js');
const many = (make) => Array.from({ length: 600 }, (_, i) => make(i));
const kinds = eval(process.argv[2]);
const [records, nodes] = [many((i) => lib.make(i & 7)), many((i) => kinds[i % 6])];
for (let round = 0; round < 15000; round++) lib.total(records), lib.weigh(nodes), lib.pick(lib.row(), true);
`;

const files = { 'package.json': '{ "main": "src/lib.js" }', 'src/lib.js': LIBRARY, 'test/lib.test.js': TESTS, 'main.js': MAIN };
const { cwd } = measure(files, ['--save', 'run.json', 'src', '--', 'node', 'main.js', nodes(REAL)]);
const findingsOf = (...args) => JSON.parse(run(['--format', 'json', 'src', ...args], { cwd }).stdout).findings;
const findings = findingsOf('--run', 'run.json');
const paid = findings.filter(({ timeShare }) => timeShare > 0);
const byRule = (rule) => paid.find((finding) => finding.rule === rule);

test('the shapes, keys and places that only tests have are in no finding that took time', () => {
  assert.match(JSON.stringify(findingsOf()), /ghostly/);
  for (const finding of paid) assert.doesNotMatch(JSON.stringify({ ...finding, fix: undefined }), /ghost|lib\.test/);
  assert.doesNotMatch(JSON.stringify(JSON.parse(fs.readFileSync(path.join(cwd, 'run.json'))).findings), /ghost/);
});

test('an access by a constant key has the shapes that V8 logged there', () => {
  const { line, message } = byRule('megamorphic-site');
  assert.equal(line, 18);
  assert.match(message, /^at least [56] unrelated kinds of object reach the read of `tag` in `weigh`,/);
});

test('it has them whatever its share of the time', () => {
  const saved = JSON.parse(fs.readFileSync(path.join(cwd, 'run.json')));
  for (let step = 0; step < 24; step++) {
    saved.spots.find(({ at }) => at.startsWith('src/lib.js:18+')).steady = (38260 + step) / 1e5;
    fs.writeFileSync(path.join(cwd, 'other.json'), JSON.stringify(saved));
    assert.match(findingsOf('--run', 'other.json').find(({ line }) => line === 18).message, /unrelated kinds of object/);
  }
});

test('a reason that V8 does not log is marked as predicted, and one from its maps is not', () => {
  assert.match(byRule('keyed-site').message, /serves several fields/);
  assert.match(byRule('keyed-site').evidence, /the reason for it predicted/);
  assert.equal(byRule('conditional-field').evidence ?? null, null);
});

test('a finding that the run has no part in says where it comes from', () => {
  const { level, measured, evidence } = findings.find(({ rule }) => rule === 'order-divergence');
  assert.deepEqual([level, measured, evidence], ['note', 'the run spent no time on this', 'from made-up calls']);
});

const WEIGH = `const weigh = exports.weigh = (list) => { let sum = 0; for (let i = 0; i < list.length; i++) sum += list[i].tag; return sum; };\n`;
const loop = (item) => `const lib = require('./src/lib.js'), list = Array.from({ length: 1000 }, (_, i) => ${item});
for (let round = 0; round < 20000; round++) lib.weigh(list);`;
function measured(library, main, argument) {
  const { stdout } = measure({ 'src/lib.js': library, 'main.js': main }, ['--format', 'json', 'src', '--', 'node', 'main.js', argument]);
  return JSON.parse(stdout).findings.filter(({ timeShare }) => timeShare > 0);
}

test('a literal in a function that was never called made none of the shapes', () => {
  const library = `${WEIGH}exports.spare = () => { for (let i = 0; i < 999; i++) weigh(${nodes(REAL)}); };\n`;
  const [first] = measured(library, `const kinds = eval(process.argv[2]);\n${loop('kinds[i % 6]')}`, nodes(REAL));
  assert.equal(first.rule, 'megamorphic-site');
  assert.deepEqual(first.related.filter(({ line }) => line === 2), []);
});

test('what a constructor always sets is not blamed because a half-made object lacks it', () => {
  const library = `${WEIGH}class Base {
  constructor(options) { this.tag = 1; for (const key in options) this[key] = 1; weigh([this]); }
}
exports.Item = class Item extends Base { constructor(options) { super(options); this.one = 1; this.two = 2; this.three = 3; } };`;
  const main = `const options = eval(process.argv[2]);\n${loop('new lib.Item(options[i % 3])')}`;
  for (const { help } of measured(library, main, '[{ a: 1 }, { b: 1 }, { c: 1 }]')) assert.doesNotMatch(help, /`one`/);
});

test('a hash table of a class is not blamed on another table that the interpreter saw there', () => {
  const keys = Array.from({ length: 200 }, (_, i) => `k${i}: 1`);
  const library = `${WEIGH}class Parser {}
exports.parser = Object.assign(new Parser(), { tag: 1, ${keys} });
const table = Object.create(null);
table.tag = 1;
if (!process.env.PATH) for (let i = 0; i < 999; i++) weigh([table]);
exports.spare = () => weigh([table, table]);`;
  const [first] = measured(library, loop('eval(process.argv[2])'), 'lib.parser');
  assert.deepEqual([first.rule, first.line], ['dictionary-mode', 3]);
});

test('a literal is not taken for an object that was built up with the same keys', () => {
  const library = `${WEIGH}for (let i = 0; i < 99; i++) { const twin = { tag: 1 }; twin.a1 = 1; twin.a2 = 1; twin.a3 = 1; }
exports.make = (code) => { if (code.length === 77 && code === process.argv[2]) return ${nodes(REAL)}; };`;
  const [first] = measured(library, `const kinds = require('./src/lib.js').make(process.argv[2]);\n${loop('kinds[i % 6]')}`, 'x'.repeat(77));
  assert.deepEqual([...new Set(first.related.filter(({ kind }) => kind === 'creation').map(({ line }) => line))], [3]);
});
