// Measures each price on each Node, and prints rows for analyzer/cost/prices.def.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { runMain } from '../corpus/lib/main.mjs';
import { CASES, STEPS } from './cases.mjs';

const USAGE = 'usage: measure.mjs [--only NAME,...] [--runs N] NODE20 NODE22 NODE24 NODE26';
const TIMER = fileURLToPath(new URL('time.mjs', import.meta.url));
const QUOTED = 2; // The Node whose slowdowns the docs and messages give.

const rounded = (figure) => Number(figure.toPrecision(2));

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
  if (nodes.length !== 4 || !(values.runs >= 1) || !names.every((name) => name in CASES)) throw new Error(USAGE);
  const spreads = names.flatMap((name) => {
    const results = nodes.map((node) => measure(node, name, Number(values.runs)));
    console.log(`PRICE(${[name, rounded(results[QUOTED].slowdown), ...results.map(({ added }) => rounded(Number(added.toFixed(1))))].join(', ')})`);
    return results.map(({ spread }) => Math.round(100 * spread));
  }).sort((a, b) => a - b);
  console.error(`The runs of a slow loop differed by ${spreads[spreads.length >> 1]}% at the median, and ${spreads.at(-1)}% at most.`);
  return 0;
});
