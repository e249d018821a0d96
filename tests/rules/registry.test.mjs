// What repeats the list of rules or the table of prices agrees with the program.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import plugin from '../../npm/eslint-plugin.js';
import { root, runOn } from '../support/shapelint.mjs';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const { rules } = JSON.parse(runOn({ 'empty.mjs': '' }, ['--format', 'sarif', '.']).stdout).runs[0].tool.driver;
const ids = rules.map(({ id }) => id).sort();

test('the schema lists every rule', () => {
  assert.deepEqual(Object.keys(JSON.parse(read('shapelint.schema.json')).definitions.rules.properties).sort(), ids);
});

test('the ESLint plugin has every rule, at its level', () => {
  assert.deepEqual(Object.keys(plugin.rules).sort(), ids);
  const levels = rules.map(({ id, defaultConfiguration }) => [`shapelint/${id}`, defaultConfiguration.level === 'error' ? 'error' : 'warn']);
  assert.deepEqual(plugin.configs.recommended.rules, Object.fromEntries(levels));
});

test('docs/findings.md links to every rule', () => {
  const page = read('docs/findings.md');
  assert.deepEqual(ids.filter((id) => !page.includes(`(rules/${id}.md)`)), []);
});

test('the table of costs in docs/v8-model.md has the figures of prices.def, in order', () => {
  const figures = (text, pattern) => [...text.matchAll(pattern)].map((match) => Number(match[1]));
  const section = read('docs/v8-model.md').split(/^## /m).find((part) => part.startsWith('Costs\n'));
  const prices = figures(read('analyzer/cost/prices.def'), /^PRICE\(\w+, ([\d.]+)/gm);
  assert.notDeepEqual(prices, []);
  assert.deepEqual(figures(section, /([\d.]+)x [/|]/g), prices);
});
