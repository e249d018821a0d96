// Small programs with known results, and ways to read a run.
import assert from 'node:assert/strict';
import { run, scratch } from '../support/shapelint.mjs';

/** A hot `delete` on line 3, column 3, with `before` above it and `after` at its end. */
export function fault({ before = '', after = '' } = {}) {
  return `function strip(record) {
  ${before}
  delete record.a; ${after}
  return record.b;
}
let sum = 0;
for (let i = 0; i < 5000; i++) sum += strip({ a: i, b: 2, c: 3 });
`;
}

export const FAULT = fault();

/** Two shapes, and a reader that imports them: its `.x` is polymorphic only if the import was followed. */
export const SHAPES = 'export const all = [{ x: 1 }, { y: 1, x: 2 }];\n';
export const reader = (specifier) => `import { all } from '${specifier}';\nfor (const o of all) o.x;\n`;

const folderOf = (project) => (typeof project === 'string' ? project : scratch(project));

/** Runs on a folder or on `{path: text}`, and returns the JSON report with `status` and `stderr`. */
export function report(project, args = ['.'], options = {}) {
  const { status, stdout, stderr } = run(['--format', 'json', ...args], { cwd: folderOf(project), ...options });
  assert.ok(status === 0 || status === 1, `exit status ${status}\n${stderr}`);
  return { ...JSON.parse(stdout), status, stderr };
}

/** Runs what must fail with status 2, and returns its standard error. */
export function refusal(project, args = ['.']) {
  const { status, stderr } = run(args, { cwd: folderOf(project) });
  assert.equal(status, 2, stderr);
  return stderr;
}

export function sites(project, args = ['.'], options = {}) {
  const { status, stdout, stderr } = run(['sites', '--format', 'json', ...args], { cwd: folderOf(project), ...options });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** The state of the one access to `x` in a file. */
export function stateOfX(project, file) {
  const found = sites(project, [file]).sites.filter((site) => site.property === 'x');
  assert.equal(found.length, 1);
  return found[0].state;
}

export const deletes = ({ findings }) => findings.filter(({ rule }) => rule === 'delete-property');
export const faultyFiles = (result) => deletes(result).map(({ file }) => file);
export const levels = (result) => Object.fromEntries(deletes(result).map(({ file, level }) => [file, level]));
export const faultsAt = (...paths) => Object.fromEntries(paths.map((path) => [path, FAULT]));
