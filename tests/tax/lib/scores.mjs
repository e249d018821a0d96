// Sets findings against the recorded shares of CPU time. docs/cost.md explains the scores.
import { isTax, total } from './table.mjs';

const PAYING = 0.005; // Of all CPU time.
const LEAST_TAX = 0.02; // A package with less enters no mean of coverage.
const SHOWN = 8; // Related places of one sort that a reader takes in,
const MOST_WARNINGS = 15; // and warnings.

const shown = ({ related }, isAccess) => related.filter(({ kind }) => (kind === 'access') === isAccess).slice(0, SHOWN);

// A place names its first line. A row for a whole function is shared equally among its lines.
export function shareOn(findings, rows) {
  const places = findings.flatMap((finding) => [finding, ...shown(finding, true), ...shown(finding, false)]);
  const named = ({ file, from, to }) => new Set(places.filter((at) => at.file === file && from <= at.line && at.line <= to).map((at) => at.line));
  return total(rows.map((row) => ({ share: (row.share * named(row).size) / (row.to - row.from + 1) })));
}

export function scoreFindings(findings, rows) {
  const taxes = rows.filter(isTax);
  const spent = rows.filter((row) => row.file !== '-');
  const warnings = findings.filter(({ level }) => level !== 'note').sort((a, b) => a.rank - b.rank);
  const tax = total(taxes);
  const coveredBy = (chosen) => (tax >= LEAST_TAX ? shareOn(chosen, taxes) / tax : NaN);
  const paid = warnings.filter((warning) => shareOn([warning], spent) >= PAYING).length;
  return {
    tax,
    covered: coveredBy(warnings.slice(0, MOST_WARNINGS)),
    'first-5': coveredBy(warnings.slice(0, 5)),
    'or-notes': coveredBy(findings),
    paying: paid / warnings.length,
    warnings: warnings.length,
  };
}
