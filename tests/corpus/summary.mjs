// Scores every set of packages: the tables of docs/accuracy.md.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { DEFAULT_CORPUS, openCorpus } from './lib/corpus.mjs';
import { drift, totalDrift } from './lib/drift.mjs';
import { runMain } from './lib/main.mjs';
import { measure } from './lib/measure.mjs';
import { findingBandTable, markdown, packageTable, plain, setTable, siteBandTable, stabilityTable } from './lib/tables.mjs';

const SETS = [
  { name: 'core', dir: DEFAULT_CORPUS },
  { name: 'more', dir: `${DEFAULT_CORPUS}-more` },
  { name: 'set aside', dir: `${DEFAULT_CORPUS}-aside`, aside: true },
];

function measureSet(binary, set) {
  const results = openCorpus(set.dir).packages.map((pkg) => measure(binary, pkg));
  return { ...set, results, ...totalDrift(results.filter((result) => !result.failed).map((result) => drift(binary, result, result))) };
}

function sections(sets) {
  const resultsOf = (some) => some.flatMap((set) => set.results);
  const groups = [['packages tuned on', resultsOf(sets.filter((set) => !set.aside))], ['packages set aside', resultsOf(sets.filter((set) => set.aside))]];
  return [
    ['Scores by set', setTable([...sets, { name: 'all', results: resultsOf(sets) }])],
    ...sets.map((set) => [`Scores by package: ${set.name}`, packageTable(set.results)]),
    ...groups.map(([name, results]) => [`Sites whose state was right: ${name}`, siteBandTable(results)]),
    ...groups.map(([name, results]) => [`Findings that were right: ${name}`, findingBandTable(results)]),
    ['Stability', stabilityTable(sets)],
  ];
}

function writePage(tables) {
  const page = new URL('../../docs/accuracy.md', import.meta.url);
  const between = /(?<=<!-- measured -->\n)[^]*(?=<!-- end -->)/;
  fs.writeFileSync(page, fs.readFileSync(page, 'utf8').replace(between, () => `\n${tables}\n\n`));
}

runMain(() => {
  const { values, positionals: [binary, ...extra] } = parseArgs({ allowPositionals: true, options: { write: { type: 'boolean' } } });
  if (!binary || extra.length > 0) throw new Error('usage: summary.mjs SHAPELINT [--write]');
  const sets = SETS.map((set) => measureSet(binary, set));
  console.log(sections(sets).map(([title, table]) => `${title}\n${plain(table)}`).join('\n\n'));
  if (values.write) writePage(sections(sets).map(([title, table]) => `### ${title}\n\n${markdown(table)}`).join('\n\n'));
  return sets.some((set) => set.results.some((result) => result.failed)) ? 1 : 0;
});
