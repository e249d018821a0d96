// Runs shapelint on a package, and sets its answers beside the truth.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { TRUTH_COLUMNS, placeOf } from './corpus.mjs';
import { judge } from './judge.mjs';
import { readMeetings } from './meetings.mjs';

export const siteKey = (site) => `${placeOf(site)}:${site.access}`;
export const isWarning = (finding) => finding.level !== 'note';

export function shapelint(binary, args, pkg, statuses) {
  const options = { cwd: pkg.root, encoding: 'utf8', maxBuffer: 2 ** 30, timeout: 120_000 };
  const { error, status, signal, stdout, stderr } = spawnSync(path.resolve(binary), [...args, '--target', 'node24', '--format', 'json', ...pkg.files], options);
  if (error || !statuses.includes(status)) {
    throw new Error(`${pkg.name}: shapelint failed: ${error?.message ?? `exit ${status ?? signal} ${stderr.split('\n')[0]}`}`);
  }
  return JSON.parse(stdout);
}

export function predict(binary, pkg) {
  const predictions = new Map(shapelint(binary, ['sites'], pkg, [0]).sites.map((site) => [siteKey(site), site]));
  return { predictions, findings: shapelint(binary, [], pkg, [0, 1]).findings };
}

// A package on which shapelint fails scores as if every answer were `unknown`, and hides no other.
export function measure(binary, pkg, allSites = false) {
  const result = { ...pkg, predictions: new Map(), findings: [], failed: false };
  try {
    Object.assign(result, predict(binary, pkg));
  } catch (error) {
    console.error(error.message);
    result.failed = true;
  }
  const linesOf = (file) => fs.readFileSync(path.join(pkg.root, file), 'utf8').trimEnd().split('\n');
  result.lines = pkg.files.flatMap(linesOf).length;
  result.sites = fs.readFileSync(pkg.truth, 'utf8').trimEnd().split('\n').slice(1)
    .map((row) => Object.fromEntries(row.split('\t').map((value, index) => [TRUTH_COLUMNS[index], value])))
    .filter((site) => allSites || !site.note)
    .map((site) => {
      const { state = 'unknown', confidence } = result.predictions.get(siteKey(site)) ?? {};
      return { ...site, predicted: state, confidence };
    });
  result.verdicts = judge(result.findings, result.sites, { ...readMeetings(pkg.meetings), linesOf });
  return result;
}
