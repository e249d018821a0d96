// Pull requests, played in real git repositories.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { branchFrom, commit, env, git } from '../support/git.mjs';
import { run, runOn, scratch, writeFiles } from '../support/shapelint.mjs';
import { clean, cold, conditional, twiceConditional } from './programs.mjs';

function since(cwd, ...paths) {
  const { status, stdout, stderr } = run(['--since', 'main', '--format', 'json', ...paths], { cwd, env });
  assert.ok(status < 2, stderr);
  const { findings } = JSON.parse(stdout);
  return { status, findings, places: findings.map(({ file, line }) => `${file}:${line}`) };
}

test('old findings are silent, and the new one fails the pull request', () => {
  const cwd = branchFrom({ 'src/é old.js': conditional(), 'src/edited.js': conditional(), 'src/renamed.js': conditional('f', 'g') });
  assert.equal(run([], { cwd }).status, 1);
  assert.deepEqual(since(cwd), { status: 0, findings: [], places: [] });

  // What main mends meanwhile is not the branch's doing.
  git(cwd, 'switch', 'main');
  commit(cwd, { 'src/é old.js': clean });
  git(cwd, 'switch', 'feature');
  git(cwd, 'mv', 'src/renamed.js', 'src/moved.js');
  commit(cwd, { 'src/edited.js': conditional('makeGuest', 'phone') + conditional() });

  const { status, places } = since(cwd);
  assert.deepEqual({ status, places }, { status: 1, places: ['src/edited.js:3'] });
  assert.deepEqual(since(path.join(cwd, 'src')).places, ['edited.js:3']);
  assert.deepEqual(since(cwd, 'src/moved.js').places, []);
  assert.match(run(['--since', 'main'], { cwd, env }).stdout, /Found 1 new warning in 3 files\.\nHidden: 3 findings already in main/);
  assert.equal(git(cwd, 'status', '--porcelain'), '');
});

test('uncommitted and untracked files count, named or not', () => {
  const cwd = branchFrom({ 'a.js': clean, 'old.js': conditional() });
  writeFiles(cwd, { 'a.js': conditional(), 'new/b.js': conditional() });
  assert.deepEqual(since(cwd).places, ['a.js:3', 'new/b.js:3']);
  assert.deepEqual(since(cwd, 'new/b.js', 'old.js').places, ['new/b.js:3']);
  assert.deepEqual(since(cwd, 'new').places, ['new/b.js:3']);
});

test('a file that git no longer tracks is still old', () => {
  const cwd = branchFrom({ 'a.js': conditional() });
  git(cwd, 'rm', '--cached', 'a.js');
  assert.deepEqual(since(cwd).places, []);
  assert.deepEqual(since(cwd, 'a.js').places, []);
});

const kinds = (count) => `export const nodes = [${['a', 'b', 'c', 'd', 'e'].slice(0, count).map((key) => `{ ${key}: 1, size: 1 }`)}];\n`;
const reader = `import { nodes } from './nodes.mjs';
let total = 0;
for (let i = 0; i < 100000; i++) total += nodes[i % nodes.length].size;\n`;

test('an unchanged access that the change made worse is reported', () => {
  const cwd = branchFrom({ 'nodes.mjs': kinds(3), 'read.mjs': reader });
  commit(cwd, { 'nodes.mjs': kinds(5) });
  const { status, findings, places } = since(cwd);
  assert.deepEqual({ status, places }, { status: 1, places: ['read.mjs:3'] });
  assert.match(findings[0].message, /\(was 3 maps, now 5\)$/);
});

test('an old cause returns when its access becomes megamorphic', () => {
  const program = (keys) => conditional().replace('  return user', `${keys.map((key, i) => `  if (id % ${3 + 2 * i}) user.${key} = 1;\n`).join('')}  return user`);
  const cwd = branchFrom({ 'a.js': program([]) });
  commit(cwd, { 'a.js': program(['x', 'y']) });
  const { status, findings } = since(cwd);
  assert.equal(status, 1);
  assert.match(findings[0].related[0].message, /\(was 2 maps, now 8\)$/);
});

test('a store that joins an old finding is reported at its own line', () => {
  const cwd = branchFrom({ 'a.js': conditional() });
  commit(cwd, { 'a.js': twiceConditional });
  assert.deepEqual(since(cwd).places, ['a.js:4']);
});

test('an old note fails a change that makes it hot', () => {
  const cwd = branchFrom({ 'a.js': cold });
  commit(cwd, { 'a.js': `${cold}for (let i = 0; i < 100000; i++) read(make(i % 2));` });
  assert.equal(since(cwd).status, 1);
});

test('what git cannot answer is status 2', () => {
  const cwd = branchFrom({ 'a.js': clean });
  for (const [revision, message] of [['absent', /no commit that `absent` and HEAD share/], ['-x', /needs a git revision/], ['$(touch x)', /no commit/]]) {
    const { status, stderr } = run([`--since=${revision}`], { cwd, env });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
  assert.deepEqual(fs.readdirSync(cwd), ['.git', 'a.js']);
  assert.match(runOn({ 'a.js': clean }, ['--since', 'main'], { env }).stderr, /only inside a git repository/);
  assert.match(run(['--since', 'main'], { cwd, env: { PATH: cwd } }).stderr, /cannot run git/);
});

test('a submodule is compared with the commit that it was at', () => {
  const library = branchFrom({ 'old.js': conditional() });
  const cwd = branchFrom({ 'a.js': clean });
  git(cwd, '-c', 'protocol.file.allow=always', 'submodule', 'add', library, 'library');
  commit(cwd, {});
  assert.deepEqual(since(cwd).places, ['library/old.js:3']);
  git(cwd, 'branch', '--force', 'main');
  assert.deepEqual(since(cwd).places, []);

  writeFiles(cwd, { 'library/new.js': conditional('makeGuest', 'phone') });
  assert.deepEqual(since(cwd).places, ['library/new.js:3']);
  commit(path.join(cwd, 'library'), {});
  commit(cwd, {});
  assert.deepEqual(since(cwd).places, ['library/new.js:3']);
  assert.deepEqual(since(cwd, 'library/new.js', 'library/old.js').places, ['library/new.js:3']);
});

test('code of which git knows nothing is new', () => {
  const cwd = branchFrom({ 'old.js': conditional(), '.gitignore': 'generated/\n' });
  writeFiles(cwd, { 'generated/a.js': conditional('f', 'g'), 'tool/b.js': conditional('h', 'k') });
  git(path.join(cwd, 'tool'), 'init');
  assert.deepEqual(since(cwd).places, ['tool/b.js:3']);
  assert.deepEqual(since(cwd, 'old.js', 'tool/b.js').places, ['tool/b.js:3']);
  assert.deepEqual(since(cwd, 'old.js', 'generated').places, ['generated/a.js:3']);
  assert.equal(since(cwd, 'old.js', scratch({ 'c.js': conditional('m', 'n') })).places.length, 1);
});

test('a file that moves into a named folder keeps its findings old', () => {
  const cwd = branchFrom({ 'src/a.js': conditional(), 'lib/b.js': conditional('makeGuest', 'phone') });
  git(cwd, 'mv', 'lib/b.js', 'src/b.js');
  assert.deepEqual(since(cwd, 'src').places, []);
  git(cwd, 'mv', 'src', 'app');
  assert.deepEqual(since(cwd, 'app').places, []);
});

test('a new entry point leaves old findings old', () => {
  const cwd = branchFrom({ 'a.js': conditional() });
  commit(cwd, { 'b.js': clean, 'shapelint.json': '{"entries": ["a.js", "b.js"]}' });
  assert.deepEqual(since(cwd).places, []);
});

test('an edit counts though git is told to overlook it', () => {
  for (const flag of ['--assume-unchanged', '--skip-worktree']) {
    const cwd = branchFrom({ 'a.js': clean, 'committed.js': clean, 'old.js': conditional('f', 'g'), 'sparse.js': conditional('h', 'j') });
    commit(cwd, { 'committed.js': conditional('makeGuest', 'phone') });
    git(cwd, 'update-index', flag, 'a.js', 'committed.js', 'old.js', 'sparse.js');
    writeFiles(cwd, { 'a.js': conditional() });
    fs.rmSync(path.join(cwd, 'sparse.js'));
    assert.deepEqual(since(cwd).places, ['a.js:3', 'committed.js:3'], flag);
  }
});

const ties = (cwd) => since(cwd).findings.filter(({ level }) => level !== 'note')
  .map(({ related }) => related.filter(({ kind }) => kind === 'change').map(({ file, line }) => `${file}:${line}`).join());

const library = `export function make(id, tagged) {
  const point = { id };
  if (tagged) point.tag = 1;
  return point;
}
export function read(point) {
  return point.id;
}
`;
const main = (body) => `import { make, read } from './library.mjs';\nfunction run() {\n  ${body}\n}\nrun();\n`;
const COLD = 'const both = (id) => read(make(id, id % 2)); both(0); both(1);';
const PLAIN = 'for (let i = 0; i < 100000; i++) read(make(i, false));';

test('a new caller or a new loop is the tie of a finding in a file that did not change', () => {
  for (const [before, after] of [
    [PLAIN, `${PLAIN}\n  for (let i = 0; i < 100000; i++) read(make(i, true));`],
    [COLD, `${COLD}\n  for (let i = 0; i < 100000; i++) both(i);`],
  ]) {
    const cwd = branchFrom({ 'library.mjs': library, 'main.mjs': main(before), 'a.mjs': "import './main.mjs';\n" });
    commit(cwd, { 'main.mjs': `// Runs it.\n${main(after)}`, 'a.mjs': "import './main.mjs';\nconsole.log(1);\n" });
    assert.deepEqual(ties(cwd), ['main.mjs:5']);
    assert.match(run(['--since', 'main'], { cwd, env }).stdout, /= change: main\.mjs:5:3: this line changed/);
    const [result] = JSON.parse(run(['--since', 'main', '--format', 'sarif'], { cwd, env }).stdout).runs[0].results;
    assert.match(result.message.text, /Changed at \[main\.mjs:5\]/);
  }
});

const job = (field) => `class Job {
  constructor(id) {
    this.id = id;
    ${field}
  }
  fail() {
    this.error = 1;
  }
}
const jobs = [];
for (let i = 0; i < 5000; i++) jobs.push(new Job(i));
for (let i = 0; i < 5000; i += 2) jobs[i].fail();
for (const each of jobs) each.id;
`;

test('a deleted initialiser is the tie of the store that now adds the property', () => {
  const cwd = branchFrom({ 'a.js': job('this.error = 0;') });
  commit(cwd, { 'a.js': job('') });
  assert.deepEqual(ties(cwd), ['a.js:5']);
});

test('a constant, a setting, a comment and a move are ties', () => {
  const counted = `import { COUNT } from './count.mjs';\n${conditional().replace('100000', 'COUNT')}`;
  let cwd = branchFrom({ 'a.mjs': counted, 'count.mjs': 'export const COUNT = 1;\n' });
  commit(cwd, { 'count.mjs': 'export const COUNT = 100000;\n' });
  assert.deepEqual(ties(cwd), ['count.mjs:1']);

  const settings = (useDefineForClassFields) => JSON.stringify({ compilerOptions: { useDefineForClassFields } });
  cwd = branchFrom({ 'a.ts': job('').replace('{', '{ error?: number;'), 'tsconfig.json': settings(true) });
  commit(cwd, { 'tsconfig.json': settings(false) });
  assert.equal(since(cwd).findings[0].related.at(-1).message, 'the change to `tsconfig.json` brings this');

  cwd = branchFrom({ 'a.js': `/* shapelint-disable conditional-field */\n${conditional()}` });
  commit(cwd, { 'a.js': conditional() });
  assert.deepEqual(ties(cwd), ['a.js:1']);

  cwd = branchFrom({ 'test/a.js': conditional() });
  git(cwd, 'mv', 'test', 'src');
  assert.deepEqual(ties(cwd), ['src/a.js:3']);
});
