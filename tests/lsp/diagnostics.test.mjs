// What is pushed and pulled, and that it is what the command line says.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';

import { root } from '../support/shapelint.mjs';
import { assertEqualsCommandLine, capable, positionAt, start, textIn } from './client.mjs';
import { ALWAYS, CLEAN, CONDITIONAL, FAULTY, MAIN, PADDING, taskWith, wholeWith } from './projects.mjs';

describe('pushing', { concurrency: 4 }, () => {
  test("every rule's example gives what the command line gives", async (t) => {
    const pages = path.join(root, 'docs/rules');
    const examples = fs.readdirSync(pages).flatMap((page) => {
      const code = /## Flagged[^]*?```js\n([^]*?)```/.exec(fs.readFileSync(path.join(pages, page), 'utf8'))?.[1];
      return code ? [[`${page}.js`, code]] : [];
    });
    const client = await start(t, Object.fromEntries(examples));
    for (const [name] of examples.slice(0, 5)) client.open(name);
    await client.settle();
    assert.ok(assertEqualsCommandLine(client) >= 13);
  });

  test('a diagnostic has its version, its accesses, and a link to its rule', async (t) => {
    const client = await start(t, FAULTY);
    client.open('task.js');
    const [{ range, source, message, relatedInformation, codeDescription }] = await client.pushOf('task.js', 1);
    assert.match(textIn(FAULTY['task.js'], range), /this\.trace/);
    assert.equal(source, 'shapelint');
    assert.match(message, /`trace`.*\ncost: .*\nevidence: .*\nhelp: /);
    assert.ok(
      relatedInformation.some(
        ({ location }) => location.uri === client.uri('main.js') && textIn(MAIN, location.range) === 'cost',
      ),
    );
    const page = fs.readFileSync(path.join(root, 'docs/rules/conditional-field.md'), 'utf8');
    assert.equal(fs.readFileSync(new URL(codeDescription.href), 'utf8'), page);
  });

  test('a client is sent only what it can take', async (t) => {
    const client = await start(t, FAULTY, { capabilities: {} });
    await client.settle();
    assert.deepEqual(Object.keys(client.diagnostics('task.js')[0]), ['range', 'severity', 'code', 'source', 'message']);
    assert.deepEqual(
      client.messages.filter(({ id, method }) => id && method),
      [],
    );
  });

  test('an unsaved buffer counts for the files that import it, until it is closed', async (t) => {
    const client = await start(t, {
      ...FAULTY,
      'main.js': MAIN.replace('i % 2 === 0', 'flag(i)').replace('\n', "\nimport { flag } from './flag.js';"),
      'flag.js': 'export const flag = (i) => true;\n',
      'shapelint.json': '{"entries": ["main.js"]}',
    });
    client.open('task.js');
    client.open('flag.js');
    await client.settle();
    const warns = () => client.diagnostics('task.js').some(({ severity }) => severity === 2);
    assert.ok(!warns());
    client.replace('flag.js', 'true', 'i % 2 === 0');
    await client.settle();
    assert.ok(warns());
    assertEqualsCommandLine(client);
    client.close('flag.js');
    await client.settle();
    assert.ok(!warns());
    assertEqualsCommandLine(client);
  });

  test('positions count UTF-16 units, whatever the line ends and odd characters', async (t) => {
    const client = await start(t, CLEAN);
    const odd = '/* 😀 é \0 \ud800 \\u0000 \u2028 */ ';
    client.open('task.js', `\uFEFF${taskWith(odd + ALWAYS).replaceAll('\n', '\r\n')}`);
    client.replace('task.js', 'export', 'export ');
    client.replace('task.js', ALWAYS, CONDITIONAL);
    client.replace('task.js', '😀', '😀😀');
    await client.settle();
    assert.match(textIn(client.text('task.js'), client.diagnostics('task.js')[0].range), /^this\.trace/);
    assert.equal(assertEqualsCommandLine(client), 1);
  });

  test('the changes of one message apply in order', async (t) => {
    const client = await start(t, CLEAN);
    client.open('task.js');
    const first = `\n\n${taskWith('X')}`;
    const range = { start: positionAt(first, first.indexOf('X')), end: positionAt(first, first.indexOf('X') + 1) };
    client.change('task.js', first.replace('X', CONDITIONAL), [{ text: first }, { range, text: CONDITIONAL }]);
    await client.settle();
    assert.equal(assertEqualsCommandLine(client), 1);
  });

  test('settings decide about notes and closed files', async (t) => {
    const files = {
      'test/a.js': wholeWith(CONDITIONAL),
      'b.js': wholeWith(CONDITIONAL),
      'shapelint.json': '{"overrides": [{"files": ["b.js"], "rules": {"conditional-field": "note"}}]}',
    };
    const client = await start(t, files, {
      initializationOptions: { closedFiles: false },
      capabilities: capable({ workspace: { configuration: true } }),
    });
    const severities = async () => (await client.settle(), client.diagnostics('b.js').map(({ severity }) => severity));
    assert.deepEqual(await severities(), []);
    client.open('b.js');
    assert.deepEqual(await severities(), [4]);
    client.notify('workspace/didChangeConfiguration', { settings: { shapelint: { notes: 'off' } } });
    assert.deepEqual(await severities(), []);
    client.settings = { notes: 'information' };
    client.notify('workspace/didChangeConfiguration', { settings: null });
    assert.equal((await client.pushOf('b.js', 1))[0].severity, 3);
    client.close('b.js');
    assert.deepEqual(await severities(), []);
  });
});

describe('pulling', { concurrency: 4 }, () => {
  const pulling = (workspace) => ({ capabilities: capable({ textDocument: { diagnostic: {} }, workspace }) });
  const refreshing = pulling({ diagnostics: { refreshSupport: true } });
  const pull = (client, name, previousResultId) =>
    client.request('textDocument/diagnostic', { ...client.document(name), previousResultId });
  const refresh = (client) => client.next(({ method }) => method === 'workspace/diagnostic/refresh');

  test('a client that cannot be told to pull again gets settled answers, and no pushes', async (t) => {
    const client = await start(t, { ...FAULTY, ...PADDING }, pulling({}));
    assert.equal(client.initialized.capabilities.diagnosticProvider.interFileDependencies, true);
    assert.equal((await pull(client, 'task.js')).items.length, 1, 'a closed file');
    client.open('task.js');
    const first = await pull(client, 'task.js');
    assert.equal(first.items[0].code, 'conditional-field');
    assert.deepEqual(await pull(client, 'task.js', first.resultId), { kind: 'unchanged', resultId: first.resultId });
    client.replace('task.js', 'if (traced) ', '');
    assert.deepEqual((await pull(client, 'task.js', first.resultId)).items, []);
    assert.equal(client.pushed.size, 0);
  });

  test('an edit of another file asks for a new pull', async (t) => {
    const client = await start(t, { ...FAULTY, ...PADDING }, refreshing);
    client.open('task.js');
    client.open('main.js');
    const lineOfAccess = ({ items }) =>
      items[0].relatedInformation.find(({ location }) => location.uri === client.uri('main.js')).location.range.start
        .line;
    const before = lineOfAccess(await pull(client, 'task.js'));
    await client.settle();
    client.splice('main.js', 0, 0, '\n\n');
    await refresh(client);
    assert.equal(lineOfAccess(await pull(client, 'task.js')), before + 2);
  });

  test('the workspace reports what has changed', async (t) => {
    const client = await start(t, FAULTY, refreshing);
    const { items } = await client.request('workspace/diagnostic', { previousResultIds: [] });
    assert.deepEqual(
      items.map(({ uri, version, items }) => [uri, version, items.length]),
      [[client.uri('task.js'), null, 1]],
    );
    const previousResultIds = [{ uri: items[0].uri, value: items[0].resultId }];
    assert.deepEqual(await client.request('workspace/diagnostic', { previousResultIds }), { items: [] });
    fs.rmSync(path.join(client.folder, 'task.js'));
    client.touched('task.js', 3);
    const after = await client.request('workspace/diagnostic', { previousResultIds });
    assert.deepEqual(
      after.items.map(({ uri, items }) => [uri, items]),
      [[client.uri('task.js'), []]],
    );
  });
});
