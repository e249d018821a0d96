import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { exec, run, runOn, scratch, writeFiles } from '../support/shapelint.mjs';
import { clean, cold, conditional, twiceConditional } from './programs.mjs';

function recorded(files) {
  const { status, stderr, cwd } = runOn(files, ['--write-baseline', 'baseline.json']);
  assert.equal(status, 0, stderr);
  return cwd;
}

const read = (cwd) => fs.readFileSync(path.join(cwd, 'baseline.json'), 'utf8');
const entries = (cwd) => JSON.parse(read(cwd)).baseline.map(({ file, level }) => `${file} ${level}`);

function newFindings(cwd, files) {
  writeFiles(cwd, files);
  const { status, stdout } = run(['--baseline', 'baseline.json', '--format', 'json'], { cwd });
  const { findings } = JSON.parse(stdout);
  assert.equal(status, findings.some(({ level }) => level !== 'note') ? 1 : 0);
  return findings.map(({ file, line }) => `${file}:${line}`);
}

test('the file is versioned and sorted, and holds notes too', () => {
  const cwd = recorded({ 'b.js': conditional(), 'a.js': cold });
  assert.equal(JSON.parse(read(cwd)).version, 1);
  assert.deepEqual(entries(cwd), ['a.js note', 'b.js warning']);
  assert.match(run(['--baseline', 'baseline.json'], { cwd }).stdout, /^No new warnings in 2 files\.\nHidden: 1 finding already in the baseline/);
});

test('findings survive moved lines, reformatting, and renamed functions, variables and files', () => {
  const cwd = recorded({ 'a.js': conditional() });
  const before = read(cwd);
  const reformatted = `// Moved.\n\n${conditional()}`.replace('user.email', '\n\tuser\n\t\t.email').replaceAll("'", '"').replaceAll('\n', '\r\n');
  assert.deepEqual(newFindings(cwd, { 'a.js': reformatted }), []);
  run(['--write-baseline', 'baseline.json'], { cwd });
  assert.equal(read(cwd), before);
  assert.deepEqual(newFindings(cwd, { 'a.js': conditional('build') }), []);
  assert.deepEqual(newFindings(cwd, { 'a.js': conditional().replaceAll('user', 'person') }), []);
  fs.rmSync(path.join(cwd, 'a.js'));
  assert.deepEqual(newFindings(cwd, { 'lib/b.js': conditional() }), []);
});

test('a copy of an old finding is new', () => {
  assert.deepEqual(newFindings(recorded({ 'b.js': conditional() }), { 'a.js': conditional() }), ['a.js:3']);
});

test('a new finding of the same rule in the same function is reported', () => {
  const deleting = (...names) => `function work(i) {
  let sum = 0;
${names.map((name) => `  const ${name} = { x: 1, ${name}: i }; delete ${name}.x; sum += ${name}.${name};\n`).join('')}  return sum;
}
for (let i = 0; i < 100000; i++) work(i);\n`;
  assert.deepEqual(newFindings(recorded({ 'a.js': deleting('old') }), { 'a.js': deleting('added', 'old') }), ['a.js:3']);
});

test('a store that joins an old finding is reported at its own line', () => {
  assert.deepEqual(newFindings(recorded({ 'a.js': conditional() }), { 'a.js': twiceConditional }), ['a.js:4']);
});

test('mending the first store of a finding does not make the second new', () => {
  assert.deepEqual(newFindings(recorded({ 'a.js': twiceConditional }), { 'a.js': conditional('makeUser', 'phone') }), []);
});

test('a recorded note never fails, even as a warning', () => {
  const cwd = recorded({ 'a.js': cold });
  assert.deepEqual(newFindings(cwd, { 'a.js': `${cold}for (let i = 0; i < 100000; i++) read(make(i % 2));` }), []);
  assert.equal(run([], { cwd }).status, 1);
});

test('it serves from any folder, and a run over a part leaves the rest alone', () => {
  const cwd = recorded({ 'one/a.js': conditional(), 'two/b.js': conditional() });
  const inside = { cwd: path.join(cwd, 'one') };
  assert.equal(run(['--baseline', '../baseline.json', '--prune-baseline'], inside).status, 0);
  writeFiles(cwd, { 'one/a.js': cold });
  run(['--write-baseline', '../baseline.json'], inside);
  assert.deepEqual(entries(cwd), ['one/a.js note', 'two/b.js warning']);
});

test('pruning drops what is mended or deleted, keeps what could not be read, and adds nothing', () => {
  const cwd = recorded(Object.fromEntries(['broken', 'gone', 'kept', 'mended'].map((name) => [`${name}.js`, conditional()])));
  fs.rmSync(path.join(cwd, 'gone.js'));
  writeFiles(cwd, { 'mended.js': clean, 'broken.js': 'let = = ;', 'new.js': conditional('other', 'phone') });
  assert.match(run(['--baseline', 'baseline.json'], { cwd }).stderr, /has 2 stale findings/);
  assert.equal(run(['--baseline', 'baseline.json', '--prune-baseline'], { cwd }).status, 1);
  assert.deepEqual(entries(cwd), ['broken.js warning', 'kept.js warning']);
});

test("git merges two branches' baselines", () => {
  const files = (...names) => Object.fromEntries(names.map((name) => [`${name}.js`, conditional()]));
  const [base, ours, theirs, both] = ['bdf', 'abdf', 'bdef', 'abdef'].map((names) => read(recorded(files(...names))));
  assert.equal(exec('git', ['merge-file', '-p', 'ours', 'base', 'theirs'], { cwd: scratch({ base, ours, theirs }) }).stdout, both);
});

test('a reformatted file works, and a broken one is refused with the cause', () => {
  const cwd = recorded({ 'a.js': conditional() });
  const pretty = `\uFEFF${JSON.stringify(JSON.parse(read(cwd)), null, 2).replaceAll('\n', '\r\n')}`;
  assert.deepEqual(newFindings(cwd, { 'baseline.json': pretty }), []);
  const broken = {
    '{"version":2,"baseline":[]}': /version 2/,
    '{"version":1,"findings":[]}': /not a shapelint baseline/,
    '{"version":1,"baseline":[\n{"file":1}]}': /2:1: an entry needs `file`, as a string/,
    '{"version":1,"baseline":[{"file":"","function":"","rule":"","subject":"","code":"","level":"Note"}]}': /`level` must be/,
    '{"version":1,"baseline":[\n<<<<<<< ours': /baseline\.json: 2:1: /,
  };
  for (const [text, cause] of Object.entries(broken)) {
    writeFiles(cwd, { 'baseline.json': text });
    for (const option of ['--baseline', '--write-baseline']) {
      const { status, stderr } = run([option, 'baseline.json'], { cwd });
      assert.match(stderr, cause);
      assert.deepEqual([status, read(cwd)], [2, text]);
    }
  }
  assert.match(run(['--baseline', 'absent.json'], { cwd }).stderr, /absent\.json: no such file/);
});

const prune = (cwd, ...paths) => run(['--baseline', 'baseline.json', '--prune-baseline', ...paths], { cwd });

test('pruning keeps an entry whose caller has a syntax error', () => {
  const caller = "import { make } from './a.js';\nfor (let i = 0; i < 9000; i++) make(i).id;\n";
  const cwd = recorded({ 'a.js': 'export function make(id) { const o = { id }; if (id % 2) o.odd = 1; return o; }', 'b.js': caller });
  writeFiles(cwd, { 'b.js': caller.replace('for (', 'for ((') });
  prune(cwd);
  assert.deepEqual(entries(cwd), ['a.js warning']);
});

test('pruning follows a moved file, so a run on another package keeps its entry', () => {
  const cwd = recorded({ 'a/old.js': conditional(), 'b/b.js': conditional('makeGuest', 'phone') });
  fs.renameSync(path.join(cwd, 'a/old.js'), path.join(cwd, 'a/new.js'));
  prune(cwd);
  prune(cwd, 'b');
  assert.deepEqual(entries(cwd), ['a/new.js warning', 'b/b.js warning']);
});

test('a rewritten baseline keeps its mode', () => {
  const cwd = recorded({ 'a.js': conditional() });
  fs.chmodSync(path.join(cwd, 'baseline.json'), 0o600);
  run(['--write-baseline', 'baseline.json'], { cwd });
  assert.equal(fs.statSync(path.join(cwd, 'baseline.json')).mode & 0o777, 0o600);
});

test('a store that joins an old finding from another function is reported', () => {
  const program = (more) => `function first(o) { o.tag = 1; }
function second(o) { ${more} }
const all = [];
for (let i = 0; i < 6000; i++) { const o = { id: i }; if (i % 2) first(o); else if (i % 8 === 0) second(o); all.push(o); }
for (const o of all) o.id;`;
  assert.deepEqual(newFindings(recorded({ 'a.js': program('') }), { 'a.js': program('o.tag = 1;') }), ['a.js:2']);
});

test('pruning or writing for a part keeps what its callers cause, until it is mended', () => {
  const user = 'export function makeUser(id, email) {\n  const user = { id };\n  if (email) user.email = email;\n  return user;\n}\n';
  const main = "import { makeUser } from './lib/user.js';\nfor (let i = 0; i < 5000; i++) makeUser(i, i % 2 ? 'a@b' : '').id;\n";
  const cwd = recorded({ 'lib/user.js': user, 'main.js': main });
  for (const part of ['lib/user.js', 'lib']) {
    prune(cwd, part);
    run(['--write-baseline', 'baseline.json', part], { cwd });
    run(['--baseline', '../baseline.json', '--prune-baseline'], { cwd: path.join(cwd, 'lib') });
    assert.deepEqual(entries(cwd), ['lib/user.js warning']);
  }
  assert.equal(run(['--baseline', 'baseline.json', 'lib/user.js'], { cwd }).stderr, '');
  writeFiles(cwd, { 'lib/user.js': user.replace('if (email) ', '') });
  prune(cwd, 'lib/user.js');
  assert.deepEqual(entries(cwd), []);
});

test('what one run hides is not stale', () => {
  const cwd = recorded({ 'a.js': conditional() });
  const prune = ['--baseline', 'baseline.json', '--prune-baseline'];
  for (const options of [[...prune, '--rule', 'conditional-field=off'], [...prune, '--stdin-filename', 'a.js', '-'],
    ['--write-baseline', 'baseline.json', '--rule', 'conditional-field=off']]) {
    assert.equal(run(options, { cwd, input: clean }).status, 0);
    assert.deepEqual(entries(cwd), ['a.js warning'], options.join(' '));
  }
  writeFiles(cwd, { 'a.js': clean });
  run([...prune, '--rule', 'late-field=off'], { cwd });
  assert.deepEqual(entries(cwd), []);
});

test('a family stays known when another of its accesses becomes the hottest', () => {
  const family = (areas, names) => `const shapes = [${[...'abcdef'].map((key) => `{ ${key}: 0, size: 1, name: '' }`).join(', ')}];
function area(shape) { return shape.size; }
function label(shape) { return shape.name; }
for (let i = 0; i < ${areas}; i++) area(shapes[i % 6]);
for (let i = 0; i < ${names}; i++) label(shapes[i % 6]);
`;
  const linesOf = (text) => JSON.parse(runOn({ 'a.js': text }, ['--format', 'json']).stdout).findings.map(({ line }) => line);
  assert.deepEqual([linesOf(family(9000, 2000)), linesOf(family(2000, 9000))], [[2], [3]]);
  const cwd = recorded({ 'a.js': family(9000, 2000) });
  assert.deepEqual(newFindings(cwd, { 'a.js': family(2000, 9000) }), []);
  assert.deepEqual(newFindings(cwd, { 'b.js': family(2000, 9000) }), ['b.js:3']);
});
