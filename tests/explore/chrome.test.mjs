// What `--target chrome` changes besides the maps that the probes check.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

function keysRead(files, args) {
  const { sites, maps } = jsonOn(files, ['sites', '--format', 'json', ...args, 'main.js']);
  const site = sites.find(({ property }) => property === 'probe');
  return site.maps.flatMap((id) => maps.find((map) => map.id === id).properties.map((property) => property.name ?? property));
}

test('the `browser` condition holds in place of `node`, in dependencies too', () => {
  const files = {
    'main.js': "require('outer').probe;\n",
    'node_modules/outer/index.js': "module.exports = require('inner');\n",
    'node_modules/inner/package.json': '{ "exports": { "node": "./node.js", "browser": "./browser.js" } }',
    'node_modules/inner/node.js': 'module.exports = { forNode: 1 };\n',
    'node_modules/inner/browser.js': 'module.exports = { forBrowser: 1 };\n',
  };
  const configured = { ...files, 'shapelint.json': '{ "target": "chrome" }' };
  assert.deepEqual(keysRead(files, []), ['forNode']);
  assert.deepEqual(keysRead(files, ['--target', 'chrome']), ['forBrowser']);
  assert.deepEqual(keysRead(configured, []), ['forBrowser']);
  assert.deepEqual(keysRead(configured, ['--target', 'node22']), ['forNode']);
});

test('a program that asks where it runs finds a browser', () => {
  const files = { 'main.js': "(process.versions.node ? { forNode: 1 } : window === globalThis ? { forBrowser: 1 } : {}).probe;\n" };
  assert.deepEqual(keysRead(files, []), ['forNode']);
  assert.deepEqual(keysRead(files, ['--target', 'chrome']), ['forBrowser']);
});
