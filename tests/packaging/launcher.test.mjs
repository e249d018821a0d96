import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { exec, root, scratch } from '../support/shapelint.mjs';
import { manifest, standIn, succeed } from './support.mjs';

const launcher = path.join(root, 'npm/launcher.js');
const platform = `${process.platform}-${process.arch}`;
const using = (body) => ({ ...process.env, SHAPELINT_BINARY: standIn(body) });

test('passes on arguments, input, output and the exit status', () => {
  const env = using('printf "[%s]" "$@"; cat; echo oops >&2; exit 2');
  const result = exec(launcher, ['a b', '$HOME', ''], { env, input: 'text' });
  assert.deepEqual(result, { status: 2, stdout: '[a b][$HOME][]text', stderr: 'oops\n' });
});

test('dies of the signal that killed the program', () => {
  for (const name of ['TERM', 'KILL', 'INT']) {
    assert.equal(spawnSync(launcher, { env: using(`kill -${name} $$`) }).signal, `SIG${name}`);
  }
});

test('a broken pipe does not become success', () => {
  const { status, signal } = spawnSync(launcher, { env: using('kill -PIPE $$') });
  assert.ok(status === 141 || signal === 'SIGPIPE');
});

test('forwards a signal to the program', async () => {
  const child = spawn(launcher, { env: using('trap "exit 7" TERM; echo ready; while :; do sleep 0.05; done') });
  await once(child.stdout, 'data');
  child.kill('SIGTERM');
  assert.deepEqual(await once(child, 'exit'), [7, null]);
});

test('names a program that cannot run', () => {
  const { status, stderr } = exec(launcher, [], { env: { SHAPELINT_BINARY: '/no/such/program' } });
  assert.equal(status, 2);
  assert.match(stderr, /^shapelint: cannot run \/no\/such\/program/);
});

test('says how to get a program that was not built, or was built for another platform', () => {
  const copy = scratch({ 'package.json': JSON.stringify(manifest) });
  for (const name of ['npm/launcher.js', 'npm/binary.js']) fs.cpSync(path.join(root, name), path.join(copy, name));
  const launch = () => exec(path.join(copy, 'npm/launcher.js'), [], { env: { SHAPELINT_BINARY: '' } });
  const unbuilt = launch();
  assert.equal(unbuilt.status, 2);
  assert.match(unbuilt.stderr, /was not built.*npm ci --ignore-scripts=false.*pnpm install --ignore-scripts=false/s);

  fs.mkdirSync(path.join(copy, 'npm/native/aix-ppc64'), { recursive: true });
  assert.ok(launch().stderr.includes(`built for aix-ppc64, and holds no program for ${platform}`));
});

test("a release's launcher names its missing platform package, and uses it once installed", () => {
  const cwd = scratch({ 'package.json': '{}' });
  const pack = (kind, folder) => succeed(process.execPath, ['scripts/lib/pack.mjs', kind, folder, cwd, platform]);
  const install = (...args) => succeed('npm', ['install', '--offline', '--no-audit', ...args], { cwd });
  const launch = () => exec(path.join(cwd, 'node_modules/.bin/shapelint'), [], { cwd });

  pack('main', scratch());
  install('--omit=optional', `./shapelint-${manifest.version}.tgz`);
  const missing = launch();
  assert.equal(missing.status, 2);
  assert.ok(missing.stderr.includes(`npm install --save-optional --save-exact @shapelint/${platform}@${manifest.version}`));

  const native = scratch();
  fs.cpSync(standIn('echo native'), path.join(native, 'bin/shapelint'));
  pack('platform', native);
  install('--save-optional', `./shapelint-${platform}-${manifest.version}.tgz`);
  assert.equal(launch().stdout, 'native\n');
});
