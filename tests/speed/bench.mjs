// Times shapelint beside its peers, and prints the tables of docs/performance.md. scripts/bench sets it up.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { filesIn, measure, toolsFor } from './tools.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: 'string', default: '3' },
    quick: { type: 'boolean', default: false },
    write: { type: 'boolean', default: false },
  },
});
const [program, floor, trees] = positionals;
const rounds = Number(options.rounds);
if (!Number.isInteger(rounds) || rounds < 1) throw new Error('--rounds needs a whole number above 0');

const tools = toolsFor({ program, floor, cache: path.join(trees, 'cache') });
const titles = { js: 'JS tree', ts: 'TS tree', huge: '9 MB file' };

function run(tool, tree) {
  const result = measure(tools[tool], path.join(trees, tree), trees);
  console.error(`${tree}: ${tools[tool].name} took ${result.wall.toFixed(2)} s`);
  return result;
}

/** Runs `{name: [tool, tree]}` in turns, so that a busy moment slows all alike. Gives each name's runs. */
function inTurns(cases, times = rounds) {
  const runs = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round < times; round++) {
    for (const [name, [tool, tree]] of Object.entries(cases)) runs[name].push(run(tool, tree));
  }
  return runs;
}

function median(numbers) {
  const sorted = numbers.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const medianOf = (runs, figure) => median(runs.map((each) => each[figure]));
const peakOf = (runs) => Math.max(...runs.map((each) => each.memory));
const wallRatio = (ours, theirs) => median(ours.map((each, round) => each.wall / theirs[round].wall));

function comparePeers(tree) {
  const names = ['shapelint', 'biome', 'warm', 'oxlint', 'oneSample', 'floor'];
  const runs = inTurns(Object.fromEntries(names.map((name) => [name, [name, tree]])));
  return options.quick ? runs : { ...runs, eslint: [run('eslint', tree)] };
}

/** A new tree that holds `count` copies of some folders. */
function copies(name, count, folders) {
  for (let copy = 0; copy < count; copy++) {
    for (const folder of folders) {
      fs.cpSync(path.join(trees, folder), path.join(trees, name, `${copy}`, folder), { recursive: true });
    }
  }
  return name;
}

function megabytesIn(tree) {
  const folder = path.join(trees, tree);
  return filesIn(folder).reduce((sum, file) => sum + fs.statSync(path.join(folder, file)).size, 0) / 1e6;
}

const table = (head, rows) => [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');

function goal(name, value, limit, unit = '') {
  const digits = unit ? 0 : 2;
  return [name, value.toFixed(digits) + unit, limit + unit, value <= limit ? 'yes' : '**no**'];
}

function threadsGoal() {
  const runs = inTurns({ one: ['oneThread', 'js/three'], two: ['twoThreads', 'js/three'] });
  const gain = wallRatio(runs.one, runs.two);
  return ['three.js, one thread against two', gain.toFixed(2), 'at least 1.6', gain >= 1.6 ? 'yes' : '**no**'];
}

function editGoals() {
  const tree = copies('edited', 1, ['js/three']);
  const file = path.join(trees, tree, '0/js/three/src/math/Vector3.js');
  const cold = run('shortCached', tree);
  const edits = { 'a comment': 'this.z = z; // Depth.', 'an edit to a function': 'this.z = Number( z );' };
  return Object.entries(edits).map(([name, text]) => {
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace('this.z = z;', text));
    return goal(`three.js with a warm cache after ${name}, against a cold run`, run('shortCached', tree).wall / cold.wall, 0.35);
  });
}

function growthGoals() {
  const [one, ten] = [1, 10].map((count) => ['short', copies(`eslint-${count}`, count, ['js/eslint'])]);
  const runs = inTurns({ one, ten });
  const goals = [goal("Ten copies of ESLint's `lib`, against one", wallRatio(runs.ten, runs.one), 12)];
  if (options.quick) return goals;

  const [small, large] = [2, 8].map((count) => ['short', copies(`all-${count}`, count, ['js', 'ts'])]);
  const grown = inTurns({ small, large }, 1);
  const size = `${megabytesIn(large[1]).toFixed(0)} MB`;
  const seconds = `${grown.large[0].wall.toFixed(0)} s`;
  return [
    ...goals,
    goal(`A ${size} tree (${seconds}), against a quarter of it`, wallRatio(grown.large, grown.small), 4.8),
    goal(`Peak memory on the ${size} tree`, peakOf(grown.large), 2000, ' MB'),
  ];
}

function peerRows(results) {
  const cell = (runs) =>
    `${medianOf(runs, 'wall').toFixed(2)} / ${medianOf(runs, 'cpu').toFixed(2)} / ${peakOf(runs).toFixed(0)}`;
  return Object.keys(tools)
    .filter((tool) => results.js[tool])
    .map((tool) => [tools[tool].name, ...Object.values(results).map((runs) => cell(runs[tool]))]);
}

const load = os.loadavg()[0];
const results = Object.fromEntries(Object.keys(titles).map((tree) => [tree, comparePeers(tree)]));
const { js, ts, huge } = results;
const goals = [
  goal('JS tree, against Biome', wallRatio(js.shapelint, js.biome), 2),
  goal('TS tree, against Biome', wallRatio(ts.shapelint, ts.biome), 1.5),
  goal('9 MB file, against Biome', wallRatio(huge.shapelint, huge.biome), 2),
  threadsGoal(),
  ...editGoals(),
  goal('JS tree with a warm cache, against oxlint', wallRatio(js.warm, js.oxlint), 1),
  goal('Peak memory on the JS tree', peakOf(js.shapelint), 500, ' MB'),
  ...growthGoals(),
];
const report = [
  `${os.cpus()[0].model.trim()}, ${os.availableParallelism()} cores, ${os.type()} ${os.arch()}, ` +
    `Node ${process.versions.node}; load average ${load.toFixed(1)} at the start; rounds: ${rounds}.`,
  table(['Wall s / CPU s / peak MB', ...Object.values(titles)], peerRows(results)),
  table(['Goal, as a ratio of wall times or a size', 'Measured', 'Limit', 'Met'], goals),
].join('\n\n');
console.log(report);

if (options.write) {
  const page = new URL('../../docs/performance.md', import.meta.url);
  const between = /(?<=<!-- measured -->\n)[^]*(?=<!-- end -->)/;
  fs.writeFileSync(page, fs.readFileSync(page, 'utf8').replace(between, () => `\n${report}\n\n`));
}
