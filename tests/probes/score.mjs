// Scores shapelint's predictions against the recorded behaviour of V8 (see record.mjs).
//
//   node score.mjs SHAPELINT_BINARY [DIR] [--target node24] [--min 0.95]
//
// A point is right when the map count, the presence of a dictionary map and, for arrays, the set of elements kinds all
// match. With 5 or more maps only the state `megamorphic` is required, because the list of maps may be cut short.
// Exit status: 0 at or above --min, 1 below it, 2 usage.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

function usage(problem) {
  console.error(`${problem}\nusage: score.mjs SHAPELINT_BINARY [DIR] [--target node24] [--min 0.95]`);
  process.exit(2);
}

function readArguments() {
  try {
    const { values, positionals } = parseArgs({
      allowPositionals: true,
      options: { target: { type: 'string', default: 'node24' }, min: { type: 'string', default: '0.95' } },
    });
    const [binary, dir = fileURLToPath(new URL('../../fixtures/probes', import.meta.url))] = positionals;
    const truth = JSON.parse(readFileSync(join(dir, 'truth.json'), 'utf8'))[values.target];
    const min = Number(values.min);
    if (!binary) usage('no program given');
    if (!truth) usage(`no truth recorded for ${values.target}`);
    if (!(min >= 0 && min <= 1)) usage('--min must be between 0 and 1');
    return { binary: binary.includes('/') ? resolve(binary) : binary, dir, target: values.target, min, truth };
  } catch (error) {
    return usage(error.message);
  }
}

const { binary, dir, target, min, truth } = readArguments();

function describe({ maps, dictionary, elements = [] }) {
  if (maps >= 5) return 'megamorphic';
  return [maps === 1 ? '1 map' : `${maps} maps`, dictionary ? 'dictionary' : 'fast', ...elements].join(', ');
}

function analyse(file) {
  const run = spawnSync(binary, ['sites', '--format', 'json', '--target', target, file],
    { cwd: dir, encoding: 'utf8', timeout: 10_000, maxBuffer: 1 << 26 });
  if (run.error) throw run.error;
  if (run.status !== 0) throw new Error(run.signal ?? `exit status ${run.status}`);
  return JSON.parse(run.stdout);
}

// The report's answer for one point, worded as describe() words the truth.
function predicted(report, point, wantElements) {
  const sites = report.sites.filter((site) => site.property === point && site.access === 'load');
  if (sites.length !== 1) return `${sites.length} sites with this name`;
  const [{ state, maps: ids }] = sites;
  if (state === 'megamorphic' || state === 'unknown') return state;
  const maps = [...new Set(ids)].map((id) => report.maps.find((map) => map.id === id));
  if (maps.includes(undefined)) return 'a map id that is not in "maps"';
  if (maps.length > 4 || state !== (maps.length > 1 ? 'polymorphic' : 'monomorphic')) {
    return `state ${state} with ${maps.length} maps`;
  }
  return describe({
    maps: maps.length,
    dictionary: maps.some((map) => map.dictionary),
    elements: wantElements ? [...new Set(maps.map((map) => map.elements))].sort() : [],
  });
}

let right = 0;
let total = 0;
for (const [file, points] of Object.entries(truth)) {
  let report;
  for (const [point, answer] of Object.entries(points)) {
    let got;
    try {
      report ??= analyse(file);
      got = predicted(report, point, 'elements' in answer);
    } catch (error) {
      got = `a failure (${error.message.split('\n')[0]})`;
    }
    total += 1;
    if (got === describe(answer)) right += 1;
    else console.log(`${file} ${point}: expected ${describe(answer)}; got ${got}`);
  }
}
console.log(`probes: ${right}/${total} points right (${(100 * right / total).toFixed(1)}%)`);
process.exitCode = right / total >= min ? 0 : 1;
