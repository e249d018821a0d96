// A package's entry that only passes on the named code is read with it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

const PACKAGE = {
  'package.json': '{ "name": "shapes", "main": "index.js" }',
  'index.js': "const { register } = require('./lib/registry');\nregister({ width: 1 });\nregister({ id: 0, width: 2 });\nexports.register = register;",
  'lib/registry.js': 'exports.register = (shape) => shape.width;',
};
const sitesOf = (files, path = 'lib') => jsonOn({ ...PACKAGE, ...files }, ['sites', '--format', 'json', path]);
const stateOf = (files, path) => sitesOf(files, path).sites.find((site) => site.property === 'width').state;

test('a folder gets the answers that the whole package gives it', () => {
  const inLibrary = sitesOf({}, '.').sites.filter((site) => site.file.startsWith('lib/'));
  assert.deepEqual(sitesOf({}).sites.map((site) => [site.file, site.line, site.state]), inLibrary.map((site) => [site.file, site.line, site.state]));
  assert.equal(stateOf({}), 'polymorphic');
});

test('its README is a client too', () => {
  const files = { 'index.js': "module.exports = require('./lib/registry');" };
  assert.equal(stateOf(files), 'unknown');
  const example = "```js\nconst { register } = require('shapes');\nregister({ width: 1 });\nregister({ id: 0, width: 2 });\n```\n";
  assert.equal(stateOf({ ...files, 'README.md': example }), 'polymorphic');
});

test('it may read JSON', () => {
  assert.equal(stateOf({ 'index.js': `if (require('./package.json').name !== 'shapes') throw new Error();\n${PACKAGE['index.js']}` }), 'polymorphic');
});

test('an entry that draws in other code is not read', () => {
  assert.equal(stateOf({ 'index.js': `require('./extras');\n${PACKAGE['index.js']}`, 'extras.js': '' }), 'unknown');
});

test('nor is the configuration of that code, or its own', () => {
  const files = { 'dist/shapelint.json': '{', 'dist/extras.js': '' };
  assert.equal(stateOf({ ...files, 'index.js': `require('./dist/extras');\n${PACKAGE['index.js']}` }), 'unknown');
  assert.equal(stateOf({ ...files, 'package.json': '{ "name": "shapes", "main": "dist/extras.js" }' }), 'unknown');
});

test('an entry that is ignored is not read', () => {
  assert.equal(stateOf({ 'shapelint.json': '{ "ignore": ["index.js"] }' }, '.'), 'unknown');
});

test('a client can still load such an entry', () => {
  const files = { 'index.js': `require('./extras');\n${PACKAGE['index.js']}`, 'extras.js': '', 'bench/a.js': "require('../index.js');" };
  assert.equal(stateOf(files), 'polymorphic');
});

test('configured entries replace it', () => {
  assert.equal(stateOf({ 'shapelint.json': '{ "entries": ["lib/registry.js"] }' }), 'unknown');
});

test('nothing is reported in it, not even a syntax error', () => {
  const faulty = 'for (let i = 0; i < 9000; i++) { const box = { id: i, width: i }; delete box.id; register(box); }';
  for (const code of [faulty, 'register({ ... })']) {
    const { findings, skipped } = jsonOn({ ...PACKAGE, 'index.js': `${PACKAGE['index.js']}\n${code}` }, ['--format', 'json', 'lib']);
    assert.deepEqual([findings.filter((finding) => finding.file === 'index.js'), skipped], [[], []]);
  }
});
