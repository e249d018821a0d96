// Measures the server on three.js's sources, with edits to the constructor of Vector3. Run by scripts/bench-editor.
//   bench.mjs FOLDER [EDITS]
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

import { Client, assertEqualsCommandLine } from './client.mjs';

const FILE = 'math/Vector3.js';
const TYPED = 'z = Number( z );';
const CONDITIONAL = 'if ( x > 0 ) this.extra = 1;';
const [KEYSTROKE_GAP, FIELD_ROUNDS, SETTLE_EVERY] = [120, 5, 50];

const edits = Number(process.argv[3] ?? 1000);
// With 32, settling takes minutes.
const OPTIONS = ['--samples', '4'];
const client = new Client(path.resolve(process.argv[2]), OPTIONS);
const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share)];
const spread = (values) => `median ${quantile(values, 0.5).toFixed(0)} ms, worst ${quantile(values, 1).toFixed(0)} ms`;
const row = (name, value) => console.log(`| ${name} | ${value} |`);

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function megabytes(field) {
  const status = fs.readFileSync(`/proc/${client.child.pid}/status`, 'utf8');
  return Math.round(new RegExp(`${field}:\\s*(\\d+)`).exec(status)[1] / 1024);
}

const drafted = () => client.drafted(FILE);

/** An empty line at the end of the constructor. */
function openLine() {
  const end = client.find(FILE, 'this.z = z;') + 'this.z = z;'.length;
  client.splice(FILE, end, end, '\n\t\t');
  return end + 3;
}

async function measureKeystrokes(offset) {
  const times = [];
  for (let round = 0; round < 3; round++) {
    for (const [index, character] of [...TYPED].entries()) {
      times.push(
        await timed(() => client.pushOf(FILE, client.splice(FILE, offset + index, offset + index, character))),
      );
      await sleep(Math.max(0, KEYSTROKE_GAP - times.at(-1)));
    }
    client.splice(FILE, offset, offset + TYPED.length, '');
  }
  await drafted();
  row(`A keystroke, to diagnostics of that version (${times.length} keystrokes)`, spread(times));
}

async function measureConditionalField(offset) {
  const isReported = (diagnostics) =>
    diagnostics.some(({ code, message }) => code === 'conditional-field' && message.includes('`extra`'));
  const [first, reported, draft, settled] = [[], [], [], []];
  for (let round = 0; round < FIELD_ROUNDS; round++) {
    // A text of its own each time, so that no cache has seen it.
    const text = CONDITIONAL.replace('1', round + 1);
    const version = client.splice(FILE, offset, offset, text);
    const waits = [() => client.pushOf(FILE, version), () => client.pushOf(FILE, version, isReported), drafted];
    if (round === 0) waits.push(client.settle);
    for (const [index, time] of (await Promise.all(waits.map(timed))).entries())
      [first, reported, draft, settled][index].push(time);
    const shown = client
      .pushes(FILE)
      .filter((push) => push.version === version)
      .map(({ diagnostics }) => Number(isReported(diagnostics)));
    assert.match(shown.join(''), /^0*1+$/, 'the finding flickered');
    if (round === 0) assertEqualsCommandLine(client, ...OPTIONS);
    client.splice(FILE, offset, offset + text.length, '');
    await drafted();
  }
  row('A pasted conditional field, to diagnostics of that version', spread(first));
  row(`The same, until they report it (${FIELD_ROUNDS} times)`, spread(reported));
  row('The same, until the draft of the whole project', spread(draft));
  row(`The same, until it has settled with \`${OPTIONS.join(' ')}\` (once)`, `${settled[0].toFixed(0)} ms`);
}

async function measureComment(offset) {
  await client.settle();
  const times = [];
  for (let round = 0; round < FIELD_ROUNDS; round++) {
    client.splice(FILE, offset, offset, `// Note ${round}.\n\t\t`);
    times.push(await timed(client.settle));
  }
  assertEqualsCommandLine(client, ...OPTIONS);
  row(`A comment, until it has settled (${FIELD_ROUNDS} times)`, spread(times));
}

async function measureMemory(offset) {
  const samples = [];
  for (let edit = 1, length = 0; edit <= edits; edit++) {
    const text = edit % 2 ? `if ( x > ${edit} ) this.extra${edit} = 1;` : `z += ${edit};`;
    await client.pushOf(FILE, client.splice(FILE, offset, offset + length, text));
    length = text.length;
    if (edit % SETTLE_EVERY !== 0) continue;
    await client.settle();
    await client.request('textDocument/hover', client.at(FILE, 'this.|x'));
    samples.push(megabytes('VmRSS'));
  }
  const marks = [0.1, 0.25, 0.5, 0.75, 1].map((share) => Math.ceil(samples.length * share));
  const counts = marks.map((mark) => (mark * SETTLE_EVERY).toLocaleString('en')).join(', ');
  row(
    `Resident memory after ${counts} edits`,
    `${marks.map((mark) => samples[mark - 1]).join(', ')} MB; peak ${megabytes('VmHWM')} MB`,
  );
}

console.log(
  `${os.availableParallelism()} cores of ${os.cpus()[0].model}; load average ${os.loadavg()[0].toFixed(1)}\n`,
);
console.log('| Measured | Result |\n| --- | --- |');
const startUp = await timed(async () => {
  await client.initialize();
  client.open(FILE);
  await client.pushOf(FILE, 1);
});
row(`Start, to the first diagnostics (${(await client.settle()).files} files)`, `${startUp.toFixed(0)} ms`);
const offset = openLine();
await measureKeystrokes(offset);
await measureConditionalField(offset);
await measureComment(client.find(FILE, 'this.z = z;'));
if (edits >= SETTLE_EVERY) await measureMemory(openLine());
await client.stop();
