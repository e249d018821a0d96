// Scores a shapelint binary on the field cases; see fixtures/field/README.md.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const MARK = /[ \t]*\/\/ expect: *([a-z|-]+).*/;
const DEFAULT_CASES = fileURLToPath(new URL('../../fixtures/field', import.meta.url));
const TIMEOUT_MS = 30_000;

function fail(message) {
  console.error(`${message}\nusage: score.mjs SHAPELINT_BINARY [DIR] [--min X]   (X from 0 to 1)`);
  process.exit(2);
}

function readArguments() {
  let parsed;
  try {
    parsed = parseArgs({ allowPositionals: true, options: { min: { type: 'string', default: '0' } } });
  } catch (error) {
    fail(error.message);
  }
  const [binary, root = DEFAULT_CASES, ...extra] = parsed.positionals;
  const min = Number.parseFloat(parsed.values.min);
  if (!binary || extra.length > 0 || !(min >= 0 && min <= 1)) fail('bad arguments');
  for (const given of [binary, root]) if (!fs.existsSync(given)) fail(`not found: ${given}`);
  return { binary: path.resolve(binary), root, min };
}

// Copies a case's files without their marks, and returns the marks.
function copyBlanked(from, to) {
  const marks = [];
  for (const file of fs.readdirSync(from)) {
    const lines = fs.readFileSync(path.join(from, file), 'utf8').split('\n');
    lines.forEach((text, index) => {
      const match = MARK.exec(text);
      if (match) marks.push({ file, line: index + 1, rules: match[1].split('|'), noteIsEnough: match[0].includes('(note)') });
    });
    fs.writeFileSync(path.join(to, file), lines.map((text) => text.replace(MARK, '')).join('\n'));
  }
  return marks;
}

function lint(binary, cwd) {
  const run = spawnSync(binary, ['--format', 'json', '.'], { cwd, encoding: 'utf8', timeout: TIMEOUT_MS });
  if (run.error) throw run.error;
  if (run.status !== 0 && run.status !== 1) throw new Error(`ended with ${run.signal ?? `status ${run.status}`}`);
  const { findings } = JSON.parse(run.stdout);
  if (!Array.isArray(findings)) throw new Error('no findings array');
  return findings;
}

const isWarning = (finding) => finding.level === 'warning' || finding.level === 'error';

const covers = (finding, mark) =>
  mark.rules.includes(finding.rule) &&
  [finding, ...(finding.related ?? [])].some((at) => path.posix.normalize(at.file) === mark.file && at.line === mark.line);

// Returns what is wrong with one before/, after/ or quiet/ folder; an empty list is a pass.
function problemsOf(binary, folder, kind) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shapelint-'));
  try {
    const marks = copyBlanked(folder, scratch);
    const findings = lint(binary, scratch);
    const warnings = findings.filter(isWarning);
    if (kind !== 'before') return warnings.map((f) => `unwanted ${f.rule} at ${f.file}:${f.line}`);
    if (marks.length === 0) return ['the case has no marked line'];
    const problems = marks
      .filter((mark) => !findings.some((finding) => covers(finding, mark)))
      .map((mark) => `no ${mark.rules.join('|')} at ${mark.file}:${mark.line}`);
    return warnings.length > 0 || marks.every((mark) => mark.noteIsEnough) ? problems : [...problems, 'no warning'];
  } catch (error) {
    return [`run failed: ${error.message.split('\n')[0]}`];
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }
}

const { binary, root, min } = readArguments();
const tally = { before: { passed: 0, total: 0 }, after: { passed: 0, total: 0 }, quiet: { passed: 0, total: 0 } };
for (const name of fs.readdirSync(root).sort()) {
  for (const [kind, count] of Object.entries(tally)) {
    const folder = path.join(root, name, kind);
    if (!fs.existsSync(folder)) continue;
    const problems = problemsOf(binary, folder, kind);
    count.total++;
    if (problems.length === 0) count.passed++;
    else console.log(`MISS ${name}/${kind}: ${problems.join('; ')}`);
  }
}

const counts = Object.values(tally);
if (counts.every(({ total }) => total === 0)) fail(`no cases in ${root}`);
const [caught, clean, quiet] = counts.map(({ passed, total }) => `${passed}/${total}`);
console.log(`field: caught ${caught}, fixed clean ${clean}, quiet ${quiet}`);
process.exitCode = counts.some(({ passed, total }) => total > 0 && passed / total < min) ? 1 : 0;
