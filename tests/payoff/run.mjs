// Usage: run.mjs SHAPELINT [--only NAME,...] [--client] [--measure] [--scene] [--all] [--pairs N] [--warm MS] [--time MS] [--jobs N] [--keep DIR]
// Fixes a copy of each corpus package, and prints what that gained as a Markdown table. Needs Node 24.
// With --client, shapelint is given the workload to interpret, and with --measure a measured run of it. --scene takes the
// PixiJS scene in place of the corpus. With --all, packages that draw no fix are timed too, to show the noise.
// The exit status is 1 if a workload failed or its results changed.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { parseArgs, promisify } from 'node:util';
import { DEFAULT_CORPUS, openCorpus } from '../corpus/lib/corpus.mjs';
import { compareResults, countUnstable, median, timePair } from './lib/measure.mjs';
import { copyOf, stage, workloadOf } from './lib/stage.mjs';

const CORPORA = ['', '-more', '-aside'].map((suffix) => DEFAULT_CORPUS + suffix);
const SCENE = path.join(DEFAULT_CORPUS, '../scene');
const REPEAT = fileURLToPath(new URL('../tax/lib/rounds.mjs', import.meta.url));
const WORTHWHILE = 0.9; // Of the time before.

const flag = { type: 'boolean' };
const text = (value) => ({ type: 'string', default: value && String(value) });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: text(), client: flag, measure: flag, scene: flag, all: flag, keep: text(),
    pairs: text(4), warm: text(1200), time: text(800), jobs: text(os.availableParallelism()),
  },
});
const [pairs, warmMs, measuredMs, jobs] = [values.pairs, values.warm, values.time, values.jobs].map(Number);
if (positionals.length !== 1 || ![pairs, warmMs, measuredMs, jobs].every((number) => Number.isInteger(number) && number > 0)) {
  throw new Error('give the program, and whole numbers for the options');
}
if (!process.version.startsWith('v24.')) throw new Error('the payoff is measured with Node 24');
const program = path.resolve(positionals[0]);
const acorn = await import(pathToFileURL(path.join(openCorpus(DEFAULT_CORPUS).cache, 'packages/acorn/dist/acorn.mjs')));

async function fix(folder, pkg) {
  const common = ['--exit-zero', '--jobs', '1', '--format', 'github', '--target', 'node24', ...pkg.files];
  const shapelint = (...args) => promisify(execFile)(program, args, { cwd: copyOf(folder, 'after'), maxBuffer: Infinity });
  const saved = path.join(folder, 'run.json');
  if (values.client) common.push('--client', workloadOf(folder, 'after', 'client'));
  if (values.measure) await shapelint('measure', '--save', saved, ...common, '--', process.execPath, REPEAT, workloadOf(folder, 'after', 'plain'), '1000', '1500');
  const { stderr } = await shapelint('--fix', '--unsafe-fixes', ...common, ...(values.measure ? ['--run', saved] : []));
  return Number(/fixed (\d+) finding/.exec(stderr)?.[1] ?? 0);
}

async function measure(scratch, { pkg, corpus, cache }) {
  const folder = fs.mkdtempSync(path.join(scratch, `${pkg.name}-`));
  stage(acorn, folder, cache, path.join(corpus, 'workloads'), pkg);
  const fixed = await fix(folder, pkg);
  if (!fixed && !values.all) return { name: pkg.name, fixed };
  const row = { name: pkg.name, fixed, ...(await compareResults(folder)), runs: [] };
  if (row.compared === 0) return row;
  row.unstable = [await countUnstable(folder, 'before')];
  row.unstable.push(row.fixed ? await countUnstable(folder, 'after') : row.unstable[0]);
  while (row.runs.length < pairs) row.runs.push(await timePair(folder, { warmMs, measuredMs }));
  row.ratios = row.runs.map((run) => run.ratio);
  return row;
}

// One broken workload must not cost the rows of the others.
async function measureOrFail(scratch, entry) {
  try {
    return await measure(scratch, entry);
  } catch (error) {
    console.error(`${entry.pkg.name}: ${error.message}`);
    return { name: entry.pkg.name, fixed: '', difference: 'failed' };
  }
}

const count = (number) => number.toLocaleString('en-US');
const percent = (ratio) => `${ratio < 0.995 ? '−' : ratio < 1.005 ? '' : '+'}${Math.abs(100 * (ratio - 1)).toFixed(0)}%`;

function line({ name, fixed, compared, difference, unstable, runs, ratios }) {
  const cells = [name, fixed];
  if (difference || compared) cells.push(difference ? `**${difference}**` : `${count(compared)} same`);
  if (ratios) {
    const before = median(runs.map((run) => run.before));
    const times = [before, before * median(ratios)].map((time) => time.toPrecision(3));
    const change = percent(median(ratios));
    cells.push(unstable.map(count).join(' → '), times.join(' → '), median(ratios) <= WORTHWHILE ? `**${change}**` : change);
    cells.push(`${percent(Math.min(...ratios))} to ${percent(Math.max(...ratios))}`);
  }
  return `| ${cells.join(' | ')} |`;
}

function summary(rows) {
  const names = (chosen) => (chosen.length ? chosen.map((row) => row.name).join(', ') : 'none');
  const timed = rows.filter((row) => row.ratios);
  const given = [values.client && 'as the client', values.measure && 'measured'].filter(Boolean).join(' and ');
  const noise = Math.max(0, ...timed.filter((row) => !row.fixed).flatMap((row) => row.ratios.map((ratio) => Math.abs(ratio - 1))));
  return [
    `At least 10% less time: ${names(timed.filter((row) => row.fixed && median(row.ratios) <= WORTHWHILE))}.`,
    `Slower in every pair: ${names(timed.filter((row) => row.fixed && Math.min(...row.ratios) > 1))}.`,
    `More unstable accesses: ${names(timed.filter((row) => row.unstable[1] > row.unstable[0]))}.`,
    noise ? `With no edit, the two sides of a pair differed by up to ${(100 * noise).toFixed(0)}%.` : '',
    `Node ${process.versions.node}, ${os.cpus()[0].model}, ${pairs} pairs, ${given ? `with the workload ${given}` : 'the package alone'}.`,
  ].filter(Boolean).join('\n');
}

const only = values.only?.split(',');
const queue = (values.scene ? [SCENE] : CORPORA).flatMap((corpus) => {
  const { cache, packages } = openCorpus(corpus);
  return packages.filter((pkg) => !only || only.includes(pkg.name)).map((pkg) => ({ pkg, corpus, cache }));
});
if (only && queue.length !== only.length) throw new Error(`not all of ${only} are packages of the corpus`);

if (values.keep) fs.mkdirSync(values.keep, { recursive: true });
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(values.keep ?? os.tmpdir(), 'shapelint-payoff-')));
if (!values.keep) process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
process.on('SIGINT', () => process.exit(130));
const rows = [];
await Promise.all(Array.from({ length: jobs }, async () => {
  while (queue.length > 0) {
    const row = await measureOrFail(scratch, queue.shift());
    rows.push(row);
    console.error(line(row));
  }
}));

const rank = (row) => (row.ratios ? median(row.ratios) : row.difference ? 0 : Number.MAX_VALUE);
rows.sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
console.log('| Package | Findings fixed | Results | Unstable accesses | ms a round | Time | Range of pairs |');
console.log('| --- | --: | --: | --: | --: | --: | --: |');
console.log(`${rows.map(line).join('\n')}\n\n${summary(rows)}`);
if (rows.some((row) => row.difference)) process.exitCode = 1;
