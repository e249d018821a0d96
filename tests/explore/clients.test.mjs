// Real clients: named ones, and a package's own tests, benchmarks and examples.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { jsonOn, root, run, runOn, scratch, writeFiles } from '../support/shapelint.mjs';

// Only a caller that knows the word gets a second shape.
const LIBRARY = `class Token { constructor(text) { this.text = text; } }
function make(text) {
  const token = new Token(text);
  if (text.split('').reverse().join('') === 'emases') token.magic = true;
  return token;
}
exports.measure = (words) => { let sum = 0; for (const token of words.map(make)) sum += token.text.length; return sum; };
exports.width = (box) => box.width;
`;
const PACKAGE = { 'package.json': '{ "name": "words", "main": "src/index.js" }', 'src/index.js': LIBRARY };
const MIXED = "measure(Array.from({ length: 200 }, (_, i) => (i % 2 ? 'sesame' : 'a')))";
const PLAIN = "measure(['a', 'b'])";
const suite = (bodies, from = '../src') =>
  `const { measure, width } = require('${from}');\n${bodies.map((body, i) => `it('case ${i}', () => { ${body}; });`).join('\n')}\n`;
const script = (body, from = '../src') => `const { measure, width } = require('${from}');\n${body};\n`;

const check = (files, args = ['src']) => jsonOn({ ...PACKAGE, ...files }, ['--format', 'json', ...args]);
const sites = (files, args = ['src']) => jsonOn({ ...PACKAGE, ...files }, ['sites', '--format', 'json', ...args]).sites;
const read = (files, args) => sites(files, args).find((site) => site.property === 'text' && site.access === 'load');
const widthState = (files, args) => sites(files, args).find((site) => site.property === 'width' && site.access === 'load').state;
const counts = ({ summary }) => [summary.finishedTests, summary.tests, summary.finishedWorkloads, summary.workloads];

test('tests beside the named folder show the shapes, and are named as the evidence', () => {
  const files = { 'test/words.js': suite([PLAIN, MIXED, MIXED]) };
  const result = check(files);
  const finding = result.findings.find(({ subject }) => subject === 'magic');
  assert.equal(finding.level, 'warning');
  assert.equal(finding.evidence, 'seen in 2 tests, such as `test/words.js:4`');
  assert.deepEqual(counts(result), [3, 3, 0, 0]);
  assert.deepEqual(check(files, ['.']).findings, result.findings);
  for (const format of ['text', 'sarif', 'github', 'gitlab', 'markdown', 'html']) {
    assert.match(runOn({ ...PACKAGE, ...files }, ['--format', format, 'src']).stdout, /seen in 2 tests/i, format);
  }
  assert.match(runOn({ ...PACKAGE, ...files }, ['src']).stdout.replaceAll('\n', ' '), /Interpreted 3 of 3 tests to the end/);
});

test('the evidence is that of the faulty objects, and an example is not called a test', () => {
  const evidence = (files) => check(files).findings.find(({ subject }) => subject === 'magic').evidence;
  assert.equal(evidence({ 'test/a.js': suite([MIXED, MIXED, PLAIN, PLAIN]) }), 'seen in 2 tests, such as `test/a.js:3`');
  assert.equal(evidence({ 'test/a.js': suite([MIXED]), 'examples/a.js': script(MIXED) }), 'seen in 2 tests or examples, such as `test/a.js:2`');
  const optional = LIBRARY.replace(/if \(.*\) token/, "if (text === 'sesame') token");
  assert.equal(evidence({ 'src/index.js': optional, 'test/a.js': suite([PLAIN]) }), 'from made-up calls');
});

test('made-up calls add no negative index to an access that tests cover', () => {
  const library = `exports.measure = (words) => {
  const open = []; let sum = 0;
  for (const word of words) { if (word === '(') open.push(sum); else if (open[open.length - 1] !== undefined) sum++; }
  return sum;
};`;
  const negative = (bodies) => check({ 'src/index.js': library, 'test/a.js': suite(bodies) }).findings.filter(({ rule }) => rule === 'out-of-bounds');
  const balanced = "measure(['(', ...Array(200).fill('a')])";
  assert.deepEqual(negative([]).map(({ evidence }) => evidence), ['from made-up calls']);
  assert.deepEqual(negative([balanced, balanced]), []);
});

test('the tests of a named client are counted as tests', () => {
  assert.deepEqual(counts(check({ 'use/a.js': suite([PLAIN, MIXED]) }, ['--client', 'use/a.js', 'src'])), [2, 2, 0, 0]);
});

test('a test goes on after an error that follows a guess, and not after one of its own', () => {
  const library = `${LIBRARY}exports.warm = (source) => { const name = source.name(); if (!name) name.trim(); };`;
  const warm = (source) => Array.from({ length: 8 }, (_, i) => `require('../src').warm(${source}.s${i})`).join('; ');
  assert.deepEqual(counts(check({ 'src/index.js': library, 'test/a.js': suite([warm("require('missing')"), warm('({})')]) })), [1, 2, 0, 0]);
});

test('a flag from a package that is not installed is the same in every test', () => {
  const library = (flag) => `const { ${flag} } = require('missing');
const make = (value) => { const item = { value }; if (${flag}) item.owner = null; return item; };
exports.measure = (values) => { let sum = 0; for (const item of values.map(make)) sum += item.value; return sum; };`;
  for (const flag of ['DEV', 'DEBUG', 'TRACE']) {
    const files = { 'src/index.js': library(flag), 'test/a.js': suite(Array(20).fill('measure([1, 2, 3])')) };
    assert.equal(sites(files).find((site) => site.property === 'value' && site.access === 'load').state, 'monomorphic', flag);
  }
});

test('a shape that comes in one test only does not count, and made-up calls add none', () => {
  assert.equal(read({ 'test/words.js': suite([PLAIN, PLAIN, MIXED]) }).state, 'monomorphic');
  assert.equal(read({ 'test/words.js': suite([PLAIN, MIXED, MIXED]) }).state, 'polymorphic');
});

test('shapes that tests make do not count; those of benchmarks and named clients do', () => {
  const calls = 'width({ width: 1 }); width({ id: 1, width: 1 }); width(new (class { width = 1 })())';
  assert.equal(widthState({ 'test/a.js': suite([calls, calls, calls]) }), 'unknown');
  assert.equal(widthState({ 'bench/a.js': script(calls) }), 'polymorphic');
  assert.equal(widthState({ 'use/a.js': script(calls) }, ['--client', 'use/a.js', 'src']), 'polymorphic');
});

test('a test that fails, never ends or changes the package costs only itself', () => {
  const spoil = "require('../src').measure = null";
  const use = `require('../src').${MIXED}`;
  const files = { 'test/a.js': suite(['measure(null)', 'for (;;) measure([])', "throw new Error('no')", spoil, use, use]), 'test/broken.ts': 'it(', 'test/tsconfig.json': '{ "extends": "gone" }' };
  const result = check(files);
  assert.deepEqual(counts(result), [3, 6, 0, 0]);
  assert.deepEqual([result.skipped, result.summary.spentBudgets], [[], []]);
  assert.equal(read(files).state, 'polymorphic');
});

test('a named client goes on after a loop of the package that has no end', () => {
  const files = { 'src/spin.js': 'exports.spin = (step) => { for (let i = 0; i < 1; ) i += step; };', 'use/a.js': script(`require('../src/spin').spin(0); ${MIXED}`) };
  const result = check(files, ['--client', 'use/a.js', 'src']);
  assert.equal(result.findings.find(({ subject }) => subject === 'magic').evidence, 'seen in `use/a.js`');
  assert.deepEqual(counts(result), [0, 0, 0, 1]);
});

test('what each test does once is set-up, however many tests there are', () => {
  const many = `const { measure } = require('../src');\nfor (let i = 0; i < 1500; i++) it('once', () => { measure(['a', 'sesame']); });`;
  const finding = check({ 'test/a.js': many }).findings.find(({ subject }) => subject === 'magic');
  assert.equal(finding.level, 'note');
});

test('a loop that makes the same rounds in nearly every test is set-up, and one that grows with its input is not', () => {
  const level = (size) => {
    const bodies = Array.from({ length: 20 }, (_, i) => MIXED.replace('200', size(i)));
    return check({ 'test/a.js': suite(bodies) }).findings.find(({ subject }) => subject === 'magic').level;
  };
  assert.equal(level((i) => (i ? 60 : 600)), 'note');
  assert.equal(level((i) => 2 + 10 * i), 'warning');
});

test('a class that each test makes once is not made often', () => {
  const library = 'exports.width = () => { const made = Object.create({}); made.a = 1; return made; };';
  const { findings } = check({ 'src/index.js': library, 'test/a.js': `const { width } = require('../src');\nfor (let i = 0; i < 1500; i++) it('once', () => { width(); });` });
  assert.deepEqual(findings.filter(({ level }) => level !== 'note'), []);
});

test('tests are found by their folders and names, but not among fixtures or what git ignores', () => {
  const found = (file, more = {}) => {
    const from = path.posix.relative(path.posix.dirname(file), 'src') || '.';
    return check({ [file]: suite([PLAIN], `./${from}/index.js`), ...more }).summary.tests;
  };
  for (const file of ['test.js', 'tests/deep/a.js', 'spec/a.js', 'src/a.test.ts', 'src/a_spec.js', 'src/a_test.js', 'src/__tests__/a.js', 'src/__tests/a.js']) {
    assert.equal(found(file), 1, file);
  }
  assert.equal(found('test/fixtures/a.js'), 0);
  assert.equal(found('test/a.js', { '.git/HEAD': '', '.gitignore': 'test\n' }), 0);
});

test("the package's name and its build output lead to the sources", () => {
  for (const from of ['words', '..', '../dist/index.js', '../dist/words.bundle.js']) {
    const files = { 'package.json': '{ "name": "words", "main": "dist/index.js" }', 'dist/words.bundle.js': 'exports.measure = () => 0;' };
    assert.equal(check({ ...files, 'test/a.js': suite([MIXED, MIXED], from) }).findings[0].evidence, 'seen in 2 tests, such as `test/a.js:3`', from);
  }
});

test('output that is not built leads to the source that it is named after', () => {
  const files = { 'package.json': '{ "name": "words", "main": "lib/words.esm.js" }', 'src/index.js': '', 'src/Words.js': LIBRARY };
  for (const from of ['words', '../lib/words.esm.js', '../libesm/Words.js']) {
    assert.equal(check({ ...files, 'test/a.js': suite([MIXED, MIXED], from) }).findings[0].evidence, 'seen in 2 tests, such as `test/a.js:3`', from);
  }
});

test('a bundle stands for its declared source, also where a part of the package imports it by name', () => {
  const files = {
    'package.json': '{ "name": "words", "exports": "./dist/words.js", "source": "src/index.js" }',
    'dist/words.js': 'exports.measure = () => 0;',
    'extra/package.json': '{ "name": "words-extra" }',
    'extra/index.js': "exports.measure = require('words').measure;",
  };
  for (const from of ['words', '../extra']) {
    const { findings } = check({ ...files, 'use/a.js': script(MIXED, from) }, ['--client', 'use/a.js', 'src', 'extra']);
    assert.equal(findings[0].evidence, 'seen in `use/a.js`', from);
  }
});

test('an example with a package.json of its own is still an example', () => {
  const files = { 'examples/app/package.json': '{ "name": "app", "main": "app.js" }', 'examples/app/app.js': script(PLAIN, 'words') };
  assert.deepEqual(counts(check(files, ['.'])), [1, 1, 0, 0]);
});

test('the tests that an npm package ships are interpreted to their end', () => {
  const folder = 'node_modules/json-schema-traverse';
  const declared = fs.readFileSync(path.join(root, folder, 'spec/index.spec.js'), 'utf8').match(/\bit\(/g).length;
  assert.deepEqual(counts(JSON.parse(run(['--format', 'json', `${folder}/index.js`]).stdout)), [declared, declared, 0, 0]);
});

test('a helper may give the tests their globals', () => {
  const files = { 'test/test_helper.js': "global.measure = require('../src').measure;", 'test/a.js': `it('a', () => ${MIXED});\nit('b', () => ${MIXED});` };
  assert.deepEqual(counts(check(files)), [2, 2, 0, 0]);
});

test('named clients replace those that would be found, and an empty list turns them off', () => {
  const files = { 'test/a.js': suite([MIXED, MIXED]), 'use/a.js': script(PLAIN) };
  assert.deepEqual(counts(check({ ...files, 'shapelint.json': '{ "clients": [] }' })), [0, 0, 0, 0]);
  assert.deepEqual(counts(check({ ...files, 'shapelint.json': '{ "clients": ["use/*.js"] }' })), [0, 0, 1, 1]);
  assert.equal(read(files, ['--client', 'use/a.js', 'src']).state, 'monomorphic');
});

test('a named client may lie outside the package, and is neither executed nor reported', () => {
  const faulty = "require('fs').writeFileSync('ran', '');\nfor (let i = 0; i < 9000; i++) { const o = { a: i, b: i }; delete o.a; measure([o.b % 2 ? 'sesame' : 'a']); }";
  const folder = scratch({ 'app.js': script(faulty, 'words'), ...Object.fromEntries(Object.entries(PACKAGE).map(([name, text]) => [`words/${name}`, text])) });
  const { findings } = JSON.parse(run(['--format', 'json', '--client', '../app.js', '.'], { cwd: path.join(folder, 'words') }).stdout);
  assert.deepEqual(findings.map(({ file, level, evidence }) => [file, level, evidence]), [['src/index.js', 'warning', 'seen in `../app.js`']]);
  assert.deepEqual(fs.readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('ran')), []);
});

test('a client that is missing is an error that names it', () => {
  for (const [files, args] of [[{}, ['--client', 'gone.js']], [{ 'shapelint.json': '{ "clients": ["gone.js"] }' }, []]]) {
    const { status, stderr } = runOn({ ...PACKAGE, ...files }, [...args, 'src']);
    assert.equal(status, 2);
    assert.match(stderr, /gone\.js/);
  }
});

test('the cache notices a test that is added or changed', () => {
  const cwd = scratch(PACKAGE);
  for (const bodies of [[PLAIN, PLAIN], [MIXED, MIXED]]) {
    run(['--cache', 'cache', 'src'], { cwd });
    writeFiles(cwd, { 'test/a.js': suite(bodies) });
    const fresh = run(['--show-notes', 'src'], { cwd }).stdout;
    for (let i = 0; i < 2; i++) assert.equal(run(['--show-notes', '--cache', 'cache', 'src'], { cwd }).stdout, fresh);
  }
});

const FAULT = 'for (let i = 0; i < 9000; i++) { const o = { a: i, b: i }; delete o.a; globalThis.sum = o.b; }';
const warnings = (files, args = ['.']) => check({ 'src/index.js': '', ...files }, args).findings.filter(({ level }) => level === 'warning').map(({ file }) => file);

test('clients, scripts and generated files draw no warning, unless they are named or imported', () => {
  const aside = ['examples/a.js', 'bench/a.js', 'scripts/a.js', 'spec/a.js'];
  assert.deepEqual(warnings({ ...Object.fromEntries(aside.map((file) => [file, FAULT])), 'src/made.js': `// @generated\n${FAULT}` }), []);
  assert.deepEqual(warnings({ 'examples/a.js': FAULT }, ['examples']), ['examples/a.js']);
  assert.deepEqual(warnings({ 'scripts/a.js': FAULT }, ['scripts/a.js']), ['scripts/a.js']);
  assert.deepEqual(warnings({ 'src/hit_test.js': FAULT, 'src/user.js': "require('./hit_test.js');" }), ['src/hit_test.js']);
});

test('branches that a production build leaves out draw no warning', () => {
  const warns = (code) => warnings({ 'src/a.js': `globalThis.__DEV__ = true;\n${code.replace('FAULT', FAULT)}` }).length;
  for (const code of [
    "if (process.env.NODE_ENV !== 'production') { FAULT }",
    "if ('production' === process.env.NODE_ENV) {} else { FAULT }",
    '__DEV__ && Date && (() => { FAULT })()',
    "(function () { if (!__DEV__) return; FAULT })()",
    'class Implied extends Map {} const DEV = true; if (DEV) { FAULT }',
    'const inner = () => { FAULT }; function outer(n) { n ? outer(0) : inner(); } if (__DEV__) outer(1);',
  ]) assert.equal(warns(code), 0, code);
  assert.equal(warns('function check() { FAULT } if (__DEV__) check(); else exports.check = check;'), 1);
  assert.equal(warns('if (__DEV__ || Date) { FAULT }'), 1);
  assert.equal(warns('if (__DEV__) {\n// shapelint-hot\nFAULT }'), 1);
});

test('the attributes of JSX draw no warning', () => {
  const app = `const Item = ({ icon, label }) => <li>{icon}{label}</li>;
for (let i = 0; i < 9000; i++) i % 2 ? <Item icon="s" label="Save" /> : <Item label="Help" icon="h" />;`;
  assert.deepEqual(check({ 'src/app.jsx': app }).findings.filter(({ file }) => file === 'src/app.jsx').map(({ level }) => level), ['note']);
});

test('no fix edits a test', () => {
  const files = { 'src/index.js': FAULT.replace('delete o.a;', 'if (i % 2) o.c = 1;') };
  const diffOf = (name) => runOn({ 'a.js': '', [name]: files['src/index.js'] }, ['--diff', '--unsafe-fixes', '--show-notes', '.']).stdout;
  assert.match(diffOf('b.js'), /^\+/m);
  assert.equal(diffOf('spec/vendor/b.js'), '');
});

test('a wider array takes the place of a narrower in the cache, and not the reverse', () => {
  const state = (order) => sites({ 'src/index.js': `const size = (list) => list.length;\nfor (const list of ${order}) size(list);` })[0].state;
  assert.equal(state("[[1], [1.5], ['a']]"), 'monomorphic');
  assert.equal(state("[['a'], [1]]"), 'polymorphic');
  assert.equal(state("[[1], ['a'], [1]]"), 'polymorphic');
});
