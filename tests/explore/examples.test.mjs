// A README's examples are one more client of its package.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

const PACKAGE = {
  'package.json': '{ "name": "shapes", "main": "index.js" }',
  'index.js': 'exports.area = (shape) => shape.width;',
};
const fenced = (label, code) => `\`\`\`${label}\n${code}\n\`\`\`\n`;
const USAGE = `# Shapes\n\n${fenced('js', "const { area } = require('shapes')\narea({ width: 1 })")}\nOr:\n\n${fenced('ts', '(area as any)({ id: 0, width: 2 })')}`;

const sitesWith = (files) => jsonOn({ ...PACKAGE, ...files }, ['sites', '--format', 'json', 'index.js']);
const stateWith = (files) => sitesWith(files).sites.find((site) => site.property === 'width').state;

test('examples show what the callers pass', () => {
  assert.equal(stateWith({}), 'unknown');
  assert.equal(stateWith({ 'README.md': USAGE }), 'polymorphic');
});

test('a README as Windows saves it gives the same', () => {
  assert.deepEqual(sitesWith({ 'Readme.md': `\uFEFF${USAGE.replaceAll('\n', '\r\n')}` }), sitesWith({ 'README.md': USAGE }));
});

test('other languages and other packages are passed over', () => {
  assert.equal(stateWith({ 'README.md': USAGE.replace('```js', '```sh') }), 'unknown');
  assert.equal(stateWith({ 'README.md': USAGE.replace("'shapes'", "'shapes-extra'") }), 'unknown');
});

test('configured entry points are the only callers', () => {
  assert.equal(stateWith({ 'README.md': USAGE, 'shapelint.json': '{ "entries": ["index.js"] }' }), 'unknown');
});

test('nothing is reported in a README, not even a syntax error', () => {
  const faulty = 'for (let i = 0; i < 9000; i++) { const box = { id: i, width: i }; delete box.id; area(box); }';
  const { findings, skipped } = jsonOn({ ...PACKAGE, 'README.md': USAGE + fenced('js', faulty) + fenced('js', 'area({ ... })') });
  assert.deepEqual(findings.filter((finding) => finding.file !== 'index.js'), []);
  assert.deepEqual(skipped, []);
});

test('an `undefined` that comes of an example is no evidence against a numeric field', () => {
  const library = `class Range {
  constructor(ends) { this.high = ends ? ends[7] : 0.5; }
  add(x) { this.high += x; }
}
const range = new Range();
for (let i = 0; i < 20000; i++) range.add(0.25);
exports.Range = Range;`;
  const use = 'new Range([1.5])';
  const rules = (files) => jsonOn({ ...PACKAGE, ...files }).findings.map(({ rule }) => rule);
  assert.deepEqual(rules({ 'index.js': `${library}\n${use};\nrange.add(1);` }), ['field-representation']);
  assert.deepEqual(rules({ 'index.js': library, 'README.md': fenced('js', `const { Range } = require('shapes');\n${use}`) }), []);
});

test("the package's name means the file that `exports` gives it, whatever the others are called", () => {
  const exports = { '.': { import: './lib/shapes.mjs', require: './dist/index.cjs' }, './a': './a.mjs' };
  const files = {
    'package.json': JSON.stringify({ name: 'shapes', exports }),
    'lib/shapes.mjs': 'export const area = (shape) => shape.width;',
    'a.mjs': "export { area as size } from './lib/shapes.mjs';",
    'README.md': fenced('js', "import { area } from 'shapes';\narea({ width: 1 });\narea({ id: 0, width: 2 });"),
  };
  assert.equal(jsonOn(files, ['sites', '--format', 'json', '.']).sites.find((site) => site.property === 'width').state, 'polymorphic');
});

test('a README may be called README.markdown', () => {
  assert.equal(stateWith({ 'README.markdown': USAGE }), 'polymorphic');
});

const usingGlobal = (name) => fenced('js', `${name}.area({ width: 1 });\n${name}.area({ id: 0, width: 2 });`);

test('examples that never import the package may call it by its name', () => {
  const named = (name, variable) => stateWith({ 'package.json': JSON.stringify({ name, main: 'index.js' }), 'README.md': usingGlobal(variable) });
  assert.equal(named('shapes', 'Shapes'), 'polymorphic');
  assert.equal(named('@acme/flat-shapes.js', 'flatShapes'), 'polymorphic');
  assert.equal(named('shapes', 'Shape'), 'unknown');
  assert.equal(named('shapes', 'other.shapes'), 'unknown');
  assert.deepEqual(sitesWith({ 'README.md': `\uFEFF${usingGlobal('Shapes').replaceAll('\n', '\r\n')}` }), sitesWith({ 'README.md': usingGlobal('Shapes') }));
});

test('comments, strings and locals that spell the package change nothing', () => {
  const clutter = fenced('js', "// Measure some shapes.\nconst shapes = ['shapes-demo'];\nshapes.push('shapes');");
  assert.equal(stateWith({ 'README.md': clutter + usingGlobal('Shapes') }), 'polymorphic');
});

test('that name means the export of the same name, or else the default one', () => {
  const readme = { 'README.md': usingGlobal('Shapes') };
  assert.equal(stateWith({ ...readme, 'index.js': 'export const Shapes = { area: (shape) => shape.width };' }), 'polymorphic');
  assert.equal(stateWith({ ...readme, 'index.js': 'export default { area: (shape) => shape.width };' }), 'polymorphic');
});

test('a loop that only a placeholder keeps going is not hot', () => {
  const library = `const messages = { '-1': 'empty' };
exports._drain = (stream) => { for (let i = 0; ; i++) { if (i === 0) continue; if (stream.left === 0 || i > 2500) return; messages[-1].length; } };`;
  const levelsWith = (left, seed) => {
    const files = { ...PACKAGE, 'index.js': library, 'README.md': fenced('js', `require('shapes')._drain({ left: ${left} })`) };
    return jsonOn(files, ['--format', 'json', '--seed', seed, '.']).findings.map(({ level }) => level);
  };
  for (const seed of ['0', '1', '2', '3', '4']) assert.deepEqual(levelsWith('size + 1', seed), [], `seed ${seed}`);
  assert.deepEqual(levelsWith('1', '0'), ['warning']);
});

test('a loop over real data runs to its end, though it tests a placeholder', () => {
  const body = 'if (item.size * limit > 3) large++; item.width;';
  const loops = [
    `while (items.length) { const item = items.pop(); ${body} }`,
    `for (;;) { const item = items.pop(); if (!item) break; ${body} }`,
    `do { const item = items.pop(); ${body} } while (items.length !== 0);`,
  ];
  const readme = fenced('js', "require('shapes')._count(Array.from({ length: 1500 }, (_, size) => ({ size, width: 1 })), base + 1)");
  for (const loop of loops) {
    const { sites } = sitesWith({ 'index.js': `exports._count = (items, limit) => { let large = 0; ${loop} };`, 'README.md': readme });
    assert.equal(sites.find(({ property }) => property === 'width').heat, 1500, loop);
  }
});
