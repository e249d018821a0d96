// Measures each price on each Node, and prints the slowdown and the added time, as analyzer/cost/prices.def has them.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { runMain } from '../corpus/lib/main.mjs';
import { CASES, STEPS } from './cases.mjs';

const USAGE = 'usage: measure.mjs [--only NAME,...] [--runs N] NODE...';
const TIMER = fileURLToPath(new URL('time.mjs', import.meta.url));

const rounded = (figure) => Number(figure.toPrecision(2));
const print = (name, cells) => console.log(name.padEnd(22) + cells.map((cell) => cell.padStart(18)).join(''));

// One thread, so that compiling and collecting garbage are in the samples that cause them.
const time = (node, name, side) => Number(execFileSync(node, ['--single-threaded', TIMER, name, side], { encoding: 'utf8' }));

// Other load on the machine only adds time, so the least of the runs counts.
function measure(node, name, runs) {
  const pairs = Array.from({ length: runs }, () => ['slow', 'fast'].map((side) => time(node, name, side)));
  const [slow, fast] = [0, 1].map((side) => Math.min(...pairs.map((pair) => pair[side])));
  return { slowdown: Math.max(1, slow / fast), added: Math.max(0, slow - fast) / (STEPS[name] ?? 1), spread: Math.max(...pairs.map((pair) => pair[0])) / slow - 1 };
}

runMain(() => {
  const options = { only: { type: 'string' }, runs: { type: 'string', default: '3' } };
  const { values, positionals: nodes } = parseArgs({ allowPositionals: true, options });
  const names = values.only?.split(',') ?? Object.keys(CASES);
  if (nodes.length === 0 || !(values.runs >= 1) || !names.every((name) => name in CASES)) throw new Error(USAGE);
  print('price', nodes.map((node) => execFileSync(node, ['--version'], { encoding: 'utf8' }).trim()));
  const spreads = names.flatMap((name) => {
    const results = nodes.map((node) => measure(node, name, Number(values.runs)));
    print(name, results.map(({ slowdown, added }) => `${rounded(slowdown)}x, ${rounded(Number(added.toFixed(1)))} ns`));
    return results.map(({ spread }) => Math.round(100 * spread));
  }).sort((a, b) => a - b);
  console.error(`The runs of a slow loop differed by ${spreads[spreads.length >> 1]}% at the median, and ${spreads.at(-1)}% at most.`);
  return 0;
});
