import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { node, nodeEnv } from '../support/node.mjs';
import { program, scratch } from '../support/shapelint.mjs';
import { oddFolder, split, verdicts, verify } from './support.mjs';

const confirmed = (...keys) => Object.fromEntries(keys.map((key) => [key, 'confirmed']));

test('it follows `npm test` into the test runner, even if the script sets NODE_OPTIONS', () => {
  const files = {
    'package.json': JSON.stringify({ scripts: { test: 'NODE_OPTIONS=--no-warnings node --test' } }),
    'src/a.js': split('tested'),
    'a.test.js': "require('node:test')('loads', () => { require('./src/a.js'); });",
  };
  const { status, stdout } = verify(files, ['--format', 'json', 'src', '--', 'npm', 'test']);
  assert.deepEqual([status, verdicts(stdout)], [1, confirmed('tested')]);
});

test('it follows a fork with its channel, a worker, and a synchronous call by full path', () => {
  const files = {
    'src/fork.js': split('forked', 'process.send(process.execArgv);'),
    'src/worker.js': split('worker'),
    'src/sync.js': split('sync', 'console.log(process.argv[2], process.env.KEPT); process.exitCode = 7;'),
    'main.js': `const { fork, spawnSync } = require('node:child_process');
const { status, stdout } = spawnSync(process.execPath, ['src/sync.js', '--flag']);
console.log(status, String(stdout).trim(), process.noDeprecation);
new (require('node:worker_threads').Worker)('./src/worker.js', { execArgv: process.execArgv });
fork('src/fork.js', { env: {} }).on('message', (flags) => console.log(flags));`,
  };
  const { stdout, stderr } = verify(files, ['--format', 'json', 'src', '--', 'node', 'main.js'], { KEPT: 'kept', NODE_OPTIONS: '--no-deprecation' });
  assert.equal(stderr, '7 --flag kept true\n[]\n');
  assert.deepEqual(verdicts(stdout), confirmed('forked', 'worker', 'sync'));
});

test('a failing command is reported, with the verdicts as far as it got', () => {
  const files = { 'a.js': split('early', 'process.exit(3);') };
  const { status, stdout, stderr } = verify(files, ['--format', 'json', '--exit-zero', '--', 'node', 'a.js']);
  assert.deepEqual([status, verdicts(stdout), JSON.parse(stdout).command.exitStatus], [2, confirmed('early'), 3]);
  assert.match(stderr, /the command failed with exit status 3/);
});

test('a command that is absent, or runs no Node, is an error', () => {
  for (const [args, error] of [
    [['.'], /needs a command after `--`/],
    [['--', './absent'], /cannot run `.\/absent`: no such file/],
    [['--watch', '--', 'true'], /`--watch` would run the command/],
    [['--', 'true'], /started no Node process/],
    [['--', 'sh', '-c', 'kill -KILL $$'], /the command failed: signal 9/],
    [['gone', '--', 'sh', '-c', 'echo ran'], /^shapelint: error: gone: no such file[^\n]*\n$/],
  ]) {
    const { status, stdout, stderr } = verify({ 'a.js': split('key') }, args);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, error);
  }
});

for (const [signal, expected] of [['SIGINT', 1], ['SIGTERM', 2]]) {
  test(`${signal} ends a server${expected === 1 ? ' and gives the verdicts' : ''}, and leaves nothing behind`, async () => {
    const cwd = scratch({ 'a.js': split('served', "setTimeout(() => {}, 60000); console.log('ready');") });
    const temporary = oddFolder();
    const child = spawn(program, ['verify', '--format', 'json', '--', node, 'a.js'], { cwd, env: { ...nodeEnv, TMPDIR: temporary } });
    const output = text(child.stdout);
    await once(child.stderr, 'data');
    child.kill(signal);
    assert.deepEqual(await once(child, 'close'), [expected, null]);
    assert.deepEqual(expected === 1 ? verdicts(await output) : await output, expected === 1 ? confirmed('served') : '');
    assert.deepEqual(fs.readdirSync(temporary), []);
  });
}

test('a missed access gets its cause from the real maps', () => {
  const source = `const all = [];
for (const bits of JSON.parse(require('node:child_process').execSync('echo [0,1,2,3,4,5,6,7]'))) {
  const o = { id: bits };
  if (bits & 1) o.a = 1;
  if (bits & 2) o.b = 1;
  if (bits & 4) o.c = 1;
  all.push(o);
}
for (const o of eval('all')) o.id;`;
  const { missed } = JSON.parse(verify({ 'a.js': source }, ['--format', 'json', '--', 'node', 'a.js']).stdout);
  assert.deepEqual(missed.map(({ line, cause }) => [line, cause.rule, cause.line]), [[9, 'conditional-field', 4]]);
});
