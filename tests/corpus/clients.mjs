// Scores what real clients add: the states of accesses, and heat against the counts of V8's precise coverage.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_CORPUS, TRUTH_COLUMNS, openCorpus, placeOf } from './lib/corpus.mjs';
import { runMain } from './lib/main.mjs';
import { mean, pooled } from './lib/scores.mjs';
import { plain, show } from './lib/tables.mjs';
import { coverWorkload, stageWorkloads } from './lib/workloads.mjs';

const USAGE = 'usage: clients.mjs SHAPELINT [CORPUS_DIR...] [--only NAME,...] [--workloads | --checkouts FOLDER]';
const COLUMNS = { precision: 'mega-P', recall: 'mega-R', 'unstable-precision': 'unst-P', 'unstable-recall': 'unst-R', 'false-alarms': 'false-al' };
const HOT_SHARE = 0.9;

const keyOf = (site) => `${placeOf(site)}:${site.access}`;
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// The accesses that the workload ran, each with V8's state and its count.
function truthOf(pkg, coverage) {
  const lineStarts = new Map(pkg.files.map((file) => {
    const ends = fs.readFileSync(path.join(pkg.root, file), 'utf8').matchAll(/\n/g);
    return [file, [0, ...Array.from(ends, (end) => end.index + 1)]];
  }));
  return fs.readFileSync(pkg.truth, 'utf8').trimEnd().split('\n').slice(1).map((row) => {
    const site = Object.fromEntries(row.split('\t').map((value, index) => [TRUTH_COLUMNS[index], value]));
    const offset = lineStarts.get(site.file)[site.line - 1] + (site.column - 1);
    return { ...site, count: coverage.get(site.file)?.find((range) => range.startOffset <= offset && offset < range.endOffset)?.count ?? 0 };
  });
}

// The chance that one of the accesses which make up 90% of the executions has more heat than one of the rest.
function heatAuc(sites) {
  const counts = sites.map((site) => site.count).sort((a, b) => b - a);
  let left = HOT_SHARE * sum(counts);
  const least = counts.find((count) => (left -= count) <= 0);
  const [hot, cold] = [sites.filter((site) => site.count >= least), sites.filter((site) => site.count < least)];
  return sum(hot.map((a) => sum(cold.map((b) => (Math.sign(a.heat - b.heat) + 1) / 2)))) / (hot.length * cold.length);
}

function score(binary, pkg, workloads, values) {
  const client = values.workloads ? ['--client', path.join(workloads, `${pkg.name}.mjs`)] : [];
  const cwd = values.checkouts ? path.join(values.checkouts, pkg.name) : pkg.root;
  const output = execFileSync(binary, ['sites', '--target', 'node24', '--format', 'json', ...client, ...pkg.files], { cwd, maxBuffer: 2 ** 30 });
  const predictions = new Map(JSON.parse(output).sites.map((site) => [keyOf(site), site]));
  const sites = truthOf(pkg, coverWorkload(workloads, pkg)).map((site) => {
    const { state = 'unknown', heat = 0 } = predictions.get(keyOf(site)) ?? {};
    return { ...site, predicted: state, heat };
  });
  return { name: pkg.name, sites: sites.filter((site) => !site.note), findings: [], verdicts: [], lines: 1, auc: heatAuc(sites) };
}

function scoreCorpus(binary, dir, values) {
  const { cache, packages } = openCorpus(dir);
  const workloads = stageWorkloads(dir, cache);
  try {
    return packages
      .filter(({ name }) => values.only?.split(',').includes(name) ?? true)
      .filter(({ name }) => !values.checkouts || fs.existsSync(path.join(values.checkouts, name)))
      .map((pkg) => score(binary, pkg, workloads, values));
  } finally {
    fs.rmSync(workloads, { recursive: true });
  }
}

runMain(() => {
  const options = { only: { type: 'string' }, workloads: { type: 'boolean' }, checkouts: { type: 'string' } };
  const { values, positionals: [binary, ...dirs] } = parseArgs({ allowPositionals: true, options });
  if (!binary) throw new Error(USAGE);
  if (parseInt(process.versions.node, 10) < 24) throw new Error('run this with Node 24 or later, which the workloads need');
  const results = (dirs.length ? dirs : [DEFAULT_CORPUS]).flatMap((dir) => scoreCorpus(path.resolve(binary), dir, values));
  if (!results.length) throw new Error('no package was chosen');
  const row = (label, scores, auc) => [label, ...Object.keys(COLUMNS).map((name) => show(scores[name])), show(auc)];
  console.log(plain([
    ['package', ...Object.values(COLUMNS), 'heat-AUC'],
    ...results.map((result) => row(result.name, pooled([result]), result.auc)),
    row('pooled', pooled(results)),
    row('mean', mean(results), sum(results.map((result) => result.auc)) / results.length),
  ]));
  return 0;
});
