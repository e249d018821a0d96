// Usage: record.mjs [CORPUS_DIR] [--only NAME,...]    Rewrites truth/NAME.tsv and truth/NAME.maps.json. Needs Node 24.
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { parseArgs } from 'node:util';
import { DEFAULT_CORPUS, TRUTH_COLUMNS, openCorpus, placeOf } from './lib/corpus.mjs';
import { writeMeetings } from './lib/meetings.mjs';
import { listSites, matchCaches } from './lib/sites.mjs';
import { CACHE_FLAGS, readLog } from './lib/v8log.mjs';
import { coverWorkload, runWorkload, stageWorkloads } from './lib/workloads.mjs';

if (!process.version.startsWith('v24.')) throw new Error('the truth is recorded with Node 24');
const { values, positionals } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
const dir = positionals[0] ?? DEFAULT_CORPUS;
const { cache, packages } = openCorpus(dir, values.only);
const acorn = await import(pathToFileURL(path.join(openCorpus(DEFAULT_CORPUS).cache, 'packages/acorn/dist/acorn.mjs')));

const scratch = stageWorkloads(dir, cache);
try {
  for (const pkg of packages) await record(pkg);
} finally {
  fs.rmSync(scratch, { recursive: true });
}

async function record(pkg) {
  const real = await observe(pkg, []);
  const unlimited = await observe(pkg, ['--max-valid-polymorphic-map-count=250']); // A megamorphic cache stops counting.
  const coverage = coverWorkload(scratch, pkg);
  const rows = [];
  const meetings = new Map();
  const total = { functions: 0, called: 0, executed: 0, attributed: 0 };
  for (const file of pkg.files) {
    const source = fs.readFileSync(path.join(pkg.root, file), 'utf8');
    const { sites, functions } = listSites(acorn, source);
    const [states, counts] = [real, unlimited].map((run) => matchCaches(sites, run.caches.get(file) ?? [], source));
    const ran = (offset) => coverage.get(file)?.find((r) => r.startOffset <= offset && offset < r.endOffset)?.count > 0;
    total.functions += functions.length;
    total.called += functions.filter(ran).length;
    for (const site of sites) {
      if (states.has(site) || ran(site.offset)) total.executed++;
      if (!states.has(site)) continue;
      if (!source.startsWith(site.property, site.offset)) throw new Error(`${file}:${site.line}: not ${site.property}`);
      total.attributed++;
      const { state } = states.get(site);
      const { maps, seen } = [states.get(site), counts.get(site)].reduce((a, b) => (b?.maps > a.maps ? b : a));
      rows.push([file, site.line, site.column, site.property, site.access, state, maps, noteFor(state, maps, seen)]);
      // The load and the store of `a.b += 1` share a place.
      const place = placeOf({ ...site, file });
      if (state !== 'monomorphic') meetings.set(place, new Set([...(meetings.get(place) ?? []), ...(counts.get(site)?.ever ?? [])]));
    }
  }
  fs.writeFileSync(pkg.truth, [TRUTH_COLUMNS, ...rows].map((row) => `${row.join('\t').trimEnd()}\n`).join(''));
  writeMeetings(pkg.meetings, meetings, unlimited.additions);
  console.log(`${pkg.name}: ${total.called}/${total.functions} functions ran, ${total.attributed}/${total.executed} executed sites attributed`);
}

// Marks the sites whose state does not follow from the shapes of objects.
function noteFor(state, maps, seen) {
  const stateOf = (count) => (count > 4 ? 'megamorphic' : count > 1 ? 'polymorphic' : 'monomorphic');
  const strings = [...seen].filter((map) => map.string).length;
  if (strings === seen.size || (strings > 1 && stateOf(maps - strings + 1) !== stateOf(maps))) return 'strings';
  return state === 'megamorphic' && maps < 5 ? 'churn' : '';
}

async function observe(pkg, flags) {
  const log = path.join(scratch, 'v8.log');
  runWorkload(scratch, pkg, [...CACHE_FLAGS, '--log-maps', ...flags, `--logfile=${log}`]);
  const { caches, additions } = await readLog(log, pkg.root);
  return { caches: Map.groupBy(caches, (cache) => cache.file), additions };
}
