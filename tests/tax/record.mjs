// Records where each package's workload spends time in V8's generic property code, in the set's tax/NAME.tsv.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_CORPUS, openCorpus } from '../corpus/lib/corpus.mjs';
import { runMain } from '../corpus/lib/main.mjs';
import { isTax, readTable, tableOf, tabulate, total } from './lib/table.mjs';
import { sampleWorkload } from './lib/workload.mjs';

const WARM_MS = 4000;
const MEASURED_MS = 2500;

runMain(() => {
  if (!process.version.startsWith('v24.') || process.arch !== 'x64') throw new Error('the tax is recorded with Node 24 on x64');
  const { values, positionals: [dir = DEFAULT_CORPUS] } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
  const { cache, packages } = openCorpus(dir, values.only);
  fs.mkdirSync(path.join(dir, 'tax'), { recursive: true });
  for (const pkg of packages) {
    const samples = sampleWorkload(dir, cache, pkg.name, WARM_MS, MEASURED_MS);
    fs.writeFileSync(tableOf(dir, pkg.name), tabulate(samples, pkg));
    const tax = total(readTable(tableOf(dir, pkg.name)).filter(isTax));
    console.log(`${pkg.name}: ${samples.length} samples, tax ${(100 * tax).toFixed(1)}%`);
  }
  return 0;
});
