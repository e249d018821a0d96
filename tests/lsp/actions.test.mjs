// Code actions. Each is applied, and judged by what the server says afterwards.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';

import { run } from '../support/shapelint.mjs';
import { CAPABILITIES, applyEdits, capable, start } from './client.mjs';
import { CONDITIONAL, FAULTY, PADDING, taskWith, wholeWith } from './projects.mjs';

async function actionsFor(client, name, only) {
  if (!client.buffers.has(client.uri(name))) client.open(name);
  await client.settle();
  const diagnostics = client.diagnostics(name).slice(0, 1);
  return client.request('textDocument/codeAction', {
    ...client.document(name),
    range: diagnostics[0].range,
    context: { diagnostics, only },
  });
}

async function apply(client, { edit }) {
  const changes =
    edit.documentChanges?.map(({ textDocument, edits }) => [textDocument.uri, edits]) ?? Object.entries(edit.changes);
  for (const [uri, edits] of changes) client.change(uri, applyEdits(client.text(uri), edits));
  await client.settle();
}

const titled = (actions, title) => actions.find((action) => title.test(action.title));
const fixIn = (actions) => titled(actions, /^(?!Suppress)/);

describe('suppressing', { concurrency: 4 }, () => {
  const COMMENT = '// shapelint-disable-next-line';
  const cases = {
    'on a line of its own, with the indentation and line ends of the file': [
      wholeWith(CONDITIONAL).replaceAll('\n', '\r\n'),
      `\r\n    ${COMMENT} conditional-field\r\n    if (traced)`,
    ],
    'by adding to a comment that is there': [
      wholeWith(`${COMMENT} late-field -- why\n${CONDITIONAL}`),
      `${COMMENT} late-field, conditional-field -- why\n`,
    ],
    "without parting another tool's comment from its line": [
      wholeWith(`// eslint-disable-next-line curly\n${CONDITIONAL}`),
      'curly\nif (traced) /* shapelint-disable-line conditional-field */ this.trace',
    ],
    'without changing the text of a template': [
      wholeWith('cost = `first\nsecond ${traced && (this.trace = [])}`;'),
      '`first\nsecond ${traced && (/* shapelint-disable-line conditional-field */ this.trace',
    ],
    'within the line, where a comment ends on it': [
      wholeWith('/* first\nsecond */ if (traced) this.trace = [];'),
      '/* first\nsecond */ if (traced) /* shapelint-disable-line conditional-field */ this.trace',
    ],
  };
  for (const [name, [text, expected]] of Object.entries(cases)) {
    test(name, async (t) => {
      const client = await start(t, { 'a.js': text, 'shapelint.json': '{"rules": {"unused-suppression": "off"}}' });
      await apply(client, titled(await actionsFor(client, 'a.js'), /^Suppress conditional-field on this line$/));
      assert.ok(client.text('a.js').includes(expected), client.text('a.js'));
      assert.deepEqual(client.rules('a.js'), []);
    });
  }

  test('in the whole file, below a hashbang', async (t) => {
    const client = await start(t, { 'a.js': `#!/usr/bin/env node\n${wholeWith(CONDITIONAL)}` });
    await apply(client, titled(await actionsFor(client, 'a.js'), /in this file$/));
    assert.match(client.text('a.js'), /^#!.*\n\/\/ shapelint-disable conditional-field\nexport/);
    assert.deepEqual(client.rules('a.js'), []);
  });
});

describe('fixing', { concurrency: 4 }, () => {
  const resolving = capable({
    textDocument: {
      codeAction: {
        ...CAPABILITIES.textDocument.codeAction,
        dataSupport: true,
        resolveSupport: { properties: ['edit'] },
      },
    },
    workspace: { workspaceEdit: { documentChanges: true } },
  });

  test("a quick fix makes the command line's edit, and cures its finding", async (t) => {
    const client = await start(t, FAULTY);
    const action = fixIn(await actionsFor(client, 'task.js'));
    assert.equal(action.kind, 'quickfix');
    assert.equal(action.diagnostics[0].code, 'conditional-field');
    await apply(client, action);
    assert.deepEqual(client.rules('task.js'), []);
    run(['--fix', '--unsafe-fixes'], { cwd: client.folder });
    assert.equal(client.text('task.js'), fs.readFileSync(path.join(client.folder, 'task.js'), 'utf8'));
  });

  test('in a large project, the edit comes when the action is chosen', async (t) => {
    const client = await start(t, { ...FAULTY, ...PADDING }, { capabilities: resolving });
    const action = fixIn(await actionsFor(client, 'task.js'));
    assert.equal(action.edit, undefined);
    const resolved = await client.request('codeAction/resolve', action);
    assert.deepEqual(resolved.edit.documentChanges[0].textDocument, { uri: client.uri('task.js'), version: 1 });
    await apply(client, resolved);
    assert.deepEqual(client.rules('task.js'), []);
    assert.match((await client.call('codeAction/resolve', action)).error.message, /has changed/);
  });

  test('no fix is offered for text that was not analysed', async (t) => {
    const client = await start(t, FAULTY);
    client.open('task.js');
    client.change('task.js', `(((\n${taskWith(CONDITIONAL)}`);
    assert.equal(fixIn(await actionsFor(client, 'task.js')), undefined);
  });

  test('`only` is honoured, and "fix all" leaves out what a program could observe', async (t) => {
    const client = await start(t, FAULTY);
    assert.deepEqual(await actionsFor(client, 'task.js', ['refactor', 'quick']), []);
    assert.equal(fixIn(await actionsFor(client, 'task.js', ['quickfix'])).isPreferred, false);
    assert.deepEqual(await actionsFor(client, 'task.js', ['source.fixAll']), []);
  });

  test('"fix all" makes the edits of `--fix`', async (t) => {
    const text = `${wholeWith(CONDITIONAL)}const points = [];
for (let i = 0; i < 100; i++) {
  const point = {};
  point.x = i;
  point.y = i;
  points.push(point, { x: i, y: 0 });
}
for (let round = 0; round < 200; round++) for (const point of points) total += point.x;
`;
    const client = await start(t, { 'a.js': text });
    const [action, ...others] = await actionsFor(client, 'a.js', ['source.fixAll']);
    assert.deepEqual([action.kind, others], ['source.fixAll.shapelint', []]);
    await apply(client, action);
    assert.deepEqual(client.rules('a.js'), ['conditional-field']);
    run(['--fix'], { cwd: client.folder });
    assert.equal(client.text('a.js'), fs.readFileSync(path.join(client.folder, 'a.js'), 'utf8'));
  });
});
