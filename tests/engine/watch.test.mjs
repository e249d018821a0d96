// `--watch` reports what a fresh run would, after each change that matters.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { PADDING } from '../lsp/projects.mjs';
import { AT_ITS_BAR, OVER_ITS_BAR } from '../support/doubts.mjs';
import { branchFrom, commit } from '../support/git.mjs';
import { program, run, runOn, scratch, writeFiles } from '../support/shapelint.mjs';
import { busy, curedMaker, maker, reader } from './programs.mjs';

const prompt = 'shapelint: watching for changes; Ctrl-C stops\n';

/** Gives a function that waits for the child to write `end`, and returns all that came before. */
function follow(t, child) {
  t.after(() => child.kill());
  let pending = '';
  child.stdout.setEncoding('utf8').on('data', (text) => (pending += text.replaceAll('\r', '')));
  return async (end = prompt) => {
    while (!pending.includes(end)) await once(child.stdout, 'data', { signal: AbortSignal.timeout(60_000) });
    const round = pending.slice(0, pending.indexOf(end));
    pending = pending.slice(round.length + end.length);
    return round;
  };
}

// One pipe for both streams keeps them in order.
const watch = (t, cwd, args) => follow(t, spawn('sh', ['-c', 'exec "$@" 2>&1', 'sh', program, '--watch', ...args], { cwd }));

function watchOnTerminal(t, cwd) {
  const env = { ...process.env, SHAPELINT: program, SHELL: '/bin/sh', NO_COLOR: '1' };
  return follow(t, spawn('script', ['-qefc', 'exec "$SHAPELINT" --watch --jobs 1', '/dev/null'], { cwd, env }));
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

test('after a comment, only the rules run again', async (t) => {
  const cwd = scratch({ 'a.js': OVER_ITS_BAR + busy });
  const next = watch(t, cwd, ['--stats']);
  assert.match(await next(), /and 0 only judged again/);
  save(cwd, 'a.js', OVER_ITS_BAR.replace('\n', '\n  // Ranks rows.\n') + busy);
  const round = await next();
  assert.match(round, /and 1 only judged again/);
  assert.ok(round.includes(run([], { cwd }).stdout));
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

const DRAFT = 'shapelint: this is a draft, which further samples may change\n';
const onLinux = { skip: process.platform !== 'linux' };

test('a program that reads the reports gets only those with further samples', async (t) => {
  const cwd = scratch({ 'a.js': OVER_ITS_BAR, ...PADDING });
  assert.equal(await watch(t, cwd, [])(), run([], { cwd }).stdout);
});

test('a terminal gets a draft of a large project first, which keeps the last levels', onLinux, async (t) => {
  const cwd = scratch({ 'a.js': OVER_ITS_BAR, ...PADDING });
  const next = watchOnTerminal(t, cwd);
  assert.match(await next(DRAFT), /No warnings/);
  assert.match(await next(), /Found 1 warning/);
  save(cwd, 'a.js', `// Ranks rows.\n${OVER_ITS_BAR}`);
  assert.match(await next(DRAFT), /a\.js:5:[^]*Found 1 warning/);
  assert.match(await next(), /a\.js:5:[^]*Found 1 warning/);
});

test('an edit ends the further samples of the last one', onLinux, async (t) => {
  // Its samples take seconds, where an edit is seen in a tenth of one.
  const slow = `${AT_ITS_BAR}\nlet sum = 0;\nfor (let i = 0; i < 10; i++) sum += i;\n`;
  const copies = Object.fromEntries(Array.from({ length: 60 }, (_, i) => [`copies/${i}.js`, slow]));
  const cwd = scratch({ 'a.js': '', ...copies, ...PADDING });
  const next = watchOnTerminal(t, cwd);
  await next(DRAFT);
  save(cwd, 'a.js', OVER_ITS_BAR);
  assert.doesNotMatch(await next(DRAFT), /watching for changes/);
});

test('a file that is saved again and again does not put the report off for ever', async (t) => {
  const cwd = scratch({ 'a.js': `${AT_ITS_BAR}\n${AT_ITS_BAR.replace('rank', 'order')}`, 'other.js': '' });
  const saving = setInterval(() => save(cwd, 'other.js', ''), 5);
  t.after(() => clearInterval(saving));
  assert.match(await watch(t, cwd, ['--jobs', '1'])(), /Modelled/);
});
