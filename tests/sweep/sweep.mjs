// Usage: sweep.mjs PROGRAM FOLDER [PACKAGE...]
// Analyses each package that FOLDER/package-lock.json has installed, or those named, and fails on a crash, a hang, a
// sanitizer's report or a valid file refused.
import fs from 'node:fs';
import path from 'node:path';
import ts from 'typescript';
import { runWatched } from '../support/faults.mjs';

const HANG_SECONDS = 600;
const SOURCE = /\.(?:[cm]?[jt]s|[jt]sx|vue|svelte)$/;
// A walk passes over these, and they are all the code that many packages publish.
const BUILD_OUTPUT = new Set(['dist', 'build', 'out']);

/**
 * Packages for other platforms are in the lock file, but not on the disk.
 * @param {string} folder
 */
function installedPackages(folder) {
  const { packages } = JSON.parse(fs.readFileSync(path.join(folder, 'package-lock.json'), 'utf8'));
  return Object.keys(packages).filter((place) => place && fs.existsSync(path.join(folder, place)));
}

/**
 * @param {string} folder
 * @returns {string[]}
 */
function buildFolders(folder) {
  return fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules')
    .flatMap(({ name }) => {
      const child = path.join(folder, name);
      return [...(BUILD_OUTPUT.has(name) ? [child] : []), ...buildFolders(child)];
    });
}

/**
 * By TypeScript's parser, which also rejects type annotations in JavaScript, and so Flow. It cannot read a component,
 * which therefore counts as valid.
 * @param {string} file
 */
function isValid(file) {
  if (/\.(?:vue|svelte)$/.test(file)) return true;
  const program = ts.createProgram([file], { allowJs: true, noLib: true, noResolve: true, types: [] });
  return program.getSyntacticDiagnostics().length === 0;
}

/**
 * @param {string} program
 * @param {string} cwd The package's folder.
 * @returns {{files: number, failures: string[]}}
 */
function analyse(program, cwd) {
  const args = ['--format', 'json', '--show-notes', '--jobs', '1', '.', ...buildFolders(cwd)];
  const { fault, status, stdout, stderr } = runWatched(program, args, { cwd, seconds: HANG_SECONDS });
  if (fault) return { files: 0, failures: [`${fault}\n${stderr}`] };
  // A package of types or data. If files were skipped to leave it so, they are judged below.
  if (status === 2 && !/nothing to analyse/.test(stderr)) return { files: 0, failures: [stderr] };
  const failures = [...stderr.matchAll(/^shapelint: skipped (.+?):(.*)$/gm)]
    .filter(([, file = '', reason = '']) => SOURCE.test(file) && !reason.includes('minified'))
    .filter(([, file = '']) => isValid(path.join(cwd, file)))
    .map(([, file, reason]) => `refused a valid file: ${file}:${reason}`);
  return { files: status === 2 ? 0 : JSON.parse(stdout).summary.files, failures };
}

const [program, folder, ...wanted] = process.argv.slice(2);
if (!program || !folder) throw new Error('usage: sweep.mjs PROGRAM FOLDER [PACKAGE...]');
const installed = installedPackages(folder);
const places = wanted.length > 0 ? wanted.map((name) => `node_modules/${name}`) : installed;
const missing = places.find((place) => !installed.includes(place));
if (missing) throw new Error(`${missing} is not in the sweep`);

const total = { failed: 0, empty: 0, files: 0 };
for (const [index, place] of places.entries()) {
  const name = place.slice('node_modules/'.length);
  const { files, failures } = analyse(path.resolve(program), path.resolve(folder, place));
  console.error(`[${index + 1}/${places.length}] ${name}: ${files} files`);
  for (const failure of failures) console.log(`FAILED ${name}: ${failure}`);
  total.files += files;
  if (failures.length > 0) total.failed++;
  else if (files === 0) total.empty++;
}
console.log(`${total.files} files analysed; a package with no source to analyse counts as skipped`);
console.log(`${places.length - total.failed - total.empty} passed, ${total.failed} failed, ${total.empty} skipped`);
process.exitCode = total.failed > 0 ? 1 : 0;
