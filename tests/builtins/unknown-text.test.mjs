// Strings that the analysis cannot see must still lead the program down its real paths.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

// A getter gathers the shapes, since a site lists only those that the verdict expects in a real run.
const GATHERER = `
  const gathered = new Set();
  Object.defineProperty(Object.prototype, '$seen', { get() { gathered.add(Object.keys(this).join()); } });`;

const CLIENT = `
  const outside = require('outside');
  if (exports.run) Array.from({ length: 40 }, (_, i) => exports.run(String(outside['text' + i])));
  ({ [[...gathered].sort().join(';')]: 0 }).$all;`;

/** The property lists of the objects that reach the access `.$seen`, when `run` gets many unknown strings. */
function seen(source) {
  const { sites, maps } = jsonOn({ 'program.cjs': GATHERER + source + CLIENT }, ['sites', '--format', 'json', '.']);
  const site = sites.find((each) => each.property === '$all');
  return maps.find((map) => map.id === site.maps[0]).properties[0].split(';');
}

test('a match has groups that fit the pattern, and may fail', () => {
  const source = `exports.run = (line) => {
    const found = /^(get|put) (\\d+)$/.exec(line);
    return (found ? { [found[1]]: 0, [typeof found[2]]: 0 } : { none: 0 }).$seen;
  };`;
  assert.deepEqual(seen(source), ['get,string', 'none', 'put,string']);
});

test('`test` and `exec` agree on one string', () => {
  const source = `exports.run = (line) => (/a+/.test(line) === Boolean(/a+/.exec(line)) ? { same: 0 } : {}).$seen;`;
  assert.deepEqual(seen(source), ['same']);
});

test('a pattern that matches anything does not fail', () => {
  assert.deepEqual(seen(`exports.run = (line) => (/^\\s*/.exec(line) ? { found: 0 } : {}).$seen;`), ['found']);
});

test('a loop on a global pattern ends by itself', () => {
  const source = `exports.run = (text) => {
    const word = /\\w+|(?=;)/g;
    while (word.exec(text));
    return { ['at' + word.lastIndex]: 0 }.$seen;
  };`;
  assert.deepEqual(seen(source), ['at0']);
});

test('`replace` calls back with matches that the pattern could give', () => {
  const source = `exports.run = (text) => String(text).replace(/\\{(?<side>left|right)\\}/g,
    (whole, side, index, all, groups) => ({ [side]: 0, [whole.length - groups.side.length]: 0 }).$seen);`;
  assert.deepEqual(seen(source), ['2,left', '2,right']);
});

test('`split` gives a few strings', () => {
  const source = `exports.run = (text) => {
    const parts = String(text).split(',');
    return { [typeof parts[0] + parts.length]: 0 }.$seen;
  };`;
  assert.deepEqual(seen(source), ['string1', 'string2', 'string3']);
});

test('a character code keeps to its range', () => {
  const source = `exports.run = (text) => (String(text).charCodeAt(0) > 0xffff ? {} : { unit: 0 }).$seen;`;
  assert.deepEqual(seen(source), ['unit']);
});

test('huge strings and runaway patterns turn unknown, and the program goes on', () => {
  const source = `
    'ab'.repeat(1e8).padEnd(1e8).split('');
    /^(a+)+b/.test('a'.repeat(60));
    'a'.repeat(6e4).replace(/a/, "$'$'$'");
    let shared = [];
    for (let i = 0; i < 60; i++) shared = [shared, shared];
    JSON.stringify(shared);
    ({ finished: true }).$seen;`;
  assert.deepEqual(seen(source), ['finished']);
});
