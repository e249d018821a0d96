// Many things at once, in a random order: every request must be answered, and the end must be the command line's.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { writeFiles } from '../support/shapelint.mjs';
import { assertEqualsCommandLine, positionAt, start } from './client.mjs';
import { ALWAYS, CONDITIONAL, FAULTY, MAIN, PADDING, taskWith, wholeWith } from './projects.mjs';

const TEXTS = {
  'task.js': [taskWith(ALWAYS), taskWith(CONDITIONAL), taskWith('this.trace = 1;\n    delete this.cost;')],
  'main.js': [MAIN, `\n${MAIN}tasks[0].late = 1;\n`],
  'whole.js': [wholeWith(CONDITIONAL), wholeWith(ALWAYS), ''],
};
const REQUESTS = [
  'textDocument/hover',
  'textDocument/inlayHint',
  'textDocument/codeAction',
  'shapelint/transitionTree',
];

async function storm(t, padding, seed) {
  const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const any = (list) => list[below(list.length)];
  const client = await start(t, { ...FAULTY, 'whole.js': '', ...padding });
  const answers = [];
  const somewhere = (name) => below(client.text(name).length + 1);
  const ask = (name) => {
    const position = positionAt(client.text(name), somewhere(name));
    const place = below(2) ? { position } : { range: { start: { line: 0, character: 0 }, end: position } };
    answers.push(client.call(any(REQUESTS), { ...client.document(name), ...place }, `storm ${answers.length}`));
    if (below(4) === 0) client.notify('$/cancelRequest', { id: `storm ${below(answers.length)}` });
  };
  const scribble = (name) => {
    const offset = somewhere(name);
    client.splice(
      name,
      offset,
      Math.min(offset + below(9), client.text(name).length),
      any(['', '{', '.\n', 'x', '\r\n', '`']),
    );
  };
  const rewrite = (name) => client.change(name, any(TEXTS[name]));
  const overwrite = (name) => {
    writeFiles(client.folder, { [name]: any(TEXTS[name]) });
    client.touched(name);
  };
  for (let step = 0; step < 200; step++) {
    const name = any(Object.keys(TEXTS));
    if (client.buffers.has(client.uri(name)))
      any([ask, ask, scribble, rewrite, rewrite, overwrite, (open) => client.close(open)])(name);
    else any([overwrite, (closed) => client.open(closed)])(name);
    if (below(3) === 0) await sleep(below(30) ? below(20) : 400);
  }
  for (const name of Object.keys(TEXTS)) if (client.buffers.has(client.uri(name))) rewrite(name);
  for (const { error } of await Promise.all(answers))
    assert.ok([undefined, -32800, -32801].includes(error?.code), error?.message);
  await client.settle();
  assertEqualsCommandLine(client);
}

const seed = Number(process.env.STORM_SEED ?? 1);
test('in a small project', (t) => storm(t, {}, seed));
test('in a large project', (t) => storm(t, PADDING, seed + 1));
