// After an edit, a large project gets a draft before the further samples that settle it.
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { AT_ITS_BAR, CLEAR, OVER_ITS_BAR } from '../support/doubts.mjs';
import { CAPABILITIES, assertEqualsCommandLine, capable, start } from './client.mjs';
import { FAULTY, PADDING } from './projects.mjs';

const WARNING = 2;
const severities = (diagnostics) => diagnostics.map(({ severity }) => severity);

const pull = async (client) => severities((await client.request('textDocument/diagnostic', client.document('a.js'))).items);

async function startOn(t, files, params) {
  const client = await start(t, { 'a.js': OVER_ITS_BAR, ...files, ...PADDING }, params);
  for (const name of ['a.js', ...Object.keys(files)]) client.open(name);
  await client.settle();
  return client;
}

test('a warning that one sample leaves in doubt stays through an edit', async (t) => {
  const client = await startOn(t, {});
  assert.deepEqual(severities(client.diagnostics('a.js')), [WARNING]);
  const version = client.splice('a.js', 0, 0, '// Ranks rows.\n');
  await client.settle();
  const since = client.pushes('a.js').filter((push) => push.version === version);
  assert.ok(since.length > 0);
  for (const { diagnostics } of since) assert.deepEqual(severities(diagnostics), [WARNING]);
  assert.equal(assertEqualsCommandLine(client), 1);
});

test('with `--samples 1` it is a note', async (t) => {
  const client = await startOn(t, {}, { args: ['--samples', '1'] });
  assert.notDeepEqual(severities(client.diagnostics('a.js')), [WARNING]);
  assert.equal(assertEqualsCommandLine(client, '--samples', '1'), 1);
});

test('a fix does not wait for further samples, which then go on', async (t) => {
  const client = await startOn(t, FAULTY);
  const [diagnostic] = client.diagnostics('task.js');
  client.splice('a.js', 0, 0, '// Ranks rows.\n');
  const context = { diagnostics: [diagnostic], only: ['quickfix'] };
  const asked = client.request('textDocument/codeAction', { ...client.document('task.js'), range: diagnostic.range, context });
  const settled = client.settle();
  const actions = await Promise.race([asked, settled]);
  assert.ok(actions.some(({ title, edit }) => edit && !title.startsWith('Suppress')));
  await settled;
  assert.equal(assertEqualsCommandLine(client), 2);
});

test('a fix that a draft has offered can be chosen once it has settled', async (t) => {
  const codeAction = { ...CAPABILITIES.textDocument.codeAction, dataSupport: true, resolveSupport: { properties: ['edit'] } };
  const client = await startOn(t, FAULTY, { capabilities: capable({ textDocument: { codeAction } }) });
  const [diagnostic] = client.diagnostics('task.js');
  client.splice('a.js', 0, 0, '// Ranks rows.\n');
  const context = { diagnostics: [diagnostic], only: ['quickfix'] };
  const actions = await client.request('textDocument/codeAction', { ...client.document('task.js'), range: diagnostic.range, context });
  await client.settle();
  assert.ok((await client.request('codeAction/resolve', actions.find(({ data }) => data))).edit);
});

test('a note that the edit has made far dearer is a warning in the draft', async (t) => {
  const capabilities = capable({ textDocument: { diagnostic: {} }, workspace: { diagnostics: { refreshSupport: true } } });
  const client = await startOn(t, {}, { capabilities });
  client.change('a.js', AT_ITS_BAR);
  await client.settle();
  assert.notDeepEqual(await pull(client), [WARNING]);
  client.change('a.js', CLEAR);
  await client.drafted('a.js');
  assert.deepEqual(await pull(client), [WARNING]);
});

test('a client that cannot be told to pull again gets no draft', async (t) => {
  const client = await start(t, { 'a.js': OVER_ITS_BAR, ...PADDING });
  client.open('a.js');
  assert.deepEqual(await pull(client), [WARNING]);
});

test('changes to a file that nothing reads do not keep it from settling', async (t) => {
  const client = await startOn(t, {});
  client.splice('a.js', 0, 0, '// Ranks rows.\n');
  await client.drafted('a.js');
  const timer = setInterval(() => client.touched('log.txt'), 2);
  await client.settle().finally(() => clearInterval(timer));
  assert.equal(assertEqualsCommandLine(client), 1);
});
