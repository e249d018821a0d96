import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { ESLint } from 'eslint';
import plugin from '../../npm/eslint-plugin.js';
import { exec, program, root, run, writeFiles } from '../support/shapelint.mjs';
import { CLEAN, FAULTY, faultyProject, standIn } from './support.mjs';

// Counts its runs in a file beside itself.
const counting = standIn(`echo >> "$0.runs"; exec "${program}" "$@"`);
const runs = () => fs.readFileSync(`${counting}.runs`, 'utf8').length;
process.env.SHAPELINT_BINARY = counting;
test.beforeEach(() => fs.writeFileSync(`${counting}.runs`, ''));

const eslint = (cwd, shapelint = {}) =>
  new ESLint({ cwd, overrideConfigFile: true, overrideConfig: [plugin.configs.recommended, { settings: { shapelint } }] });

const place = (file, rule, at) => `${file}:${at.line}:${at.column}-${at.endLine}:${at.endColumn} ${rule}`;

const shown = (cwd, results) =>
  results.flatMap(({ filePath, messages }) => messages.map((at) => place(path.relative(cwd, filePath), at.ruleId, at))).sort();

function expected(cwd, { notes = false, shift = 0 } = {}) {
  const { findings } = JSON.parse(run(['--format', 'json', '.'], { cwd }).stdout);
  const places = findings
    .filter(({ level }) => notes || level !== 'note')
    .map((at) => place(at.file, `shapelint/${at.rule}`, { ...at, line: at.line + shift, endLine: at.endLine + shift }));
  assert.notDeepEqual(places, []);
  return places.sort();
}

test("ESLint's command line shows the program's warnings, from one analysis", () => {
  const config = `module.exports = [require(${JSON.stringify(path.join(root, 'npm/eslint-plugin.js'))}).configs.recommended];`;
  const cwd = faultyProject({ 'eslint.config.cjs': config, 'src/saved.mjs': `\uFEFF${FAULTY.replaceAll('\n', '\r\n')}` });
  const { stdout, stderr } = exec(path.join(root, 'node_modules/.bin/eslint'), ['--format', 'json', 'src'], { cwd });
  assert.equal(stderr, '');
  assert.deepEqual(shown(cwd, JSON.parse(stdout)), expected(cwd));
  assert.match(stdout, /hottest access: src\/users\.mjs:12:/);
  assert.equal(runs(), 1);
});

test("each of the program's rules is an ESLint rule", () => {
  const sarif = JSON.parse(run(['--format', 'sarif', 'src'], { cwd: faultyProject() }).stdout);
  assert.deepEqual(Object.keys(plugin.rules).sort(), sarif.runs[0].tool.driver.rules.map(({ id }) => id).sort());
});

test('notes are shown on request', async () => {
  const cwd = faultyProject({ 'src/once.mjs': 'const o = { a: 1, b: 2 };\ndelete o.a;\nconsole.log(o.b);\n' });
  assert.notDeepEqual(expected(cwd, { notes: true }), expected(cwd));
  assert.deepEqual(shown(cwd, await eslint(cwd).lintFiles('src')), expected(cwd));
  assert.deepEqual(shown(cwd, await eslint(cwd, { notes: true }).lintFiles('src')), expected(cwd, { notes: true }));
});

test("ESLint's comments suppress findings", async () => {
  const cwd = faultyProject({ 'src/users.mjs': `/* eslint-disable shapelint/conditional-field */\n${FAULTY}` });
  const [result] = await eslint(cwd).lintFiles('src/users.mjs');
  assert.ok(result.suppressedMessages.length > 0);
  assert.ok(result.messages.every(({ ruleId }) => ruleId !== 'shapelint/conditional-field'));
});

test('a later run in the same process sees a change in another file', async () => {
  const [library, client] = FAULTY.split(/(?=const users = )/);
  const cwd = faultyProject({
    'src/users.mjs': library.replaceAll('export ', ''),
    'src/main.mjs': `import { makeUser, total } from './users.mjs';\n${client}`,
  });
  const linter = eslint(cwd, { paths: ['src'] });
  assert.deepEqual(shown(cwd, await linter.lintFiles('src/main.mjs')), []);
  await linter.lintFiles('src/users.mjs');
  assert.equal(runs(), 1);

  writeFiles(cwd, { 'src/main.mjs': CLEAN });
  await linter.lintFiles('src/users.mjs');
  assert.equal(runs(), 2);
});

test("ESLint's cache does not hide a finding that another file's change causes", async () => {
  const [library, client] = FAULTY.split(/(?=const users = )/);
  const main = `import { makeUser, total } from './users.mjs';\n`;
  const cwd = faultyProject({ 'src/users.mjs': library, 'src/main.mjs': `${main}total([makeUser(0)]);\n` });
  const options = { cwd, overrideConfigFile: true, overrideConfig: [plugin.configs.recommended], cache: true };
  const lint = async () => shown(cwd, await new ESLint(options).lintFiles('src'));
  const before = await lint();
  writeFiles(cwd, { 'src/main.mjs': main + client });
  assert.notDeepEqual(before, expected(cwd));
  assert.deepEqual(await lint(), expected(cwd));
});

test('in unsaved text, findings move with their lines and leave edited ones', async () => {
  const cwd = faultyProject();
  const lintText = async (text) => shown(cwd, await eslint(cwd).lintText(text, { filePath: 'src/users.mjs' }));
  assert.deepEqual(await lintText(`// New.\n\n${FAULTY}`), expected(cwd, { shift: 2 }));
  assert.deepEqual(await lintText(`${FAULTY}// New.\n`), expected(cwd));
  assert.deepEqual(await lintText(CLEAN), []);
  assert.equal(runs(), 1);
});

test('text that is not a file draws nothing', async () => {
  const cwd = faultyProject();
  assert.deepEqual(shown(cwd, await eslint(cwd).lintText(FAULTY)), []);
});

test('a failure of the program stops ESLint', async () => {
  await assert.rejects(eslint(faultyProject(), { paths: ['absent'] }).lintFiles('src'), /absent/);
});
