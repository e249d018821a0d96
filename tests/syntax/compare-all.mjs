// Usage: node compare-all.mjs PRINT_READING PATH...
// Compares every distinct source file under the paths, prints each that differs, and then fails if any did.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Worker, isMainThread, workerData } from 'node:worker_threads';

const BATCH_BYTES = 2 << 20;

function* sourcesUnder(place) {
  const status = fs.lstatSync(place);
  if (status.isDirectory()) {
    for (const name of fs.readdirSync(place).sort()) yield* sourcesUnder(path.join(place, name));
  } else if (status.isFile() && /\.([cm]?[jt]s|[jt]sx|vue|svelte)$/.test(place) && !/\.d\.[cm]?ts$/.test(place)) {
    yield place;
  }
}

function* batchesOf(places) {
  const seen = new Set();
  let [batch, bytes] = [[], 0];
  for (const file of places.flatMap((place) => [...sourcesUnder(fs.realpathSync(place))])) {
    const content = fs.readFileSync(file);
    const hash = createHash('sha1').update(path.extname(file)).update(content).digest('hex');
    if (seen.has(hash)) continue;
    seen.add(hash);
    batch.push(file);
    bytes += content.length;
    if (bytes < BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

async function compareAll([printer, ...places]) {
  const { compareFiles } = await import('./compare.mjs');
  const counts = { same: 0, misread: 0, refused: 0, invalid: 0 };
  for (const batch of batchesOf(places)) {
    for (const { outcome, report } of compareFiles(printer, batch)) {
      counts[outcome]++;
      if (report) fs.writeSync(1, `${report}\n`);
    }
  }
  fs.writeSync(1, `${counts.same} files read alike, ${counts.misread} misread, ${counts.refused} refused; ${counts.invalid} left out as invalid\n`);
  process.exit(counts.same > 0 && counts.misread + counts.refused === 0 ? 0 : 1);
}

if (isMainThread) {
  // Generated code nests more deeply than the main thread's stack allows.
  const resourceLimits = { stackSizeMb: 256, maxOldGenerationSizeMb: 4096, maxYoungGenerationSizeMb: 192 };
  new Worker(new URL(import.meta.url), { workerData: process.argv.slice(2), resourceLimits }).on('exit', (status) => (process.exitCode = status));
} else {
  await compareAll(workerData);
}
