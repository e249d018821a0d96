// The life of a session, and messages that are broken.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { test } from 'node:test';

import { run, scratch } from '../support/shapelint.mjs';
import { Client, assertEqualsCommandLine, capable, frame, start } from './client.mjs';
import { ALWAYS, CLEAN, CONDITIONAL, FAULTY } from './projects.mjs';

const errorOf = async (response) => (await response).error?.code;

test('requests are refused before `initialize` and after `shutdown`', async () => {
  const client = new Client(scratch(FAULTY), ['--stdio']);
  assert.equal(await errorOf(client.call('textDocument/hover', {})), -32002);
  client.open('task.js', '');
  const { capabilities, serverInfo } = await client.initialize();
  assert.equal(serverInfo.name, 'shapelint');
  assert.equal(capabilities.textDocumentSync.change, 2);
  assert.equal(capabilities.diagnosticProvider, undefined);
  assert.equal(await errorOf(client.call('initialize', {})), -32600);
  await client.settle();
  assert.deepEqual(client.rules('task.js'), ['conditional-field'], 'the early `didOpen` was dropped');
  assert.equal(await client.request('shutdown'), null);
  assert.equal(await errorOf(client.call('textDocument/hover', {})), -32600);
  client.notify('exit');
  assert.equal(await client.ended, 0);
});

test('without `shutdown`, the status is 1', async () => {
  for (const leave of [
    (client) => client.notify('exit'),
    (client) => client.child.stdin.end('Content-Length: 9\r\n\r\n{'),
  ]) {
    const client = new Client(scratch(FAULTY));
    await client.request('initialize', { capabilities: {} });
    leave(client);
    assert.equal(await client.ended, 1);
    assert.equal(client.stderr, '');
  }
});

test('the server ends with the process of its client', async () => {
  const editor = spawn(process.execPath, ['-e', 'process.stdin.resume()']);
  const byParameter = new Client(null);
  const byOption = new Client(null, [`--clientProcessId=${editor.pid}`]);
  await Promise.all([byParameter.initialize({ processId: editor.pid }), byOption.initialize()]);
  editor.stdin.end();
  assert.deepEqual(await Promise.all([byParameter.ended, byOption.ended]), [1, 1]);
});

test('messages may be split, joined, and have other headers; ids may be strings', async (t) => {
  const client = await start(t, {});
  const body = (id) => JSON.stringify({ jsonrpc: '2.0', id, method: 'shapelint/settle' });
  const answers = ['é😀', 0, 'third'].map((id) => client.next((message) => message.id === id));
  for (const byte of Buffer.from(frame(body('é😀'))))
    await new Promise((done) => client.child.stdin.write(Buffer.of(byte), done));
  client.write(
    `Content-Type: application/vscode-jsonrpc; charset=utf-8\r\n${frame(body(0)).toLowerCase()}${frame(body('third'))}`,
  );
  for (const { result } of await Promise.all(answers)) assert.equal(result.settled, true);
});

test('a bad message gets its error, and the server goes on', async (t) => {
  const client = await start(t, FAULTY);
  const cases = [
    [frame('{"jsonrpc":"2.0","id":1,'), -32700],
    [frame(''), -32700],
    [frame('{} {}'), -32700],
    [frame('['.repeat(100_000)), -32700],
    [`Content-Length: many\r\n\r\n{"id":"${'x'.repeat(5000)}"}`, -32700],
    [frame('[]'), -32600],
    [frame('7'), -32600],
    [frame('{"id":{},"method":"shutdown"}'), -32600],
    [frame('{"id":"a","method":3}'), -32600],
    [frame('{"id":"b","method":"textDocument/rename"}'), -32601],
    [frame('{"id":"c","method":"$/unknown"}'), -32601],
    [frame('{"id":"d","method":"textDocument/didOpen"}'), -32601],
  ];
  for (const [bytes, code] of cases) {
    client.write(bytes);
    assert.equal(await errorOf(client.next((message) => message.error)), code, bytes.slice(0, 80));
  }
  await client.settle();
  assert.deepEqual(client.rules('task.js'), ['conditional-field']);
});

test('bad parameters of a request are invalid; a column past the end is clamped', async (t) => {
  const client = await start(t, FAULTY);
  client.open('main.js');
  const place = (line, character, name = 'main.js') => ({
    ...client.document(name),
    position: { line, character },
  });
  const bad = [
    undefined,
    [],
    { textDocument: 3 },
    client.document('main.js'),
    place(-1, 0),
    place('1', 0),
    place(999, 0),
    place(1e99, 0),
  ];
  for (const method of [
    'textDocument/hover',
    'textDocument/inlayHint',
    'textDocument/codeAction',
    'shapelint/transitionTree',
  ]) {
    for (const params of [...bad, place(0, 0, 'task.js')])
      assert.equal(await errorOf(client.call(method, params)), -32602, method);
  }
  assert.equal(await errorOf(client.call('codeAction/resolve', {})), -32602);
  assert.equal(await errorOf(client.call('textDocument/diagnostic', {})), -32602);
  assert.equal(await client.request('textDocument/hover', place(0, 9999)), null);
});

test('a bad notification is logged, and changes nothing', async (t) => {
  const client = await start(t, FAULTY);
  client.open('task.js');
  const change = (name, contentChanges) => ({ textDocument: { uri: client.uri(name), version: 2 }, contentChanges });
  client.notify('textDocument/didChange', change('main.js', [{ text: '' }]));
  client.notify('textDocument/didChange', change('task.js', [{ text: '' }, { range: {}, text: '' }]));
  client.notify('textDocument/didClose', client.document('main.js'));
  for (const method of [
    'textDocument/didOpen',
    'textDocument/didSave',
    'workspace/didChangeWatchedFiles',
    '$/cancelRequest',
  ])
    client.notify(method);
  client.notify('$/unknown', {});
  client.notify('workspace/didChangeWorkspaceFolders', { event: { added: [3, { uri: 'other:x' }] } });
  await client.settle();
  const errors = client.paramsOf('window/logMessage').filter(({ type }) => type === 1);
  assert.equal(errors.length, 7);
  assert.match(errors[0].message, /didChange: .*main\.js is not open/);
  assert.equal(assertEqualsCommandLine(client), 1);
});

test('a change past the end goes at the end', async (t) => {
  const client = await start(t, CLEAN);
  client.open('task.js');
  const far = { line: 500, character: 3 };
  const text = '// shapelint-disable-line late-field\n';
  client.change('task.js', client.text('task.js') + text, [{ range: { start: far, end: far }, text }]);
  await client.settle();
  assert.equal(assertEqualsCommandLine(client), 1);
  assert.deepEqual(client.diagnostics('task.js')[0].tags, [1]);
  assert.match(client.paramsOf('window/logMessage').find(({ type }) => type === 1).message, /past the end/);
});

test('a waiting request can be cancelled, or overtaken by an edit', async (t) => {
  const client = await start(t, FAULTY);
  client.open('task.js');
  // All four arrive together, before any analysis of the edit.
  client.child.stdin.cork();
  client.replace('task.js', CONDITIONAL, 'this.');
  const cancelled = client.call('textDocument/hover', client.at('task.js', 'cost'), 'first');
  const overtaken = client.call('textDocument/hover', client.at('task.js', 'cost'), 'second');
  client.notify('$/cancelRequest', { id: 'first' });
  client.replace('task.js', 'this.\n', `${ALWAYS}\n`);
  client.child.stdin.uncork();
  assert.equal(await errorOf(cancelled), -32800);
  assert.equal(await errorOf(overtaken), -32801);
});

test('the first analysis shows progress, and later ones do not', async (t) => {
  const client = await start(t, FAULTY, { capabilities: capable({ window: { workDoneProgress: true } }) });
  await client.next(({ params }) => params?.value?.kind === 'end');
  client.open('task.js');
  client.replace('task.js', CONDITIONAL, ALWAYS);
  await client.settle();
  const [{ token }, ...more] = client.paramsOf('window/workDoneProgress/create');
  assert.deepEqual(more, []);
  const kinds = client
    .paramsOf('$/progress')
    .map((progress) => (progress.token === token ? progress.value.kind : 'stray'));
  assert.match(kinds.join(), /^begin,(report,)*end$/);
});

test('options of the command line apply', async (t) => {
  const config = `${scratch({ 'other.json': '{"rules": {"conditional-field": "error"}}' })}/other.json`;
  const client = await start(t, FAULTY, { args: ['--config', config, '--jobs', '1'] });
  await client.settle();
  assert.equal(client.diagnostics('task.js')[0].severity, 1);
  assert.match(run(['lsp', '--config', 'missing.json']).stderr, /missing\.json: no such file/);
});
