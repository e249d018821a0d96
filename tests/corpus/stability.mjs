// Measures how much the results move when every tenth function gains a statement that touches no object.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { DEFAULT_CORPUS, openCorpus } from './lib/corpus.mjs';

const USAGE = 'usage: stability.mjs SHAPELINT [CORPUS_DIR] [--only NAME] [--max-sites X] [--max-warnings X]';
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

function results(binary, cwd, files) {
  const call = (...args) => {
    const { error, status, stdout } = spawnSync(binary, [...args, '--format', 'json', ...files], { cwd, encoding: 'utf8', maxBuffer: 2 ** 30, timeout: 120_000 });
    if (error || (status !== 0 && status !== 1)) throw new Error(`shapelint failed in ${cwd}`);
    return JSON.parse(stdout);
  };
  const place = (at) => `${at.file}:${at.line}:${at.column}`;
  return {
    states: new Map(call('sites').sites.map((site) => [`${place(site)}:${site.access}`, site.state])),
    warnings: new Set(call().findings.filter((finding) => finding.level !== 'note').map((finding) => `${place(finding)}:${finding.rule}`)),
  };
}

function compare(binary, pkg, scratch) {
  const root = path.join(scratch, 'packages', pkg.name);
  fs.cpSync(pkg.root, root, { recursive: true });
  const before = results(binary, root, pkg.files);
  edit(root, pkg.files);
  const after = results(binary, root, pkg.files);
  const warnings = [...new Set([...before.warnings, ...after.warnings])];
  return {
    sites: before.states.size,
    movedSites: [...before.states].filter(([site, state]) => after.states.get(site) !== state).length,
    warnings: warnings.length,
    movedWarnings: warnings.filter((warning) => before.warnings.has(warning) !== after.warnings.has(warning)).length,
  };
}

const describe = (row) => `${row.movedSites}/${row.sites} sites and ${row.movedWarnings}/${row.warnings} warnings changed`;

function main() {
  const options = { only: { type: 'string' }, 'max-sites': { type: 'string', default: '1' }, 'max-warnings': { type: 'string', default: '1' } };
  const { values, positionals: [binary, dir = DEFAULT_CORPUS] } = parseArgs({ allowPositionals: true, options });
  if (!binary) throw new Error(USAGE);
  const { cache, packages } = openCorpus(dir, values.only);
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shapelint-stability-'));
  process.on('exit', () => fs.rmSync(scratch, { recursive: true, force: true }));
  fs.symlinkSync(path.join(cache, 'node_modules'), path.join(scratch, 'node_modules'));

  const total = { sites: 0, movedSites: 0, warnings: 0, movedWarnings: 0 };
  for (const pkg of packages) {
    const row = compare(path.resolve(binary), pkg, scratch);
    console.log(`${pkg.name}: ${describe(row)}`);
    for (const key of Object.keys(total)) total[key] += row[key];
  }
  // With no sites or no warnings the share is NaN, which fails.
  const holds = total.movedSites / total.sites <= Number(values['max-sites']) && total.movedWarnings / total.warnings <= Number(values['max-warnings']);
  console.log(`${holds ? 'ok' : 'FAIL'} stability: ${describe(total)}`);
  return holds ? 0 : 1;
}

try {
  process.exitCode = main();
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
