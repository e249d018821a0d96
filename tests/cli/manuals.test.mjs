// Help, rule pages, the man page and completions, which must agree with each other and with the docs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { exec, root, run, scratch } from '../support/shapelint.mjs';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const lacks = (command) => spawnSync(command, ['--version']).error !== undefined;
const options = run(['--help']).stdout.match(/(?<=^ {2}(?:-\w,| {3}) --)[a-z-]+/gm);

test('--version is the package version', () => {
  assert.equal(run(['--version']).stdout, `shapelint ${JSON.parse(read('package.json')).version}\n`);
});

test("a command's help has its own options", () => {
  const { status, stdout } = run(['sites', '--help']);
  assert.equal(status, 0);
  assert.match(stdout, /--target/);
  assert.doesNotMatch(stdout, /--baseline/);
});

test('each option is in the man page and the docs', () => {
  const [page, docs] = [run(['man']).stdout.replaceAll('\\-', '-'), read('docs/cli.md')];
  assert.ok(options.includes('format'));
  for (const option of options) {
    assert.ok(page.includes(`--${option}`), option);
    assert.ok(docs.includes(`\`--${option}`), option);
  }
});

test('groff finds no fault in the man page', { skip: lacks('groff') }, () => {
  const { stdout, stderr } = exec('groff', ['-man', '-ww', '-Tascii', '-P-cbou'], { input: run(['man']).stdout });
  assert.equal(stderr, '');
  assert.match(stdout, /-f, --format FORMAT/);
});

test('each listed rule prints its page', () => {
  const rules = run(['rule']).stdout.match(/^[a-z-]+/gm);
  assert.deepEqual(rules.map((rule) => `${rule}.md`).sort(), fs.readdirSync(path.join(root, 'docs/rules')).sort());
  for (const rule of rules) assert.equal(run(['rule', rule]).stdout, read(`docs/rules/${rule}.md`));
});

const completions = {
  'shapelint --fo': ['--format'],
  'shapelint --format git': ['github', 'gitlab'],
  'shapelint si': ['sites'],
  'shapelint sites --s': ['--samples', '--seed', '--stats', '--stdin-filename'],
  'shapelint rule la': ['late-field'],
  'shapelint --rule la': ['late-field='],
  'shapelint -o pa': ['page.js'],
  'shapelint --quiet pa': ['page.js'],
};

function assertCompletions(shell, complete) {
  const cwd = scratch({ 'page.js': '', script: run(['completions', shell]).stdout });
  for (const [line, expected] of Object.entries(completions)) {
    const { stdout, stderr } = exec(shell, complete(line), { cwd, env: { HOME: cwd } });
    assert.equal(stderr, '');
    assert.deepEqual(stdout.match(/^[^\t\n]+/gm)?.sort(), expected, line);
  }
}

test('bash completes', () => {
  assertCompletions('bash', (line) => [
    '-c',
    `source ./script; COMP_WORDS=(${line}); COMP_CWORD=${line.split(' ').length - 1}; _shapelint; printf '%s\\n' "\${COMPREPLY[@]}"`,
  ]);
});

test('fish completes', { skip: lacks('fish') }, () => {
  assertCompletions('fish', (line) => ['--no-config', '-c', `source ./script; complete -C '${line}'`]);
});

test('zsh accepts its script', { skip: lacks('zsh') }, () => {
  const input = run(['completions', 'zsh']).stdout;
  assert.deepEqual(exec('zsh', ['-n'], { input }), { status: 0, stdout: '', stderr: '' });
  for (const option of options) assert.ok(input.includes(`--${option}`), option);
});
