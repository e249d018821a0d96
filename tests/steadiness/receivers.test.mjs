// Whether a method is tried does not hang on its first calls.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

const methods = Array.from({ length: 20 }, (_, i) => `  _read${i}() { return this.size + f(${i}) + f(1) + f(2) + f(3); }`);

// Only some calls of `find` make a `Rare`, and those pass over an error, so none is played again as a recipe.
const library = `const f = Math.abs;
class Rare {
  constructor() { this.size = 1; }
${methods.join('\n')}
}
export function find(name) {
  if (name !== 'rare') return undefined;
  undefined.missing;
  return new Rare();
}
`;

test('methods of an object that is hard to get are all reached', () => {
  for (const seed of ['0', '1', '2']) {
    const { summary } = jsonOn({ 'index.mjs': library }, ['--seed', seed, '--format', 'json', '.']);
    assert.equal(summary.reachedFunctions, summary.functions, `seed ${seed}`);
  }
});

test('a method that is called on its own prototype by a guess changes no prototype', () => {
  const source = (use) => `export const tag = { parse(token) { this.name = token; }, size() { return 1; } };
    export function render(tokens) {
      let n = 0;
      for (const token of tokens) { const own = Object.create(tag); n += own.size(); ${use}.parse(token); }
      return n;
    }
    Object.create(tag).size();`;
  const rulesOf = (use) => jsonOn({ 'a.js': source(use) }, ['--show-notes', '--format', 'json', '.']).findings.map(({ rule }) => rule);
  assert.ok(!rulesOf('own').includes('prototype-mutation'));
  assert.ok(rulesOf('tag').includes('prototype-mutation'));
});

test('a method that names its own prototype does change it', () => {
  const source = `export const tag = {
      size() { return 1; },
      render(tokens) { let n = 0; for (const token of tokens) { n += Object.create(tag).size(); tag.last = token; } return n; },
    };`;
  const { findings } = jsonOn({ 'a.js': source }, ['--show-notes', '--format', 'json', '.']);
  assert.ok(findings.some(({ rule }) => rule === 'prototype-mutation'));
});
