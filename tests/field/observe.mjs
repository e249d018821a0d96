// Usage: observe.mjs [DIR] [--only NAME,...]    Needs Node 24.
// Runs each field case under V8's logging, and counts the unstable inline caches in its own files.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';

const DEFAULT_CASES = fileURLToPath(new URL('../../fixtures/field', import.meta.url));
const FLAGS = ['--log-ic', '--log-code', '--no-logfile-per-isolate', '--max-lazy', '--no-sparkplug', '--no-maglev', '--no-opt'];
const STATES = { 1: 'monomorphic', P: 'polymorphic', N: 'megamorphic' };

function logOf(command) {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'shapelint-observe-'));
  try {
    const log = path.join(scratch, 'v8.log');
    execFileSync(process.execPath, [...FLAGS, `--logfile=${log}`, ...command], { stdio: 'pipe' });
    return fs.readFileSync(log, 'utf8').split('\n').map((line) => line.split(','));
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}

function observe(folder, script) {
  const code = [];
  const isOwn = (pc) => code.some(([start, size]) => start <= pc && pc < start + size);
  const caches = new Map();
  for (const fields of logOf(script.endsWith('client.mjs') ? [script, path.basename(folder)] : [script])) {
    if (fields[0] === 'code-creation' && fields[6].includes(folder)) code.push([Number(fields[4]), Number(fields[5])]);
    if (/^(Load|Store)IC$/.test(fields[0]) && fields[6] in STATES && isOwn(Number(fields[1]))) caches.set(fields[1], STATES[fields[6]]);
  }
  const seen = [...caches.values()].filter((state) => state !== 'monomorphic');
  return [...Map.groupBy(seen, String)].map(([name, all]) => `${name} ${all.length}`).join(', ') || 'all monomorphic';
}

const { values, positionals: [root = DEFAULT_CASES] } = parseArgs({ allowPositionals: true, options: { only: { type: 'string' } } });
for (const name of values.only?.split(',') ?? fs.readdirSync(root).sort()) {
  for (const kind of ['before', 'after', 'quiet']) {
    const folder = path.resolve(root, name, kind);
    const scripts = ['../client.mjs', 'main.mjs', 'main.cjs', 'main.ts'].map((file) => path.join(folder, file));
    const script = fs.existsSync(folder) && scripts.find(fs.existsSync);
    if (script) console.log(`${name}/${kind}: ${observe(folder, script)}`);
  }
}
