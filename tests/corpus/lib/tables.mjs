// The tables of scores, as rows of text with the headings first, and their two layouts.
import { isWarning } from './measure.mjs';
import { METRICS, answered, mean, pooled, right, share } from './scores.mjs';

const HEADINGS = ['sites', 'mega', 'mega-P', 'mega-R', 'unst-P', 'unst-R', 'answered', 'accuracy', 'all-mono', 'false-al', 'warn/kloc', 'judged', 'confirmed', 'happened'];
const STATES = ['monomorphic', 'polymorphic', 'megamorphic'];
// Confidence is printed with two digits, so these ranges leave no gaps.
const BANDS = [[0.9, 1], [0.75, 0.89], [0.6, 0.74], [0.45, 0.59], [0, 0.44]];

export const show = (value, digits = 2) => (value === undefined ? '' : Number.isNaN(value) ? '-' : value.toFixed(digits));
const count = (value) => value?.toLocaleString('en') ?? '';
const rate = (items, hit) => (items.length ? `${show(share(items, hit))} of ${count(items.length)}` : '-');

const scoreRow = (label, s) =>
  [label, count(s.sites), count(s.mega), ...Object.keys(METRICS).map((name) => show(s[name])), show(s.warnings, 1), count(s.judged), show(s.confirmed), show(s.happened)];

export const packageTable = (results) => [
  ['package', ...HEADINGS],
  ...results.map((result) => scoreRow(result.name + (result.tuned ? ' *' : ''), pooled([result]))),
  scoreRow('pooled', pooled(results)),
  scoreRow('mean', mean(results)),
];

export const setTable = (sets) => [
  ['set', ...HEADINGS],
  ...sets.flatMap(({ name, results }) => [scoreRow(`${name}, pooled`, pooled(results)), scoreRow(`${name}, mean`, mean(results))]),
];

const bandRows = (items, confidenceOf, cells) => BANDS.map(([low, high]) =>
  [`${show(low)} to ${show(high)}`, ...cells(items.filter((item) => low <= confidenceOf(item) && confidenceOf(item) <= high))]);

// How often the predicted state was V8's.
export const siteBandTable = (results) => [
  ['confidence', 'any state', ...STATES],
  ...bandRows(results.flatMap((result) => result.sites).filter(answered), (site) => site.confidence,
    (sites) => [sites, ...STATES.map((state) => sites.filter((site) => site.predicted === state))].map((some) => rate(some, right))),
];

export const findingBandTable = (results) => [
  ['confidence', 'warnings confirmed', 'warnings happened', 'notes confirmed', 'notes happened'],
  ...bandRows(results.flatMap((result) => result.verdicts), (verdict) => verdict.finding.confidence,
    (verdicts) => [true, false].map((warns) => verdicts.filter((verdict) => isWarning(verdict.finding) === warns))
      .flatMap((some) => [rate(some, (verdict) => verdict.confirmed), rate(some, (verdict) => verdict.happened)])),
];

const moved = (part, whole) => `${count(part)} of ${count(whole)} (${show((100 * part) / whole, 1)}%)`;

export const stabilityTable = (rows) => [
  ['set', 'sites changed', 'warnings changed'],
  ...rows.map((row) => [row.name, moved(row.movedSites, row.sites), moved(row.movedWarnings, row.warnings)]),
];

export const luckTable = (rows) => [
  ['set', 'warnings in either run', 'in both', 'their line named in both'],
  ...rows.map(({ name, either, both, named }) => [name, count(either), show(both / either), show(named / either)]),
];

export function plain(rows) {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows.map((row) => row.map((cell, column) => (column ? cell.padStart(widths[column]) : cell.padEnd(widths[0]))).join('  ').trimEnd()).join('\n');
}

export const markdown = ([headings, ...rows]) =>
  [headings, headings.map((_, column) => (column ? '--:' : '---')), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
