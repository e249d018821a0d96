// Hover, inlay hints and the transition tree.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { capable, offsetAt, start, textIn } from './client.mjs';
import { ALWAYS, CONDITIONAL, FAULTY, MAIN } from './projects.mjs';

const hover = (client, name, needle) => client.request('textDocument/hover', client.at(name, needle));
const EVERYTHING = { start: { line: 0, character: 0 }, end: { line: 9999, character: 0 } };

/** Each hint with the code before it. */
async function hints(client, name, range = EVERYTHING) {
  const text = client.text(name);
  const list = await client.request('textDocument/inlayHint', { ...client.document(name), range });
  return list.map(({ position, label }) => `${/[\w.]+$/.exec(text.slice(0, offsetAt(text, position)))[0]} ${label}`);
}

describe('hover', { concurrency: 4 }, () => {
  test('on an access gives its state and maps, and where they were made', async (t) => {
    const client = await start(t, FAULTY);
    client.open('main.js');
    const { contents, range } = await hover(client, 'main.js', 'task.co|st');
    assert.equal(contents.kind, 'markdown');
    assert.equal(textIn(MAIN, range), 'cost');
    for (const part of [/polymorphic/, /2 maps/, /trace/, /done/, /task\.js:4/]) assert.match(contents.value, part);
    assert.equal(await hover(client, 'main.js', 'let |total'), null);
  });

  test('on a constructor or a literal tells fields in the object from those outside', async (t) => {
    const grown = 'const point = { x: 1, show() { return 1 + 2; } };\npoint.y = 2;\nconsole.log(point.y);\n';
    const client = await start(t, { ...FAULTY, 'point.js': grown });
    client.open('task.js');
    client.open('point.js');
    assert.match((await hover(client, 'task.js', 'con|structor')).contents.value, /2 maps[^]*in-object/);
    assert.match((await hover(client, 'point.js', '|{ x')).contents.value, /out-of-object|out of object|outside/);
    assert.equal(await hover(client, 'point.js', '1 |+ 2'), null);
  });

  test('follows an edit, and finds its place in code that does not parse', async (t) => {
    const client = await start(t, FAULTY, { capabilities: {} });
    client.open('main.js');
    client.open('task.js');
    client.replace('task.js', CONDITIONAL, ALWAYS);
    client.splice('main.js', 0, 0, 'other.cost(((\n');
    await client.settle();
    const { contents, range } = await hover(client, 'main.js', 'task.|cost');
    assert.equal(contents.kind, 'plaintext');
    assert.match(contents.value, /^The read of `cost` is monomorphic/);
    assert.doesNotMatch(contents.value, /~~~/);
    assert.equal(textIn(client.text('main.js'), range), 'cost');
    assert.equal(await hover(client, 'main.js', 'other.|cost'), null);
  });
});

describe('inlay hints', { concurrency: 4 }, () => {
  const SHAPES = `const few = [{ a: 1, x: 1 }, { b: 1, x: 1 }, { c: 1, x: 1 }];
const many = [...few, { d: 1, x: 1 }, { e: 1, x: 1 }];
const one = { x: 1 };
for (const item of few) one.x += item.x * item.x;
for (const item of many) item.x += 1;
const kept = [];
for (const item of few) kept.push(item);
`;

  test('count the shapes once for a variable on a line, in the range that is asked for', async (t) => {
    const client = await start(t, { 'a.js': SHAPES });
    client.open('a.js');
    assert.deepEqual(await hints(client, 'a.js'), ['item.x 3 shapes', 'item.x megamorphic']);
    assert.deepEqual(await hints(client, 'a.js', { ...EVERYTHING, start: { line: 4, character: 0 } }), [
      'item.x megamorphic',
    ]);
    client.replace('a.js', ', { c: 1, x: 1 }', '');
    assert.deepEqual(await hints(client, 'a.js'), ['item.x 2 shapes', 'item.x 4 shapes']);
  });

  test('can be switched off', async (t) => {
    const client = await start(
      t,
      { 'a.js': SHAPES },
      { capabilities: capable({ workspace: { inlayHint: { refreshSupport: true } } }) },
    );
    client.open('a.js');
    await client.settle();
    client.notify('workspace/didChangeConfiguration', { settings: { shapelint: { inlayHints: false } } });
    await client.next(({ method }) => method === 'workspace/inlayHint/refresh');
    assert.deepEqual(await hints(client, 'a.js'), []);
  });
});

describe('the transition tree', { concurrency: 4 }, () => {
  const tree = (client, name, needle) =>
    client.request('shapelint/transitionTree', { ...client.at(name, needle), linkCommand: 'go' });

  test('is a page whose links lead to the code, from an access or from its cause', async (t) => {
    const client = await start(t, FAULTY);
    client.open('main.js');
    client.open('task.js');
    const { html, locations } = await tree(client, 'main.js', 'task.cost|');
    assert.match(html, /<svg[^]*trace/);
    const linked = [...html.matchAll(/href="command:go\?([^"]*)"/g)].map(
      ([, query]) => locations[JSON.parse(decodeURIComponent(query))[0]],
    );
    assert.ok(linked.some(({ uri, range }) => uri === client.uri('task.js') && range.start.line === 3));
    assert.match((await tree(client, 'task.js', 'this.tr|ace')).html, /polymorphic/);
    assert.equal(await tree(client, 'main.js', 'import |{'), null);
  });

  test("keeps the user's text as text", async (t) => {
    const client = await start(t, { 'a.js': "for (const o of [{ x: 1 }, { '<script>': 1, x: 2 }]) o.x;\n" });
    client.open('a.js');
    const { html } = await tree(client, 'a.js', 'o.|x');
    assert.match(html, /&#60;script/);
    assert.doesNotMatch(html, /<script/);
  });
});
