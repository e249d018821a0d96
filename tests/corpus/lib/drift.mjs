// How much the results move when every tenth function gains a statement that touches no object.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { placeOf } from './corpus.mjs';
import { isWarning, predict } from './measure.mjs';
import { sum } from './scores.mjs';

const FUNCTION_HEAD = /(\bfunction\b[^(]*\([^()]*\)|=>|^\s*(?!(if|for|while|switch|catch)\b)[\w$#]+\s*\([^()]*\))\s*\{$/;

// The statement goes at the end of a line, so every position stays as it was.
function edit(root, files) {
  let heads = 0;
  for (const file of files.map((name) => path.join(root, name))) {
    const lines = fs.readFileSync(file, 'utf8').split('\n');
    const edited = lines.map((line) => (FUNCTION_HEAD.test(line) && heads++ % 10 === 0 ? `${line} if (globalThis.tracing) { var spare = 1; }` : line));
    fs.writeFileSync(file, edited.join('\n'));
  }
}

function predictEdited(binary, pkg) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shapelint-stability-'));
  try {
    const root = path.join(scratch, 'packages', pkg.name);
    fs.cpSync(pkg.root, root, { recursive: true });
    fs.symlinkSync(path.resolve(pkg.root, '../../node_modules'), path.join(scratch, 'node_modules'));
    edit(root, pkg.files);
    return predict(binary, { ...pkg, root });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

const warningsOf = ({ findings }) => new Set(findings.filter(isWarning).map((finding) => `${placeOf(finding)}:${finding.rule}`));

// `before` is what `predict` gives for the package as it is.
export function drift(binary, pkg, before) {
  const after = predictEdited(binary, pkg);
  const [old, now] = [before, after].map(warningsOf);
  const warnings = [...new Set([...old, ...now])];
  return {
    sites: before.predictions.size,
    movedSites: [...before.predictions].filter(([key, site]) => after.predictions.get(key)?.state !== site.state).length,
    warnings: warnings.length,
    movedWarnings: warnings.filter((warning) => old.has(warning) !== now.has(warning)).length,
  };
}

export const totalDrift = (rows) =>
  Object.fromEntries(['sites', 'movedSites', 'warnings', 'movedWarnings'].map((key) => [key, sum(rows.map((row) => row[key]))]));
