// What tests of the whole program share: running it, scratch projects and snapshots.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

/** The repository's root. */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/** The program under test. */
export const program = path.resolve(process.env.SHAPELINT ?? path.join(root, 'build/shapelint'));

const scratchRoot = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'shapelint-test-')));
process.on('exit', () => fs.rmSync(scratchRoot, { recursive: true, force: true }));

/** Writes `{path: text or Buffer}` under a folder. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  }
}

/** A new folder that holds `files`, removed when the process ends. */
export function scratch(files = {}) {
  const folder = fs.mkdtempSync(path.join(scratchRoot, 'project-'));
  writeFiles(folder, files);
  return folder;
}

/** Runs any command, and returns `{status, stdout, stderr}`. Death by a signal fails the test. */
export function exec(command, args, { cwd = root, env = {}, input } = {}) {
  const { status, signal, stdout, stderr, error } = spawnSync(command, args, {
    cwd,
    input,
    env: { ...process.env, ...env },
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
  if (error) throw error;
  assert.equal(signal, null, `${command} ${args.join(' ')} died of ${signal}\n${stderr}`);
  return { status, stdout, stderr };
}

/** Runs the program, with the options of `exec`. An internal error or a sanitizer's report fails the test. */
export function run(args, options) {
  const result = exec(program, args, options);
  assert.doesNotMatch(result.stderr, /^shapelint: internal error|ERROR: \w+Sanitizer|: runtime error: /m);
  return result;
}

/** Runs the program in a scratch folder made from `files`. The result also has that folder as `cwd`. */
export function runOn(files, args = ['.'], options = {}) {
  const cwd = scratch(files);
  return { ...run(args, { ...options, cwd }), cwd };
}

/** As `runOn`, for arguments that make the program print JSON; returns it parsed. */
export function jsonOn(files, args = ['--format', 'json', '.'], options = {}) {
  const { status, stdout, stderr } = runOn(files, args, options);
  assert.ok(status === 0 || status === 1, `exit status ${status}\n${stderr}`);
  return JSON.parse(stdout);
}

/** Compares text with a file (a URL, or a path from the root). UPDATE_SNAPSHOTS=1 writes the file instead. */
export function assertSnapshot(actual, snapshot) {
  const file = snapshot instanceof URL ? fileURLToPath(snapshot) : path.resolve(root, snapshot);
  if (process.env.UPDATE_SNAPSHOTS === '1') {
    writeFiles(path.dirname(file), { [path.basename(file)]: actual });
    return;
  }
  assert.ok(fs.existsSync(file), `${file} is missing: run with UPDATE_SNAPSHOTS=1, then review it`);
  assert.equal(actual, fs.readFileSync(file, 'utf8'));
}
