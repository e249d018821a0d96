// Real git repositories, which the machine's own git configuration does not reach.
import assert from 'node:assert/strict';
import { exec, scratch, writeFiles } from './shapelint.mjs';

export const env = { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

export function git(cwd, ...args) {
  const { status, stdout, stderr } = exec('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd, env });
  assert.equal(status, 0, stderr);
  return stdout;
}

export function commit(cwd, files) {
  writeFiles(cwd, files);
  git(cwd, 'add', '--all');
  git(cwd, 'commit', '--message', 'Change');
}

/** A repository with `files` on main, and a new branch checked out. */
export function branchFrom(files) {
  const cwd = scratch();
  git(cwd, 'init', '--initial-branch', 'main');
  commit(cwd, files);
  git(cwd, 'switch', '--create', 'feature');
  return cwd;
}
