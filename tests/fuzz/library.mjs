// Usage: library.mjs PROGRAM FOLDER SECONDS [SEED]
// Analyses generated libraries until the time is up or one makes the program fail. That one is reduced, and left in
// FOLDER/SEED.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { runWatched } from '../support/faults.mjs';
import { libraryProgram } from './library-programs.mjs';

/** @typedef {Record<string, string>} Files */

export const BATCH_SIZE = 20;
const HANG_SECONDS = 300;
// Each batch takes the next, since each reads the results in its own way.
const COMMANDS = [
  ['--show-notes'],
  ['--show-notes', '--diff', '--unsafe-fixes', '--target', 'node20'],
  ['--show-notes', '--format', 'html', '--target', 'node22'],
  ['sites', '--format', 'json'],
  ['--show-notes', '--format', 'sarif', '--target', 'node26'],
];

/**
 * @param {string} folder
 * @param {Files} files
 */
function replaceFolder(folder, files) {
  fs.rmSync(folder, { recursive: true, force: true });
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), text);
  }
}

/**
 * Takes out each line that the failure does not need.
 * @param {Files} files
 * @param {(files: Files) => boolean} fails
 */
function reduce(files, fails) {
  for (const [name, text] of Object.entries(files)) {
    let lines = text.split('\n');
    for (let i = lines.length - 1; i >= 0; i--) {
      const fewer = lines.filter((_, index) => index !== i);
      if (fails({ ...files, [name]: fewer.join('\n') })) lines = fewer;
    }
    files = { ...files, [name]: lines.join('\n') };
  }
  return files;
}

/**
 * Analyses the libraries of BATCH_SIZE seeds in one run. All are valid, so to skip one is a failure too.
 * @param {string} program
 * @param {string} folder
 * @param {number} firstSeed
 * @returns {string | undefined} What failed.
 */
export function tryBatch(program, folder, firstSeed) {
  const args = [...(COMMANDS[Math.floor(firstSeed / BATCH_SIZE) % COMMANDS.length] ?? []), '--jobs', '1', '.'];
  const cwd = path.join(folder, `batch-${firstSeed}`);
  /** @param {Files} files */
  const failureOf = (files) => {
    replaceFolder(cwd, files);
    const { fault, status, stderr } = runWatched(program, args, { cwd, seconds: HANG_SECONDS });
    fs.rmSync(cwd, { recursive: true });
    if (fault) return { isFault: true, text: `${fault}\n${stderr}` };
    return status === 2 || stderr.includes('skipped') ? { isFault: false, text: stderr } : undefined;
  };

  const seeds = Array.from({ length: BATCH_SIZE }, (_, index) => firstSeed + index);
  const batch = Object.fromEntries(
    seeds.flatMap((seed) => Object.entries(libraryProgram(seed)).map(([name, text]) => [`${seed}/${name}`, text])),
  );
  const together = failureOf(batch);
  if (!together) return undefined;

  const seed = seeds.find((each) => failureOf(libraryProgram(each)));
  const files = seed === undefined ? batch : libraryProgram(seed);
  const failure = failureOf(files) ?? together;
  const isReducible = seed !== undefined && failure.isFault && !failure.text.startsWith('a hang');
  const kept = path.join(folder, String(seed ?? firstSeed));
  replaceFolder(kept, isReducible ? reduce(files, (fewer) => failureOf(fewer)?.isFault === true) : files);
  return `seed ${seed ?? firstSeed}: \`shapelint ${args.join(' ')}\` fails in ${kept}\n${failure.text}`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [program, folder, seconds, given] = process.argv.slice(2);
  if (!program || !folder || !seconds) throw new Error('usage: library.mjs PROGRAM FOLDER SECONDS [SEED]');
  const first = given ? Number(given) : Math.floor(Math.random() * 1e9);
  console.log(`Starting at seed ${first}`);
  let seed = first;
  for (const end = Date.now() + Number(seconds) * 1000; Date.now() < end; seed += BATCH_SIZE) {
    const failure = tryBatch(path.resolve(program), folder, seed);
    if (!failure) continue;
    console.log(failure);
    process.exit(1);
  }
  console.log(`${seed - first} libraries analysed with no failure`);
}
