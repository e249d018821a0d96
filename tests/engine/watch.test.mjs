// `--watch` reports what a fresh run would, after each change that matters.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { branchFrom, commit } from '../support/git.mjs';
import { program, run, runOn, scratch, writeFiles } from '../support/shapelint.mjs';
import { curedMaker, maker, reader } from './programs.mjs';

const prompt = 'shapelint: watching for changes; Ctrl-C stops\n';

/** Gives a function that waits for the next round, and returns all that it wrote. */
function watch(t, cwd, args) {
  // One pipe for both streams keeps them in order.
  const child = spawn('sh', ['-c', 'exec "$@" 2>&1', 'sh', program, '--watch', ...args], { cwd });
  t.after(() => child.kill());
  let pending = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (pending += text));
  return async () => {
    while (!pending.includes(prompt)) await once(child.stdout, 'data', { signal: AbortSignal.timeout(60_000) });
    const round = pending.slice(0, pending.indexOf(prompt));
    pending = pending.slice(round.length + prompt.length);
    return round;
  };
}

/** As an editor saves, so that no round sees half a file. */
function save(cwd, name, text) {
  fs.renameSync(path.join(scratch({ draft: text }), 'draft'), path.join(cwd, name));
}

test('each kind of change gives a fresh report', async (t) => {
  const outside = scratch({ 'one.js': maker, 'two.js': curedMaker });
  const cwd = scratch({ 'src/main.js': reader('../make') });
  const args = ['--format', 'json', 'src'];
  const next = watch(t, cwd, args);
  const link = (name) => {
    fs.symlinkSync(path.join(outside, name), path.join(cwd, 'link'));
    fs.renameSync(path.join(cwd, 'link'), path.join(cwd, 'make.js'));
  };
  const steps = {
    'at first': () => {},
    'an import target appears outside the paths': () => save(cwd, 'make.js', curedMaker),
    'it is edited': () => save(cwd, 'make.js', maker),
    'it becomes a link': () => link('two.js'),
    'the link leads elsewhere': () => link('one.js'),
    'a test appears': () => save(cwd, 'test.js', "require('./src/main.js');"),
    'a Node version is stated': () => save(cwd, '.nvmrc', '20'),
    'it changes': () => save(cwd, '.nvmrc', '22'),
    'a file is added': () => save(cwd, 'src/bad.js', 'let ('),
    'a configuration appears, with a mistake': () => save(cwd, 'shapelint.json', '{"rulez": {}}'),
    'the mistake is put right': () => save(cwd, 'shapelint.json', '{"ignore": ["src/bad.js"]}'),
    'the only file goes': () => fs.rmSync(path.join(cwd, 'src/main.js')),
    'a program that reads a fixture comes': () => save(cwd, 'src/read.js', `${maker}
      import fs from 'node:fs';
      const file = new URL('step.txt', import.meta.url);
      const step = fs.existsSync(file) ? Number(fs.readFileSync(file, 'utf8')) : 0;
      for (let i = 0; i < 2000; i++) make(i * step).id;`),
    'the fixture appears': () => save(cwd, 'src/step.txt', '1'),
    'the fixture changes': () => save(cwd, 'src/step.txt', '2'),
    'another comes': () => save(cwd, 'src/other.js', `${maker}for (let i = 0; i < 2000; i++) make(i).id;`),
  };
  for (const [name, step] of Object.entries(steps)) {
    step();
    const round = await next();
    const { stdout, stderr } = run(args, { cwd });
    assert.equal(round, stderr + stdout, name);
  }
});

test('its own output, and files that do not matter, start no round', async (t) => {
  const cwd = scratch({ 'main.js': reader(), 'make.js': maker });
  const next = watch(t, cwd, ['--format', 'json', '-o', 'report.json', '--cache', 'cache', '--stats']);
  const findings = () => JSON.parse(fs.readFileSync(path.join(cwd, 'report.json'), 'utf8')).findings.length;
  await next();
  assert.equal(findings(), 1);
  writeFiles(cwd, { 'notes.txt': 'unrelated' });
  save(cwd, 'make.js', maker);
  await sleep(500);
  save(cwd, 'make.js', curedMaker);
  assert.match(await next(), /of which 0 from the cache/);
  assert.equal(findings(), 0);
});

test('a changed baseline starts a round', async (t) => {
  const cwd = scratch({ 'main.js': reader(), 'make.js': curedMaker });
  run(['--write-baseline', 'baseline.json'], { cwd });
  writeFiles(cwd, { 'make.js': maker });
  const next = watch(t, cwd, ['--baseline', 'baseline.json']);
  assert.match(await next(), /conditional-field/);
  run(['--write-baseline', 'baseline.json'], { cwd });
  assert.doesNotMatch(await next(), /conditional-field/);
});

test('what cannot be repeated is refused', () => {
  for (const args of [['-'], ['--write-baseline', 'b.json'], ['--baseline', 'missing.json']]) {
    const { status, stderr } = runOn({ 'a.js': '' }, ['--watch', ...args], { input: '' });
    assert.equal(status, 2);
    assert.match(stderr, /`--watch`|missing\.json/);
  }
});

test('a commit gives a fresh report under --since', async (t) => {
  const cwd = branchFrom({ 'make.js': maker });
  writeFiles(cwd, { 'main.js': `${maker}for (let i = 0; i < 2000; i++) make(i).id;` });
  const next = watch(t, cwd, ['--since', 'HEAD']);
  assert.match(await next(), /^warning/);
  commit(cwd, {});
  assert.match(await next(), /^No new warnings/);
});
