// A partial answer says so.
import assert from 'node:assert/strict';
import test from 'node:test';
import { runOn } from '../support/shapelint.mjs';
import { report } from './support.mjs';

const said = (files, ...args) => runOn(files, args).stdout.replaceAll('\n', ' ').trim();

test('a complete answer says nothing more', () => {
  const files = {
    'a.js': "import 'node:fs'; import 'path'; import './a.css'; import './b.svg?url'; import 'virtual:x'; import './types';\n({ x: 1 }).x;",
    'types.d.ts': '',
    'a.test.js': "import 'vitest';",
  };
  assert.equal(said(files), 'No warnings in 2 files. Modelled node24.');
  const { accesses, unknownAccesses, unresolvedImports, spentBudgets } = report(files).summary;
  assert.deepEqual([accesses, unknownAccesses, unresolvedImports, spentBudgets], [1, 0, [], []]);
});

test('imports that lead nowhere are named, and installing is advised only if it helps', () => {
  const files = {
    'package.json': '{"dependencies": {"pino": "1"}}',
    'a.js': "import { a } from './gone.js';\nimport { b } from 'pino';\na.x; b.x; b.y; ({ x: 1 }).x;",
  };
  const sentence = /75% of 4 accesses unknown\. The answer is partial: 2 imports did not resolve \(`pino` and `.\/gone.js`\); installing dependencies will help\./;
  assert.match(said(files), sentence);
  assert.match(said(files, '--format', 'markdown'), sentence);
  assert.match(said(files, '--format', 'sarif'), /2 imports did not resolve/);
  assert.deepEqual(report(files).summary.unresolvedImports, [
    { file: 'a.js', specifier: './gone.js', needsInstall: false },
    { file: 'a.js', specifier: 'pino', needsInstall: true },
  ]);
  assert.match(said({ ...files, 'node_modules/pino/index.js': 'export const b = {};' }), /1 import did not resolve \(`.\/gone.js`\)\.$/);
});

test("installing is not advised for an installed package's own tools", () => {
  const files = { 'node_modules/p/package.json': '{"devDependencies": {"tool": "1"}}', 'node_modules/p/a.js': "require('tool');" };
  assert.deepEqual(report(files, ['node_modules/p']).summary.unresolvedImports.map(({ needsInstall }) => needsInstall), [false]);
});

test('a budget that leaves code out is named', () => {
  const files = { 'a.js': "require('big').x;", 'node_modules/big/index.js': `exports.x = 1;${' '.repeat(1 << 20)}` };
  assert.deepEqual(report(files).summary.spentBudgets, ['installed code']);
  assert.match(said(files), /a budget cut the analysis short \(installed code\)/);
});

test('a loop that is cut counts where its later rounds may do something new', () => {
  const budgets = (code) => report({ 'a.js': `const p = { x: 0 };\nfunction step(i) { p.x = 1; ${code} }\nfor (let i = 0; i < 1e8; i++) step(i);` }).summary.spentBudgets;
  assert.deepEqual(budgets('if (i > 9e7) p.far = true;'), ['rounds of a start-up loop']);
  assert.deepEqual(budgets("if (i < 0) throw new Error('negative');"), []);
});
