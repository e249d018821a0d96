// A file that git tracks is analysed, whatever .gitignore says.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import { git } from '../support/git.mjs';
import { scratch, writeFiles } from '../support/shapelint.mjs';
import { faultsAt, faultyFiles, report } from './support.mjs';

const TRACKED = ['a.gen.js', 'src/lib/deep/é.js', 'src/lib/tasks.js', 'src/main.js'];
const UNTRACKED = faultsAt('b.gen.js', 'src/lib/built.js', 'src/lib/deep/keep.js', 'src/lib/other/c.js');
const found = (cwd, ...paths) => faultyFiles(report(cwd, paths));

function repository(...options) {
  const cwd = scratch({ '.gitignore': 'lib\n*.gen.js\n!keep.js\n', ...faultsAt(...TRACKED), ...UNTRACKED });
  git(cwd, 'init', ...options);
  git(cwd, 'add', '--force', '.gitignore', ...TRACKED);
  git(cwd, 'commit', '--message', 'Start');
  return cwd;
}

test('in each format of the index', () => {
  const cwd = repository();
  assert.deepEqual(found(cwd), TRACKED);
  assert.deepEqual(found(cwd, 'src'), TRACKED.slice(1));
  for (const change of [['--skip-worktree', 'a.gen.js'], ['--index-version', '4'], ['--split-index']]) {
    git(cwd, 'update-index', ...change);
    assert.deepEqual(found(cwd), TRACKED, change[0]);
  }
  const stayingSplit = ['-c', 'splitIndex.maxPercentChange=100'];
  git(cwd, ...stayingSplit, 'rm', '--cached', 'src/lib/tasks.js');
  git(cwd, ...stayingSplit, 'add', '--force', 'b.gen.js');
  assert.deepEqual(found(cwd), ['a.gen.js', 'b.gen.js', 'src/lib/deep/é.js', 'src/main.js']);
  assert.deepEqual(found(repository('--object-format=sha256')), TRACKED);
});

test('in a linked work tree, which shares the exclude file', () => {
  const main = repository();
  const cwd = path.join(scratch(), 'tree');
  git(main, 'worktree', 'add', cwd);
  writeFiles(main, { '.git/info/exclude': 'mine.js' });
  writeFiles(cwd, { ...UNTRACKED, ...faultsAt('mine.js') });
  assert.deepEqual(found(cwd), TRACKED);
});

test('in a submodule, even in an ignored folder', () => {
  const cwd = repository();
  git(cwd, '-c', 'protocol.file.allow=always', 'submodule', 'add', '--force', repository(), 'lib/part');
  assert.deepEqual(found(cwd), [...TRACKED, ...TRACKED.map((file) => `lib/part/${file}`)].sort());
});

test("the configuration's own `ignore` still holds", () => {
  const cwd = repository();
  writeFiles(cwd, { 'shapelint.json': '{"ignore": ["lib"]}' });
  assert.deepEqual(found(cwd), ['a.gen.js', 'src/main.js']);
});

test('a broken index is named', () => {
  const cwd = repository();
  writeFiles(cwd, { '.git/index': 'DIRC\0\0\0\x02\x7f\0\0\0short' });
  const result = report(cwd);
  assert.deepEqual([faultyFiles(result), result.skipped.map(({ file }) => file)], [['src/main.js'], ['.git/index']]);
});
