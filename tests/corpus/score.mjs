// Scores one set of packages against what V8 did, and checks limits. fixtures/corpus/README.md explains the columns.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_CORPUS, UNSEEN_CORPUS, openCorpus, placeOf } from './lib/corpus.mjs';
import { runMain } from './lib/main.mjs';
import { isWarning, measure } from './lib/measure.mjs';
import { mean, pooled, right, unstable } from './lib/scores.mjs';
import { findingBandTable, packageTable, plain, show, siteBandTable } from './lib/tables.mjs';

const LIMITS = [
  'min-precision', 'min-recall', 'min-unstable-precision', 'min-unstable-recall', 'min-answered', 'min-accuracy',
  'max-false-alarms', 'max-warnings', 'min-judged', 'min-confirmed', 'min-happened',
];
const USAGE = `usage: score.mjs SHAPELINT [CORPUS_DIR] [--only NAME,...] [--misses] [--bands] [--all-sites] ${LIMITS.map((l) => `[--${l} X]`).join(' ')}`;

function printMisses({ root, sites, verdicts }) {
  for (const { finding, confirmed, happened } of verdicts.filter((verdict) => isWarning(verdict.finding))) {
    if (!confirmed) console.log(`${root}/${placeOf(finding)} ${finding.rule} not confirmed by V8`);
    if (!happened) console.log(`${root}/${placeOf(finding)} ${finding.rule} \`${finding.subject}\`: this split did not happen`);
  }
  for (const s of sites.filter((site) => !right(site) && (unstable(site.predicted) || unstable(site.state)))) {
    console.log(`${root}/${placeOf(s)} ${s.access} .${s.property} predicted ${s.predicted}, V8 ${s.state} (${s.maps} maps)`);
  }
}

function missedLimits(values, all, average) {
  return LIMITS.filter((limit) => limit in values).filter((limit) => {
    const [bound, name] = [Number(values[limit]), limit.slice(4)];
    if (Number.isNaN(bound)) throw new Error(`--${limit} needs a number`);
    return limit.startsWith('min') ? !(all[name] >= bound) || average[name] < bound : all[name] > bound || average[name] > bound;
  });
}

runMain(() => {
  const options = { only: { type: 'string' }, misses: { type: 'boolean' }, bands: { type: 'boolean' }, 'all-sites': { type: 'boolean' } };
  for (const limit of LIMITS) options[limit] = { type: 'string' };
  const { values, positionals: [binary, dir = DEFAULT_CORPUS] } = parseArgs({ allowPositionals: true, options });
  if (!binary) throw new Error(USAGE);
  if (values.misses && path.resolve(dir) === UNSEEN_CORPUS) throw new Error('the misses of the unseen set stay unread, so that it influences no choice');
  const results = openCorpus(dir, values.only).packages.map((pkg) => measure(binary, pkg, values['all-sites']));

  if (values.misses) results.forEach(printMisses);
  if (values.bands) for (const table of [siteBandTable, findingBandTable]) console.log(`${plain(table(results))}\n`);
  console.log(plain(packageTable(results)));

  const [all, average] = [pooled(results), mean(results)];
  const failures = missedLimits(values, all, average);
  if (results.some((result) => result.failed)) failures.unshift('shapelint failed');
  const both = (name) => `${show(all[name])}/${show(average[name])}`;
  console.log(`${failures.length ? `FAIL (${failures.join(', ')})` : 'ok'} pooled/mean: mega P ${both('precision')} R ${both('recall')}, ` +
    `unstable P ${both('unstable-precision')} R ${both('unstable-recall')}, answered ${show(all.answered)}, accuracy ${show(all.accuracy)} (all monomorphic ${show(all.baseline)}), ` +
    `false alarms ${show(all['false-alarms'])}, ${show(all.warnings, 1)} warn/kloc, ${show(all.confirmed)} of ${all.judged} confirmed, ${show(all.happened)} happened`);
  return failures.length ? 1 : 0;
});
