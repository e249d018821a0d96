// Turns measured packages into scores. A share of nothing is NaN, which fails any minimum.
import { isWarning } from './measure.mjs';

const mega = (state) => state === 'megamorphic';
export const unstable = (state) => state === 'polymorphic' || mega(state);
export const answered = (site) => site.predicted !== 'unknown';
export const right = (site) => site.predicted === site.state;
const always = () => true;

// name: [which sites count, which of those are hits, how many of them a package needs to enter the mean]
export const METRICS = {
  precision: [(s) => mega(s.predicted), (s) => mega(s.state), 5],
  recall: [(s) => mega(s.state), (s) => mega(s.predicted), 5],
  'unstable-precision': [(s) => unstable(s.predicted), (s) => unstable(s.state), 5],
  'unstable-recall': [(s) => unstable(s.state), (s) => unstable(s.predicted), 5],
  answered: [always, answered, 1],
  accuracy: [answered, right, 1],
  baseline: [answered, (s) => s.state === 'monomorphic', 1],
  'false-alarms': [(s) => mega(s.predicted), (s) => s.state === 'monomorphic', 5],
};

export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
export const share = (items, hit) => items.filter(hit).length / items.length;

export function pooled(results) {
  const sites = results.flatMap((result) => result.sites);
  const scores = { sites: sites.length, mega: sites.filter((site) => mega(site.state)).length };
  for (const [name, [counts, hit]] of Object.entries(METRICS)) scores[name] = share(sites.filter(counts), hit);
  scores.warnings = (1000 * sum(results.map((r) => r.findings.filter(isWarning).length))) / sum(results.map((r) => r.lines));
  const verdicts = results.flatMap((result) => result.verdicts).filter((verdict) => isWarning(verdict.finding));
  scores.judged = verdicts.length;
  scores.confirmed = share(verdicts, (verdict) => verdict.confirmed);
  scores.happened = share(verdicts, (verdict) => verdict.happened);
  return scores;
}

export function mean(results) {
  const scores = {};
  for (const [name, [counts, , enough]] of [...Object.entries(METRICS), ['warnings', [always, null, 1]]]) {
    const shares = results.filter((result) => result.sites.filter(counts).length >= enough).map((result) => pooled([result])[name]);
    scores[name] = sum(shares) / shares.length;
  }
  return scores;
}
