// Scores shapelint's predictions against what V8 did. fixtures/corpus/README.md explains the columns.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_CORPUS, TRUTH_COLUMNS, openCorpus } from './lib/corpus.mjs';

const mega = (state) => state === 'megamorphic';
const unstable = (state) => state === 'polymorphic' || mega(state);
const answered = (site) => site.predicted !== 'unknown';
const always = () => true;

// name: [which sites count, which of those are hits, how many of them a package needs to enter the mean]
const METRICS = {
  precision: [(s) => mega(s.predicted), (s) => mega(s.state), 5],
  recall: [(s) => mega(s.state), (s) => mega(s.predicted), 5],
  'unstable-precision': [(s) => unstable(s.predicted), (s) => unstable(s.state), 5],
  'unstable-recall': [(s) => unstable(s.state), (s) => unstable(s.predicted), 5],
  answered: [always, answered, 1],
  accuracy: [answered, (s) => s.predicted === s.state, 1],
  'false-alarms': [(s) => mega(s.predicted), (s) => s.state === 'monomorphic', 5],
};
const HEADINGS = ['sites', 'mega', 'mega-P', 'mega-R', 'unst-P', 'unst-R', 'answered', 'accuracy', 'false-al', 'warn/kloc', 'judged', 'confirmed'];
const SPLIT_RULES = new Set(['conditional-field', 'late-field', 'order-divergence', 'construction-divergence', 'class-per-call',
  'polymorphic-site', 'megamorphic-site']);
const LIMITS = [...Object.keys(METRICS).slice(0, -1).map((name) => `min-${name}`), 'max-false-alarms', 'max-warnings', 'min-judged', 'min-confirmed'];
const USAGE = `usage: score.mjs SHAPELINT [CORPUS_DIR] [--only NAME] [--misses] [--all-sites] ${LIMITS.map((l) => `[--${l} X]`).join(' ')}`;

function shapelint(binary, args, pkg, statuses) {
  const options = { cwd: pkg.root, encoding: 'utf8', maxBuffer: 2 ** 30, timeout: 120_000 };
  const { error, status, signal, stdout, stderr } = spawnSync(binary, [...args, '--format', 'json', ...pkg.files], options);
  if (error || !statuses.includes(status)) throw new Error(error?.message ?? `exit ${status ?? signal} ${stderr.split('\n')[0]}`);
  return JSON.parse(stdout);
}

function measure(binary, pkg, allSites) {
  const key = (site) => `${site.file}:${site.line}:${site.column}:${site.access}`;
  const result = { ...pkg, warnings: [], failed: false };
  let predictions = new Map();
  try {
    predictions = new Map(shapelint(binary, ['sites'], pkg, [0]).sites.map((site) => [key(site), site.state]));
    result.warnings = shapelint(binary, [], pkg, [0, 1]).findings.filter((finding) => finding.level !== 'note');
  } catch (error) {
    console.error(`${pkg.name}: shapelint failed: ${error.message}`);
    result.failed = true;
  }
  result.lines = sum(pkg.files.map((file) => fs.readFileSync(path.join(pkg.root, file), 'utf8').trimEnd().split('\n').length));
  result.sites = fs.readFileSync(pkg.truth, 'utf8').trimEnd().split('\n').slice(1)
    .map((row) => Object.fromEntries(row.split('\t').map((value, index) => [TRUTH_COLUMNS[index], value])))
    .filter((site) => allSites || !site.note)
    .map((site) => ({ ...site, predicted: predictions.get(key(site)) ?? 'unknown' }));
  result.verdicts = judge(result.warnings, result.sites);
  return result;
}

// A warning that maps split is confirmed when V8 found most of the accesses it blames unstable.
// It is not judged when the workload ran none of them, and is wrong when it blames none.
function judge(warnings, sites) {
  const place = (at) => `${at.file}:${at.line}:${at.column}`;
  const ran = new Set(sites.map(place));
  const suffered = new Set(sites.filter((site) => unstable(site.state)).map(place));
  return warnings.filter((warning) => SPLIT_RULES.has(warning.rule)).flatMap((warning) => {
    const blamed = warning.rule.endsWith('-site') ? [warning] : (warning.related ?? []).filter((at) => at.kind === 'access');
    const seen = blamed.map(place).filter((at) => ran.has(at));
    if (blamed.length > 0 && seen.length === 0) return [];
    return [{ warning, confirmed: 2 * seen.filter((at) => suffered.has(at)).length > seen.length }];
  });
}

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

// An undefined share is NaN, which fails any minimum.
function pooled(results) {
  const sites = results.flatMap((result) => result.sites);
  const scores = { sites: sites.length, mega: sites.filter((site) => mega(site.state)).length };
  for (const [name, [counts, hit]] of Object.entries(METRICS)) scores[name] = sites.filter(counts).filter(hit).length / sites.filter(counts).length;
  scores.warnings = (1000 * sum(results.map((r) => r.warnings.length))) / sum(results.map((r) => r.lines));
  const verdicts = results.flatMap((result) => result.verdicts);
  scores.judged = verdicts.length;
  scores.confirmed = verdicts.filter((verdict) => verdict.confirmed).length / verdicts.length;
  return scores;
}

function mean(results) {
  const scores = {};
  for (const [name, [counts, , enough]] of [...Object.entries(METRICS), ['warnings', [always, null, 1]]]) {
    const shares = results.filter((result) => result.sites.filter(counts).length >= enough).map((result) => pooled([result])[name]);
    scores[name] = sum(shares) / shares.length;
  }
  return scores;
}

const show = (value, digits = 2) => (Number.isNaN(value) ? '-' : value.toFixed(digits));
const printCells = (label, cells) => console.log(label.padEnd(18) + cells.map((cell) => String(cell).padStart(10)).join(''));
const printScores = (label, s) => printCells(label, [s.sites ?? '', s.mega ?? '', ...Object.keys(METRICS).map((name) => show(s[name])), show(s.warnings, 1), s.judged ?? '', show(s.confirmed ?? NaN)]);

function main() {
  const options = { only: { type: 'string' }, misses: { type: 'boolean' }, 'all-sites': { type: 'boolean' } };
  for (const limit of LIMITS) options[limit] = { type: 'string' };
  const { values, positionals: [binary, dir = DEFAULT_CORPUS] } = parseArgs({ allowPositionals: true, options });
  if (!binary) throw new Error(USAGE);
  const results = openCorpus(dir, values.only).packages.map((pkg) => measure(path.resolve(binary), pkg, values['all-sites']));

  for (const { root, sites, verdicts } of values.misses ? results : []) {
    for (const { warning: w } of verdicts.filter((verdict) => !verdict.confirmed)) {
      console.log(`${root}/${w.file}:${w.line}:${w.column} ${w.rule} not confirmed by V8`);
    }
    for (const s of sites.filter((site) => site.predicted !== site.state && (unstable(site.predicted) || unstable(site.state)))) {
      console.log(`${root}/${s.file}:${s.line}:${s.column} ${s.access} .${s.property} predicted ${s.predicted}, V8 ${s.state} (${s.maps} maps)`);
    }
  }
  const [all, average] = [pooled(results), mean(results)];
  printCells('package', HEADINGS);
  for (const result of results) printScores(result.name + (result.tuned ? ' *' : ''), pooled([result]));
  printScores('pooled', all);
  printScores('mean', average);

  const failures = LIMITS.filter((limit) => limit in values).filter((limit) => {
    const [bound, name] = [Number(values[limit]), limit.slice(4)];
    if (Number.isNaN(bound)) throw new Error(`--${limit} needs a number`);
    return limit.startsWith('min') ? !(all[name] >= bound) || average[name] < bound : all[name] > bound || average[name] > bound;
  });
  if (results.some((result) => result.failed)) failures.unshift('shapelint failed');
  const both = (name) => `${show(all[name])}/${show(average[name])}`;
  console.log(`${failures.length ? `FAIL (${failures[0]})` : 'ok'} pooled/mean: mega P ${both('precision')} R ${both('recall')}, ` +
    `unstable P ${both('unstable-precision')} R ${both('unstable-recall')}, answered ${show(all.answered)}, accuracy ${show(all.accuracy)}, ` +
    `false alarms ${show(all['false-alarms'])}, ${show(all.warnings, 1)} warn/kloc, ${show(all.confirmed)} of ${all.judged} confirmed`);
  return failures.length ? 1 : 0;
}

try {
  process.exitCode = main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
