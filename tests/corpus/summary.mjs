// Scores the sets of packages: the tables of docs/accuracy.md.
import fs from 'node:fs';
import { parseArgs } from 'node:util';
import { DEFAULT_CORPUS, UNSEEN_CORPUS, openCorpus, readManifest } from './lib/corpus.mjs';
import { totalDrift } from './lib/drift.mjs';
import { totalLuck } from './lib/luck.mjs';
import { runMain } from './lib/main.mjs';
import { measureAll } from './lib/parallel.mjs';
import { findingBandTable, luckTable, markdown, packageTable, plain, setTable, siteBandTable, stabilityTable } from './lib/tables.mjs';

const USAGE = 'usage: summary.mjs SHAPELINT [--unseen] [--only NAME,...] | --write';
const SETS = [
  { name: 'core', dir: DEFAULT_CORPUS, group: 'packages tuned on' },
  { name: 'more', dir: `${DEFAULT_CORPUS}-more`, group: 'packages tuned on' },
  { name: 'set aside', dir: `${DEFAULT_CORPUS}-aside`, group: 'packages set aside' },
  { name: 'unseen', dir: UNSEEN_CORPUS, group: 'unseen packages' },
];

// Gives the sets that hold any of the names, each with those of its packages.
function openSets(sets, names) {
  const namesIn = (set) => Object.keys(readManifest(set.dir)).filter((name) => !names || names.includes(name));
  const missing = names?.find((name) => !sets.flatMap(namesIn).includes(name));
  if (missing !== undefined) throw new Error(`no package named ${missing} in the sets ${sets.map((set) => set.name).join(', ')}`);
  return sets.filter((set) => namesIn(set).length > 0).map((set) => ({ ...set, ...openCorpus(set.dir, namesIn(set).join()) }));
}

async function measureSets(binary, sets) {
  const measured = await measureAll(binary, sets.flatMap((set) => set.packages));
  return sets.map((set) => {
    const results = set.packages.map((pkg) => measured.get(pkg));
    const ran = results.filter((result) => !result.failed);
    return { ...set, results, ...totalDrift(ran.map((result) => result.drift)), ...totalLuck(ran.map((result) => result.luck)) };
  });
}

function sections(sets) {
  const resultsOf = (some) => some.flatMap((set) => set.results);
  const groups = [...new Set(sets.map((set) => set.group))].map((group) => [group, resultsOf(sets.filter((set) => set.group === group))]);
  return [
    ['Scores by set', setTable([...sets, { name: 'all', results: resultsOf(sets) }])],
    ...sets.map((set) => [`Scores by package: ${set.name}`, packageTable(set.results)]),
    ...groups.map(([name, results]) => [`Sites whose state was right: ${name}`, siteBandTable(results)]),
    ...groups.map(([name, results]) => [`Findings that were right: ${name}`, findingBandTable(results)]),
    ['Stability', stabilityTable(sets)],
    ['Luck', luckTable(sets)],
  ];
}

function writePage(tables) {
  const page = new URL('../../docs/accuracy.md', import.meta.url);
  const between = /(?<=<!-- measured -->\n)[^]*(?=<!-- end -->)/;
  fs.writeFileSync(page, fs.readFileSync(page, 'utf8').replace(between, () => `\n${tables}\n\n`));
}

runMain(async () => {
  const options = { write: { type: 'boolean' }, unseen: { type: 'boolean' }, only: { type: 'string' } };
  const { values, positionals: [binary, ...extra] } = parseArgs({ allowPositionals: true, options });
  if (!binary || extra.length > 0 || (values.write && 'only' in values)) throw new Error(USAGE);
  const wanted = SETS.filter((set) => set.dir !== UNSEEN_CORPUS || values.unseen || values.write);
  const sets = await measureSets(binary, openSets(wanted, values.only?.split(',')));
  console.log(sections(sets).map(([title, table]) => `${title}\n${plain(table)}`).join('\n\n'));
  if (values.write) writePage(sections(sets).map(([title, table]) => `### ${title}\n\n${markdown(table)}`).join('\n\n'));
  return sets.some((set) => set.results.some((result) => result.failed)) ? 1 : 0;
});
