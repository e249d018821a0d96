// Folders, files on the disk, and the ways to name them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { git } from '../support/git.mjs';
import { scratch, writeFiles } from '../support/shapelint.mjs';
import { assertEqualsCommandLine, start } from './client.mjs';
import { ALWAYS, CLEAN, CONDITIONAL, FAULTY, wholeWith } from './projects.mjs';

const folderAt = (folder) => ({ uri: pathToFileURL(folder).href, name: path.basename(folder) });
const levelled = (level) => `{"rules": {"conditional-field": "${level}"}}`;

async function severities(client, name) {
  await client.settle();
  return client.diagnostics(name).map(({ severity }) => severity);
}

function save(client, name, text, type) {
  writeFiles(client.folder, { [name]: text });
  client.touched(name, type);
}

describe('the workspace', { concurrency: 4 }, () => {
  test('settles with its tests, and follows them', async (t) => {
    const client = await start(t, {
      'package.json': '{ "name": "jobs" }',
      'index.js': `class Job { constructor(late) { this.id = 0; if (late) this.late = true; } }
exports.sum = (flags) => { let sum = 0; for (const flag of flags) sum += new Job(flag).id; return sum; };`,
      'test/sum.js': "for (const name of ['a', 'b']) it(name, () => require('..').sum(Array.from({ length: 200 }, (_, i) => i % 2)));",
    });
    client.open('index.js');
    await client.settle();
    assert.match(client.diagnostics('index.js')[0].message, /evidence: seen in 2 tests/);
    save(client, 'test/sum.js', '');
    await client.settle();
    assert.ok(client.diagnostics('index.js').every(({ message }) => !message.includes('tests')));
  });

  test('follows its configuration, and says once what is wrong with it', async (t) => {
    const client = await start(t, FAULTY);
    client.open('task.js');
    assert.deepEqual(await severities(client, 'task.js'), [2]);
    assert.match(
      JSON.stringify(client.paramsOf('client/registerCapability')),
      /didChangeWatchedFiles.*shapelint\.json/,
    );
    save(client, 'shapelint.json', levelled('error'), 1);
    assert.deepEqual(await severities(client, 'task.js'), [1]);
    save(client, 'shapelint.json', levelled('loud'));
    assert.match((await client.settle()).errors[0], /^shapelint\.json:1:\d+: /);
    client.splice('task.js', 0, 0, '\n');
    assert.deepEqual(await severities(client, 'task.js'), [1], 'the last findings stay');
    assert.equal(client.paramsOf('window/showMessage').length, 1);
    save(client, 'shapelint.json', levelled('off'));
    assert.deepEqual(await severities(client, 'task.js'), []);
    assert.deepEqual((await client.settle()).errors, []);
  });

  test("follows the project's Node version, and what git tracks", async (t) => {
    const copies = 'const s = { n: 0 }, all = [];\nfor (let i = 0; i < 5000; i++) all.push({ ...s, id: i });\nfor (const o of all) o.n;';
    const client = await start(t, { 'a.js': copies, '.gitignore': 'lib', 'lib/b.js': wholeWith(CONDITIONAL) });
    assert.deepEqual(await severities(client, 'a.js'), []);
    save(client, '.nvmrc', '20', 1);
    assert.deepEqual(await severities(client, 'a.js'), [2]);
    assert.deepEqual(await severities(client, 'lib/b.js'), []);
    git(client.folder, 'init');
    git(client.folder, 'add', '--force', 'lib');
    client.touched('.git/index', 1);
    assert.deepEqual(await severities(client, 'lib/b.js'), [2]);
  });

  test('follows files and folders that come, change and go', async (t) => {
    const client = await start(t, {});
    assert.deepEqual(await client.settle(), { settled: true, errors: [], unparsed: [], files: 0 });
    writeFiles(client.folder, { 'lib/a.js': wholeWith(CONDITIONAL), 'lib/b.js': wholeWith(CONDITIONAL) });
    client.touched('lib', 1);
    assert.deepEqual(await severities(client, 'lib/a.js'), [2]);
    save(client, 'lib/a.js', wholeWith(ALWAYS));
    await client.settle();
    assert.equal(assertEqualsCommandLine(client), 1);
    fs.rmSync(path.join(client.folder, 'lib'), { recursive: true });
    client.touched('lib', 3);
    assert.deepEqual(await severities(client, 'lib/b.js'), []);
  });

  test('is not analysed again for build output, unless that is imported', async (t) => {
    const main = FAULTY['main.js'].replace('./task.js', './.made/task.js');
    const client = await start(t, { 'a.js': wholeWith(ALWAYS), 'main.js': main, '.made/task.js': CLEAN['task.js'] });
    await client.settle();
    // Only a new analysis would notice this.
    writeFiles(client.folder, { 'a.js': wholeWith(CONDITIONAL) });
    for (const name of ['dist/bundle.js', '.next/trace.json', 'app/.cache/a.js']) save(client, name, '1', 1);
    assert.deepEqual(await severities(client, 'a.js'), []);
    client.touched('.made/task.js');
    assert.deepEqual(await severities(client, 'a.js'), [2]);
  });

  test('is read again on a save, if the client watches nothing', async (t) => {
    const client = await start(t, CLEAN, { capabilities: {} });
    client.open('main.js');
    assert.deepEqual(await severities(client, 'task.js'), []);
    writeFiles(client.folder, FAULTY);
    client.notify('textDocument/didSave', client.document('main.js'));
    assert.deepEqual(await severities(client, 'task.js'), [2]);
  });

  test('may have several folders, nested ones too, that come and go', async (t) => {
    const outer = scratch({ 'a.js': wholeWith(CONDITIONAL), 'test/b.js': wholeWith(CONDITIONAL) });
    const other = scratch({ ...FAULTY, 'shapelint.json': levelled('error') });
    const [a, b, task] = [path.join(outer, 'a.js'), path.join(outer, 'test/b.js'), path.join(other, 'task.js')];
    const client = await start(t, null, { workspaceFolders: [folderAt(outer), folderAt(other)] });
    assert.deepEqual([await severities(client, a), await severities(client, task)], [[2], [1]]);
    assert.ok(!client.diagnostics(b).some(({ severity }) => severity === 2), 'a test has no warnings');
    const event = { added: [folderAt(path.join(outer, 'test'))], removed: [folderAt(other)] };
    client.notify('workspace/didChangeWorkspaceFolders', { event });
    assert.deepEqual([await severities(client, b), await severities(client, task)], [[2], []]);
  });

  test('leaves out what the command line does, even when it is open', async (t) => {
    const client = await start(t, { ...CLEAN, 'dist/a.js': wholeWith(CONDITIONAL), 'notes.md': '# Notes' });
    client.open('dist/a.js');
    client.open('notes.md');
    client.replace('notes.md', 'Notes', '{');
    await client.settle();
    assert.equal(assertEqualsCommandLine(client), 0);
    assert.equal(await client.request('textDocument/hover', client.at('dist/a.js', 'task.|cost')), null);
  });

  test('takes in a buffer that was never saved', async (t) => {
    const client = await start(t, { 'main.js': FAULTY['main.js'] });
    client.open('task.js', FAULTY['task.js']);
    await client.settle();
    assert.equal(assertEqualsCommandLine(client), 1);
    client.close('task.js');
    assert.deepEqual(await severities(client, 'task.js'), []);
  });

  test('is not needed: a lone file is analysed with its imports, and an untitled one by its language', async (t) => {
    const folder = scratch({ 'a.js': wholeWith(CONDITIONAL), 'b.js': wholeWith(CONDITIONAL) });
    const client = await start(t, null);
    client.open(path.join(folder, 'a.js'));
    client.open('untitled:Untitled-1', wholeWith(CONDITIONAL).replace('let total', 'let total: number'), 'typescript');
    await client.settle();
    assert.deepEqual([...client.pushed.keys()].sort(), [client.uri(path.join(folder, 'a.js')), 'untitled:Untitled-1']);
    assert.deepEqual(
      [...client.pushed.values()].flat().map(({ code }) => code),
      ['conditional-field', 'conditional-field'],
    );
    client.close('untitled:Untitled-1');
    assert.deepEqual(await severities(client, 'untitled:Untitled-1'), []);
  });

  test("echoes the client's spelling of a URI, through a link too", async (t) => {
    const real = scratch({ 'a+é #1.js': wholeWith(CONDITIONAL) });
    const link = path.join(scratch(), 'link');
    fs.symlinkSync(real, link);
    const client = await start(t, null, { rootUri: pathToFileURL(link).href });
    const encoded = `${pathToFileURL(link).href}/a%2B%C3%A9%20%231.js`;
    assert.deepEqual(await severities(client, encoded), [2]);
    const spelt = encoded.replace('%2B', '+').replace('%C3%A9', '%c3%a9');
    client.open(spelt, `\n${wholeWith(CONDITIONAL)}`);
    assert.deepEqual([await severities(client, spelt), await severities(client, encoded)], [[2], []]);
    assert.equal(client.diagnostics(spelt)[0].range.start.line, 4);
  });
});
