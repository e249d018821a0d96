// The three measurements of a staged package: its results, its unstable accesses and its run time.
import { execFileSync, fork } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { readCaches } from '../../corpus/lib/v8log.mjs';
import { SIDES, copyOf, workloadOf } from './stage.mjs';

const ROUNDS = fileURLToPath(new URL('rounds.mjs', import.meta.url));
const RESULTS = fileURLToPath(new URL('results.mjs', import.meta.url));
const SLICE_MS = 60;

// Every access goes through its own cache, from its first execution to its last.
const LOG_FLAGS = [
  '--log-ic', '--log-code', '--no-logfile-per-isolate', '--no-lazy-feedback-allocation',
  '--no-ignition-share-named-property-feedback', '--no-sparkplug', '--no-maglev', '--no-turbofan',
  '--no-flush-bytecode', '--no-compact', '--initial-old-space-size=2048', '--min-semi-space-size=64', '--predictable',
];

const optionsFor = (folder) => ({ cwd: path.join(folder, 'run'), env: { TZ: 'UTC' } });

function runNode(folder, args) {
  execFileSync(process.execPath, ['--no-warnings', ...args], { ...optionsFor(folder), stdio: ['ignore', 'ignore', 'pipe'] });
}

// Gives `{calls, difference}`: how many values were compared, and where they first differ, if they do.
export function compareResults(folder) {
  const output = path.join(folder, 'results');
  const resultsOf = (side) => {
    runNode(folder, [RESULTS, workloadOf(folder, side, 'noted'), output]);
    return fs.readFileSync(output, 'utf8').split('\n');
  };
  const before = resultsOf('before');
  let after;
  try {
    after = resultsOf('after');
  } catch (error) {
    return { calls: 0, difference: `fails: ${/^\w*Error.*/m.exec(error.stderr)?.[0] ?? error.message}` };
  }
  const first = [...before, 'end'].find((result, index) => result !== (after[index] ?? 'end'));
  return { calls: before.length, difference: first && `differs at line ${first.split(' ')[0]}` };
}

// The accesses in the package whose inline cache ends polymorphic or megamorphic.
export async function countUnstable(folder, side) {
  const log = path.join(folder, 'v8.log');
  runNode(folder, [...LOG_FLAGS, `--logfile=${log}`, ROUNDS, workloadOf(folder, side, 'plain')]);
  const caches = await readCaches(log, copyOf(folder, side));
  fs.rmSync(log);
  return caches.filter((cache) => cache.state !== 'monomorphic').length;
}

// With one thread, compiling and collecting fall in the slice that caused them.
function start(folder, side) {
  const options = { ...optionsFor(folder), execArgv: ['--no-warnings', '--single-threaded'], stdio: ['ignore', 'ignore', 'inherit', 'ipc'] };
  const child = fork(ROUNDS, [workloadOf(folder, side, 'plain')], options);
  const run = (rounds) => new Promise((resolve, reject) => {
    child.removeAllListeners('exit').once('exit', () => reject(new Error(`the workload failed ${side} the fixes`)));
    child.once('message', resolve).send(rounds);
  });
  return { run, stop: () => child.removeAllListeners('exit').kill() };
}

// Two fresh processes take turns at the same rounds, so that both meet the same machine. Gives each one's
// milliseconds of CPU time for a round, once warm.
export async function timePair(folder, { warmMs, measuredMs }, sides = SIDES) {
  const runners = sides.map((side) => start(folder, side));
  let slice = 1;
  let turn = 0;
  async function runFor(milliseconds) {
    const totals = [0, 0];
    let rounds = 0;
    while (totals[0] + totals[1] < 2 * milliseconds) {
      const times = [];
      for (const index of turn++ % 2 ? [1, 0] : [0, 1]) totals[index] += times[index] = await runners[index].run(slice);
      rounds += slice;
      slice = Math.max(1, Math.round((2 * SLICE_MS * slice) / (times[0] + times[1])));
    }
    return totals.map((total) => total / rounds);
  }
  try {
    await runFor(warmMs);
    return await runFor(measuredMs);
  } finally {
    for (const runner of runners) runner.stop();
  }
}
