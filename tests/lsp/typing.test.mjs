// What is shown between one settled answer and the next.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { assertEqualsCommandLine, start, textIn } from './client.mjs';
import { ALWAYS, CONDITIONAL, FAULTY, PADDING, wholeWith } from './projects.mjs';

async function startOn(t, files, name) {
  const client = await start(t, files);
  client.open(name);
  await client.settle();
  return client;
}

/** Types one character at a time, and gives the code under each version's diagnostics. */
async function type(client, name, offset, text) {
  const flagged = [];
  for (const character of text) {
    const diagnostics = await client.pushOf(name, client.splice(name, offset, offset++, character));
    flagged.push(diagnostics.map(({ range }) => textIn(client.text(name), range)).join());
  }
  return flagged;
}

for (const [size, padding] of Object.entries({ small: {}, large: PADDING })) {
  describe(`in a ${size} project`, { concurrency: 4 }, () => {
    test('a finding stays on its code while lines are typed above it', async (t) => {
      const client = await startOn(t, { ...FAULTY, ...padding }, 'task.js');
      const code = textIn(client.text('task.js'), client.diagnostics('task.js')[0].range);
      const offset = client.find('task.js', 'this.cost');
      client.splice('task.js', offset, offset, '\n    ');
      const flagged = await type(client, 'task.js', offset, "if (cost < 0) { throw Error('no'); } this.id = [cost];");
      assert.deepEqual([...new Set(flagged)], [code]);
      await client.settle();
      assert.deepEqual(
        client.pushes('task.js').filter(({ diagnostics }) => diagnostics.length !== 1),
        [],
      );
      assertEqualsCommandLine(client);
    });

    test('a line that breaks off does not flag the next one', async (t) => {
      const client = await startOn(t, { 'a.js': wholeWith(''), ...padding }, 'a.js');
      await type(client, 'a.js', client.find('a.js', '\n    this.done'), 'if (traced) { cost++; }');
      await client.settle();
      assert.deepEqual(
        client.pushes('a.js').flatMap(({ diagnostics }) => diagnostics),
        [],
      );
    });

    test('a finding goes with its code, and comes back with an undo', async (t) => {
      const client = await startOn(t, { ...FAULTY, ...padding }, 'task.js');
      assert.deepEqual(await client.pushOf('task.js', client.replace('task.js', CONDITIONAL, '{')), []);
      assert.equal((await client.pushOf('task.js', client.change('task.js', FAULTY['task.js']))).length, 1);
    });
  });
}

describe('code that does not parse', { concurrency: 4 }, () => {
  const BROKEN = ['constructor(cost, traced) {', 'constructor(cost, traced {{ `'];

  test('keeps the last findings until the user saves it', async (t) => {
    const client = await startOn(t, FAULTY, 'task.js');
    client.replace('task.js', ...BROKEN);
    const save = (reason) => {
      client.notify('textDocument/willSave', { ...client.document('task.js'), reason });
      client.notify('textDocument/didSave', client.document('task.js'));
      return client.settle();
    };
    assert.deepEqual((await save(2)).unparsed, [client.uri('task.js')], 'an automatic save');
    assert.deepEqual(client.rules('task.js'), ['conditional-field']);
    assert.deepEqual((await save(1)).unparsed, []);
    assertEqualsCommandLine(client);
    assert.match(client.paramsOf('window/logMessage').at(-1).message, /^skipped task\.js/);
  });

  test('is analysed if it was so from the start', async (t) => {
    const client = await startOn(t, { 'a.js': `${wholeWith(ALWAYS)}\nfunction odd() { 1 +* 2; }\n` }, 'a.js');
    client.replace('a.js', ALWAYS, CONDITIONAL);
    await client.settle();
    assert.equal(assertEqualsCommandLine(client), 1);
  });

  test('has its findings moved through a formatter', async (t) => {
    const client = await startOn(t, FAULTY, 'task.js');
    const code = textIn(client.text('task.js'), client.diagnostics('task.js')[0].range);
    const formatted = `// First.\r\n${FAULTY['task.js'].replaceAll('  ', '\t').replaceAll('\n', '\r\n\r\n')}{{`;
    const [{ range }] = await client.pushOf('task.js', client.change('task.js', formatted));
    assert.equal(textIn(formatted, range), code);
  });

  test('and a line that breaks off counts once the user stops', async (t) => {
    const client = await startOn(t, { 'a.js': wholeWith('') }, 'a.js');
    const offset = client.find('a.js', '\n    this.done');
    client.splice('a.js', offset, offset, 'if (traced)');
    await client.settle();
    assert.equal(assertEqualsCommandLine(client), 1);
  });
});

describe('a preview', { concurrency: 2 }, () => {
  // Events from the disk keep putting the whole analysis off, so that only a preview can answer.
  async function withoutSettling(client, promise) {
    const timer = setInterval(() => client.touched('padding/0.js'), 20);
    return promise.finally(() => clearInterval(timer));
  }

  test('shows a new finding, which then stays', async (t) => {
    const client = await startOn(t, { 'a.js': wholeWith(ALWAYS), ...PADDING }, 'a.js');
    const version = client.replace('a.js', ALWAYS, CONDITIONAL);
    await withoutSettling(
      client,
      client.pushOf('a.js', version, (diagnostics) => diagnostics.length > 0),
    );
    await client.settle();
    assert.match(
      client
        .pushes('a.js')
        .map(({ diagnostics }) => diagnostics.length)
        .join(''),
      /^0+1+$/,
    );
    assert.equal(assertEqualsCommandLine(client), 1);
  });

  test('leaves out what only the file alone would have', async (t) => {
    // Alone, nothing makes the fault that the comment excuses.
    const make = 'export const drop = (o) => {\n  // shapelint-disable-next-line delete-property\n  delete o.a;\n};\n';
    const main =
      "import { drop } from './a.js';\nlet n = 0;\nfor (let i = 0; i < 9999; i++) {\n  const o = { a: 1, b: 2 };\n  drop(o);\n  n += o.b;\n}\n";
    const alone = await startOn(t, { 'a.js': make }, 'a.js');
    assert.deepEqual(alone.rules('a.js'), ['unused-suppression']);
    const client = await startOn(t, { 'a.js': make, 'main.js': main, ...PADDING }, 'a.js');
    const version = client.splice('a.js', make.length, make.length, wholeWith(CONDITIONAL));
    await withoutSettling(
      client,
      client.pushOf('a.js', version, (diagnostics) => diagnostics.length > 0),
    );
    assert.deepEqual(client.rules('a.js'), ['conditional-field']);
  });
});
