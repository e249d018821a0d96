// The three measurements of a staged package: its results, its unstable accesses and its run time.
import { execFile, fork } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { CACHE_FLAGS, readLog } from '../../corpus/lib/v8log.mjs';
import { SIDES, copyOf, workloadOf } from './stage.mjs';

const ROUNDS = fileURLToPath(new URL('rounds.mjs', import.meta.url));
const RESULTS = fileURLToPath(new URL('results.mjs', import.meta.url));
const TURN_MS = 30;
const LEAST_TURNS = 4;
const MOST_ERROR_TEXT = 2000;

const optionsFor = (folder) => ({ cwd: path.join(folder, 'run'), env: { TZ: 'UTC' } });

const runNode = (folder, args) => promisify(execFile)(process.execPath, ['--no-warnings', ...args], optionsFor(folder));

export function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

// Gives `{compared, difference}`: how many values were compared, and where they first differ, if they do. One that
// differs between two runs of the original, such as a port, is left out.
export async function compareResults(folder) {
  const output = path.join(folder, 'results');
  async function resultsOf(side) {
    await runNode(folder, [RESULTS, workloadOf(folder, side, 'noted'), output]);
    return [...fs.readFileSync(output, 'utf8').split('\n'), 'end'];
  }
  const before = await resultsOf('before');
  const after = await resultsOf('after').catch((error) => error);
  if (after instanceof Error) return { compared: 0, difference: `fails: ${/^\w*Error.*/m.exec(after.stderr)?.[0]}` };
  const again = before.every((result, index) => result === after[index]) ? before : await resultsOf('before');
  const steady = [...before.keys()].filter((index) => before[index] === again[index]);
  if (steady.length < before.length / 2) throw new Error('the workload does not repeat itself');
  const first = steady.find((index) => before[index] !== after[index]);
  return { compared: steady.length - 1, difference: first === undefined ? null : `differs at line ${before[first].split(' ')[0]}` };
}

// The accesses in the package whose inline cache ends polymorphic or megamorphic.
export async function countUnstable(folder, side) {
  const log = path.join(folder, 'v8.log');
  await runNode(folder, [...CACHE_FLAGS, `--logfile=${log}`, ROUNDS, workloadOf(folder, side, 'plain')]);
  const { caches } = await readLog(log, copyOf(folder, side));
  fs.rmSync(log);
  return caches.filter((cache) => cache.state !== 'monomorphic').length;
}

// With one thread, compiling and collecting fall in the slice that caused them.
function start(folder, side) {
  const options = { ...optionsFor(folder), execArgv: ['--no-warnings', '--single-threaded'], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] };
  const child = fork(ROUNDS, [workloadOf(folder, side, 'plain')], options);
  let lastWords = '';
  child.stderr.on('data', (chunk) => (lastWords = (lastWords + chunk).slice(-MOST_ERROR_TEXT)));
  const run = (rounds) => new Promise((resolve, reject) => {
    child.removeAllListeners('close').once('close', () => reject(new Error(`the workload failed ${side} the fixes:\n${lastWords}`)));
    child.once('message', resolve).send(rounds);
  });
  return { run, stop: () => child.removeAllListeners('close').kill() };
}

// Two fresh processes take turns at the same rounds, so that both meet the same machine. Gives the medians over
// those turns, once warm, of the original's milliseconds of CPU time for a round, and of the ratio of the two.
export async function timePair(folder, { warmMs, measuredMs }) {
  const runners = SIDES.map((side) => start(folder, side));
  let rounds = 1;
  async function runFor(milliseconds) {
    const turns = [];
    for (let spent = 0; spent < 2 * milliseconds || turns.length < LEAST_TURNS; ) {
      const times = [];
      for (const index of turns.length % 2 ? [1, 0] : [0, 1]) times[index] = (await runners[index].run(rounds)) / rounds;
      turns.push(times);
      spent += rounds * (times[0] + times[1]);
      rounds = Math.max(1, Math.round((2 * TURN_MS) / (times[0] + times[1])));
    }
    const medianOf = (pick) => median(turns.map(pick));
    return { before: medianOf(([a]) => a), ratio: medianOf(([a, b]) => b / a) };
  }
  try {
    await runFor(warmMs);
    return await runFor(measuredMs);
  } finally {
    for (const runner of runners) runner.stop();
  }
}
