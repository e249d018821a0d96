// Runs the probes in Chromium, each in a frame of its own. Its V8 cannot print objects in full, so a receiver's map is
// taken from the log, by a load that misses its cache and has the label for its key.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const SWITCHES = ['--headless', '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking',
  '--disable-component-update', '--disable-sync', ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];

// The first load migrates a receiver whose map is deprecated, and is then not logged.
const HARNESS = `
  let seen, loads = 0;
  function dump(label, o) {
    const load = new Function('o', 'o["@@' + label + ' ' + loads++ + '"]');
    %EnsureFeedbackVectorForFunction(load);
    load(o);
    load(o);
  }
  function start(file, body) {
    seen = [];
    const realm = document.documentElement.appendChild(document.createElement('iframe')).contentWindow;
    realm.eval('(function (__probe) {' + body + '\\n})')((o, name) => {
      if (!seen.includes(o)) seen.push(o);
      dump('read ' + file + ' ' + seen.indexOf(o) + ' ' + name, o);
      return o;
    });
  }
  const finish = (file) => seen.forEach((o, index) => dump('end ' + file + ' ' + index, o));`;

// Promise jobs run between two scripts.
function page(probes) {
  const literal = (text) => JSON.stringify(text).replaceAll('<', '\\u003c');
  const scripts = probes.flatMap(({ file, body }) => [`start(${literal(file)}, ${literal(body)})`, `finish(${literal(file)})`]);
  return [HARNESS, ...scripts].map((script) => `<script>${script}</script>`).join('\n');
}

// The log of the process that showed the page.
function capture(browser, flags, probes) {
  const scratch = mkdtempSync(join(tmpdir(), 'probes-'));
  try {
    writeFileSync(join(scratch, 'probes.html'), page(probes));
    const output = execFileSync(browser, [...SWITCHES, `--user-data-dir=${join(scratch, 'profile')}`,
      `--js-flags=${['--log-ic', ...flags.filter((flag) => !flag.startsWith('--interrupt-budget'))].join(' ')}`, '--dump-dom', pathToFileURL(join(scratch, 'probes.html')).href],
    { cwd: scratch, encoding: 'latin1', stdio: ['ignore', 'pipe', 'pipe'], maxBuffer: 1 << 28, timeout: 120_000 });
    const log = readdirSync(scratch).filter((name) => name.endsWith('v8.log'))
      .map((name) => readFileSync(join(scratch, name), 'latin1')).find((text) => text.includes(',@@read '));
    if (!log) throw new Error(`${browser} logged no probe`);
    return { output, log };
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

// `probes` is a list of { file, body }. Returns what was printed and logged, and a { label, map } for each receiver.
export function runInChrome(browser, flags, probes) {
  const { output, log } = capture(browser, flags, probes);
  const details = new Map();
  const dumps = [];
  for (const line of log.split('\n')) {
    const fields = line.split(',');
    if (fields[0] === 'map-details') details.set(BigInt(fields[2]), line);
    if (fields[0] !== 'LoadIC' || !fields[8].startsWith('@@')) continue;
    const address = BigInt(fields[7]);
    const text = details.get(address);
    const elements = text.includes('type: JS_ARRAY_TYPE') && text.match(/elements kind: (\w+)/)[1];
    dumps.push({ label: fields[8].slice(2), map: { address, dictionary: text.includes('- dictionary_map'), elements } });
  }
  return { output, log, dumps };
}
