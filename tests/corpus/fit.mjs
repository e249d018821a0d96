// fit.mjs PRINT_CLUES: fits the weights in analyzer/verdict/clues.def to V8's states, by maximum likelihood.
// The packages that are set aside take no part.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { DEFAULT_CORPUS, TRUTH_COLUMNS, openCorpus, placeOf } from './lib/corpus.mjs';

const CLUES = new URL('../../analyzer/verdict/clues.def', import.meta.url);
const SETS = [[DEFAULT_CORPUS, 4], [`${DEFAULT_CORPUS}-more`, 1]];
// With one, the weights would also fit its luck.
const SEEDS = [0, 1, 2];
const UNSEEN_MAPS = Number(/UNSEEN_MAPS = ([\d.]+)/.exec(fs.readFileSync(new URL('thresholds.h', CLUES), 'utf8'))[1]);
const MEGAMORPHIC_WEIGHT = 2;
// The accesses on one kind of object mostly stand or fall together, so many of them count for less each.
const [CLUSTER, CLUSTER_EXPONENT] = [30, 0.2];
const [STEPS, BATCHES, RATE, DECAY] = [800, 8, 0.08, 0.0005];
// More evidence for a map must never count against it.
const SIGNS = { WEIGHT: 1, TOGETHER: 1 };

function examplesOf(program, pkg, seed, importance) {
  const rows = fs.readFileSync(pkg.truth, 'utf8').trimEnd().split('\n').slice(1)
    .map((row) => Object.fromEntries(row.split('\t').map((value, i) => [TRUTH_COLUMNS[i], value])));
  const truth = new Map(rows.filter((row) => !row.note).map((row) => [`${placeOf(row)}:${row.access}`, row.state]));
  const lines = execFileSync(program, [String(seed), ...pkg.files], { cwd: pkg.root, encoding: 'utf8', maxBuffer: 2 ** 30 }).trimEnd().split('\n');
  const examples = lines.map((line) => JSON.parse(line)).filter((example) => truth.has(example.place));
  const clusterOf = (example) => `${example.kind} ${example.maps.length > 0}`;
  const sizes = new Map();
  for (const example of examples) sizes.set(clusterOf(example), (sizes.get(clusterOf(example)) ?? 0) + 1);
  return examples.map((example) => ({
    ...example,
    state: truth.get(example.place),
    weight: importance / Math.sqrt(Math.max(truth.size, 600)) / Math.max(1, sizes.get(clusterOf(example)) / CLUSTER) ** CLUSTER_EXPONENT,
  }));
}

const probabilityFrom = (clues, weights) => 1 / (1 + Math.exp(-clues.reduce((odds, clue, i) => odds + clue * weights[i], 0)));
const addScaled = (sums, clues, factor) => clues.forEach((clue, i) => (sums[i] += factor * clue));

// `model` and `slopes` each hold the weights for a map, for "unstable" and for "megamorphic".
function addSlopes(slopes, model, moreMaps, { site, maps, state, weight }) {
  const probabilities = maps.map((clues) => probabilityFrom(clues, model[0]));
  const more = probabilities.reduce((sum, probability) => sum + probability, UNSEEN_MAPS);
  site[moreMaps] = Math.log(more);
  const unstable = weight * (probabilityFrom(site, model[1]) - (state !== 'monomorphic'));
  const megamorphic = state === 'monomorphic' ? 0 : weight * MEGAMORPHIC_WEIGHT * (probabilityFrom(site, model[2]) - (state === 'megamorphic'));
  addScaled(slopes[1], site, unstable);
  addScaled(slopes[2], site, megamorphic);
  const perMap = (unstable * model[1][moreMaps] + megamorphic * model[2][moreMaps]) / more;
  maps.forEach((clues, i) => addScaled(slopes[0], clues, perMap * probabilities[i] * (1 - probabilities[i])));
}

// Adam, with each weight but the constants drawn towards 0.
function fit(examples, names) {
  const zeros = () => names.map((part) => part.map(() => 0));
  const model = names.map((part) => part.map((name) => ({ ANY_MAP: -1, MORE_MAPS: 1 })[name] ?? 0));
  const [means, squares] = [zeros(), zeros()];
  for (let step = 1; step <= STEPS; step++) {
    const batch = examples.filter((_, i) => i % BATCHES === step % BATCHES);
    const total = batch.reduce((sum, example) => sum + example.weight, 0);
    const slopes = zeros();
    for (const example of batch) addSlopes(slopes, model, names[1].indexOf('MORE_MAPS'), example);
    names.forEach((part, p) => part.forEach((name, i) => {
      const slope = slopes[p][i] / total + (/^ANY_|^MORE_/.test(name) ? 0 : DECAY * (p ? 4 : 1) * model[p][i]);
      means[p][i] += 0.1 * (slope - means[p][i]);
      squares[p][i] += 0.01 * (slope ** 2 - squares[p][i]);
      const direction = means[p][i] / (1 - 0.9 ** step) / (Math.sqrt(squares[p][i] / (1 - 0.99 ** step)) + 1e-8);
      model[p][i] -= RATE * (1.02 - step / STEPS) * direction;
      if (model[p][i] * SIGNS[name] < 0) model[p][i] = 0;
    }));
  }
  return model;
}

const text = fs.readFileSync(CLUES, 'utf8');
const [mapNames, siteNames] = [/^MAP_CLUE\((\w+)/gm, /^SITE_CLUE\((\w+)/gm].map((pattern) => [...text.matchAll(pattern)].map((match) => match[1]));
const program = path.resolve(process.argv[2]);
const examples = SETS.flatMap(([dir, importance]) => openCorpus(dir).packages
  .flatMap((pkg) => SEEDS.flatMap((seed) => examplesOf(program, pkg, seed, importance))));
const [map, unstable, megamorphic] = fit(examples, [mapNames, siteNames, siteNames]).map((weights) => weights.map((weight) => weight.toFixed(2)));
fs.writeFileSync(CLUES, text
  .replace(/^MAP_CLUE\((\w+)[^)]*/gm, (_, name) => `MAP_CLUE(${name}, ${map[mapNames.indexOf(name)]}`)
  .replace(/^SITE_CLUE\((\w+)[^)]*/gm, (_, name) => `SITE_CLUE(${name}, ${[unstable, megamorphic].map((part) => part[siteNames.indexOf(name)]).join(', ')}`));
console.log(`Fitted to ${examples.length} accesses.`);
