// `measure` with `--fix` or `--diff`. The benchmark reads which fixes it has, and works ten times as long without the
// one that is to pay, so that no result hangs on the machine's noise.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { exec, program, run, scratch } from '../support/shapelint.mjs';
import { hotLoop, read } from './support.mjs';

const late = (name) => `function ${name}(id) { this.id = id; }\n${name}.prototype.fail = function () { this.error = 'e'; return this; };\n${hotLoop(`i % 2 ? new ${name}(i) : new ${name}(i).fail()`, 'o.id')}`;
const project = {
  'lib/pays.mjs': late('Pays'),
  'lib/breaks.mjs': late('Breaks'),
  'lib/slows.mjs': late('Slows'),
  'work.mjs': "import './lib/pays.mjs';\nimport './lib/breaks.mjs';\nimport './lib/slows.mjs';\n",
  // Only the measurement, in the project itself, needs Node.
  'bench.sh': `[ -f .git/mark ] && exec "$1" work.mjs
rounds=60000
grep -q undefined node_modules/own/pays.mjs && rounds=4000
grep -q undefined lib/slows.mjs && exit 1
while [ $rounds -gt 0 ]; do rounds=$((rounds - 1)); done\n`,
  '.git/mark': '',
  'node_modules/other/index.js': '',
};

function start() {
  const cwd = scratch(project);
  fs.symlinkSync('../lib', path.join(cwd, 'node_modules/own'));
  return { cwd, env: { TMPDIR: scratch() } };
}

const command = (...args) => ['measure', 'lib', '--once', '--unsafe-fixes', '--pairs', '4', ...args, '--', 'sh', 'bench.sh', process.execPath];
const changed = (cwd) => Object.keys(project).filter((name) => read(cwd, name) !== project[name]);
const onPosix = { skip: process.platform === 'win32' };

test('only the fix that passes the tests and pays is in the patch', onPosix, () => {
  const options = start();
  const { status, stdout, stderr } = run(command('--diff', '--test', 'test -f node_modules/other/index.js && ! grep -q undefined lib/breaks.mjs'), options);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /^ +-\d+% +-\d+% to -\d+% +kept +lib\/pays.mjs:2/m);
  assert.match(stdout, /fails the tests +lib\/breaks.mjs/);
  assert.match(stdout, /benchmark fails +lib\/slows.mjs/);
  assert.match(stderr, /trying fix 3 of 3/);
  assert.deepEqual(changed(options.cwd), []);
  assert.deepEqual(fs.readdirSync(options.env.TMPDIR), []);
  fs.rmSync(path.join(options.cwd, '.git'), { recursive: true });
  assert.equal(exec('git', ['apply'], { cwd: options.cwd, input: stdout }).status, 0);
  assert.deepEqual(['pays', 'breaks', 'slows'].filter((name) => read(options.cwd, `lib/${name}.mjs`).includes('undefined')), ['pays']);
});

test('--fix applies it, and the commands run without the logging', onPosix, () => {
  const options = start();
  assert.equal(run(command('--fix', '--only', 'lib/pays.mjs:2', '--test', `'${process.execPath}' work.mjs`), options).status, 0);
  assert.deepEqual(changed(options.cwd), ['lib/pays.mjs']);
});

test('commands that fail or hang with no fix are errors', onPosix, () => {
  const options = start();
  const failing = run(command('--fix', '--test', 'echo 3 broken; false'), options);
  assert.equal(failing.status, 2);
  assert.match(failing.stderr, /test command fails on a copy[^]*3 broken/);
  const hanging = run(command('--fix', '--build', 'sleep 100', '--time-limit', '1'), options);
  assert.equal(hanging.status, 2);
  assert.match(hanging.stderr, /the time was up/);
  assert.match(run(['measure', '--test', 'true', '--', 'true'], options).stderr, /need `--fix` or `--diff`/);
  assert.deepEqual(changed(options.cwd), []);
});

test('an interrupt changes nothing, and leaves no copy', onPosix, async () => {
  const { cwd, env } = start();
  const child = spawn(program, command('--fix', '--test', '! grep -q undefined lib/*.mjs || sleep 100'), { cwd, env: { ...process.env, ...env } });
  child.stderr.on('data', (text) => String(text).includes('trying fix 1') && child.kill('SIGINT'));
  const [status] = await once(child, 'close');
  assert.equal(status, 2);
  assert.deepEqual(changed(cwd), []);
  assert.deepEqual(fs.readdirSync(env.TMPDIR), []);
});
