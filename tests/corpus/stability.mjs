// Checks that an edit which touches no object leaves the results of one set of packages as they were.
import { parseArgs } from 'node:util';
import { DEFAULT_CORPUS, openCorpus } from './lib/corpus.mjs';
import { drift, totalDrift } from './lib/drift.mjs';
import { runMain } from './lib/main.mjs';
import { predict } from './lib/measure.mjs';

const USAGE = 'usage: stability.mjs SHAPELINT [CORPUS_DIR] [--only NAME,...] [--max-sites X] [--max-warnings X]';

const describe = (row) => `${row.movedSites}/${row.sites} sites and ${row.movedWarnings}/${row.warnings} warnings changed`;

runMain(() => {
  const options = { only: { type: 'string' }, 'max-sites': { type: 'string', default: '1' }, 'max-warnings': { type: 'string', default: '1' } };
  const { values, positionals: [binary, dir = DEFAULT_CORPUS] } = parseArgs({ allowPositionals: true, options });
  if (!binary) throw new Error(USAGE);
  const total = totalDrift(openCorpus(dir, values.only).packages.map((pkg) => {
    const row = drift(binary, pkg, predict(binary, pkg));
    console.log(`${pkg.name}: ${describe(row)}`);
    return row;
  }));
  // With no sites or no warnings the share is NaN, which fails.
  const holds = total.movedSites / total.sites <= Number(values['max-sites']) && total.movedWarnings / total.warnings <= Number(values['max-warnings']);
  console.log(`${holds ? 'ok' : 'FAIL'} stability: ${describe(total)}`);
  return holds ? 0 : 1;
});
