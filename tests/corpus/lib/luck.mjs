// How many warnings stay under other seeds.
import { isWarning, shapelint } from './measure.mjs';
import { sum } from './scores.mjs';

const SEEDS = ['1', '2', '3'];

const lineOf = (at) => `${at.file}:${at.line}`;
const linesOf = (finding) => [finding, ...finding.related].map(lineOf);
const byPlace = (findings) => new Map(findings.filter(isWarning).map((finding) => [`${finding.rule} ${lineOf(finding)}`, finding]));

function compare(first, second) {
  const either = new Map([...first, ...second]);
  const [inFirst, inSecond] = [first, second].map((run) => new Set([...run.values()].flatMap(linesOf)));
  return {
    either: either.size,
    both: first.size + second.size - either.size,
    named: [...either.values()].map(lineOf).filter((line) => inFirst.has(line) && inSecond.has(line)).length,
  };
}

export const totalLuck = (rows) => Object.fromEntries(['either', 'both', 'named'].map((key) => [key, sum(rows.map((row) => row[key]))]));

// `findings` are those of the default seed.
export const luck = (binary, pkg, findings) =>
  totalLuck(SEEDS.map((seed) => compare(byPlace(findings), byPlace(shapelint(binary, ['--seed', seed], pkg, [0, 1]).findings))));
