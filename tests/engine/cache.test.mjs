// `--cache` and `--jobs` never change the output.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { program, root, run, scratch, writeFiles } from '../support/shapelint.mjs';
import { curedMaker, maker, reader } from './programs.mjs';

const json = ['--format', 'json'];
const twoGroups = { 'a/main.js': reader(), 'a/make.js': maker, 'b/main.js': reader(), 'b/make.js': maker };

function newCache() {
  const folder = path.join(scratch(), 'nested/cache');
  return { options: ['--cache', folder], folder, file: path.join(folder, 'shapelint.cache') };
}

/** Runs with the cache and without, which must agree. Gives the report, and how many groups were reused. */
function agree(cwd, cache, args = json) {
  const plain = run(args, { cwd });
  const cached = run([...args, ...cache.options, '--stats'], { cwd });
  assert.equal(cached.stdout, plain.stdout);
  assert.equal(cached.status, plain.status);
  assert.ok(cached.stderr.startsWith(`${plain.stderr}target `), cached.stderr);
  return { report: plain.stdout, reused: Number(/of which (\d+) from the cache/.exec(cached.stderr)[1]) };
}

test('threads and the cache leave every format as it is', () => {
  const cache = newCache();
  const cwd = path.join(root, 'fixtures/field');
  const reports = (...options) => {
    const folder = scratch();
    const formats = ['json', 'sarif', 'markdown', 'gitlab'];
    const further = formats.flatMap((format) => ['--report', `${format}=${path.join(folder, format)}`]);
    const text = run(['--show-notes', ...further, ...options], { cwd });
    return [text, ...formats.map((format) => fs.readFileSync(path.join(folder, format), 'utf8'))];
  };
  const expected = reports('--jobs', '1');
  assert.ok(JSON.parse(expected[1]).findings.length > 20);
  assert.deepEqual(reports('--jobs', '4', ...cache.options), expected);
  assert.deepEqual(reports(...cache.options), expected);
  const { stderr } = run(['--stats', ...cache.options], { cwd });
  assert.match(stderr, /groups +(\d+), of which \1 from the cache/);
});

test('threads and the cache leave the sites as they are', () => {
  const cache = newCache();
  const sites = (...options) => run(['sites', ...json, 'fixtures/probes', ...options]);
  const expected = sites('--jobs', '1');
  assert.ok(JSON.parse(expected.stdout).sites.length > 100);
  assert.deepEqual(sites('--jobs', '4', ...cache.options), expected);
  assert.deepEqual(sites(...cache.options), expected);
});

test('only the group of an edited file is analysed again', () => {
  const cwd = scratch(twoGroups);
  const cache = newCache();
  const first = agree(cwd, cache);
  assert.equal(first.reused, 0);
  assert.equal(agree(cwd, cache).reused, 2);
  writeFiles(cwd, { 'a/make.js': curedMaker });
  const edited = agree(cwd, cache);
  assert.equal(edited.reused, 1);
  assert.notEqual(edited.report, first.report);
  writeFiles(cwd, { 'a/make.js': maker, '0.js': '({ x: 1 }).x;' });
  assert.equal(agree(cwd, cache).reused, 2, 'though the files now have other numbers');
});

const installed = (name) => ({
  [`node_modules/${name}/package.json`]: '{"main": "old.js"}',
  [`node_modules/${name}/old.js`]: curedMaker,
  [`node_modules/${name}/new.js`]: maker,
});
const plainProject = { 'main.js': reader(), 'make.js': maker };
const typed = `class A { x?: number; y = 1 }
for (let i = 0; i < 2000; i++) { const a = new A(); if (i % 2) a.x = i; a.y; }`;
const fields = (defines) => `{"compilerOptions": {"useDefineForClassFields": ${defines}}}`;

// Each: the project, what then changes (null removes a file), and further arguments for the second run.
const changes = {
  'an import target appears': [{ 'main.js': reader() }, { 'make.js': maker }],
  'an import target goes': [plainProject, { 'make.js': null }],
  'a nearer import target appears': [{ 'main.js': reader(), 'make/index.js': maker }, { 'make.js': curedMaker }],
  'a dependency is installed': [{ 'main.js': reader('dep') }, installed('dep')],
  'a dependency has another entry': [
    { 'main.js': reader('dep'), ...installed('dep') },
    { 'node_modules/dep/package.json': '{"main": "new.js"}' },
  ],
  'imported data changes': [
    { 'main.js': 'for (const row of require("./rows.json")) row.a;', 'rows.json': '[{"a":1},{"a":2}]' },
    { 'rows.json': '[{"a":1},{"b":2}]' },
  ],
  'tsconfig.json changes': [{ 'main.ts': typed, 'tsconfig.json': fields(true) }, { 'tsconfig.json': fields(false) }],
  'a rule is configured': [plainProject, { 'shapelint.json': '{"rules": {"conditional-field": "error"}}' }],
  'a file is marked hot': [
    { 'main.js': reader().replace('2000', '4'), 'make.js': maker },
    { 'shapelint.json': '{"hot": ["main.js"]}' },
  ],
  'a rule is set on the command line': [plainProject, {}, ['--rule', 'conditional-field=off']],
  'the target differs': [
    { 'main.js': 'const a = { x: 1, y: 2 }; delete a.y; a.x;' },
    {},
    ['--target', 'node20'],
  ],
  'a syntax error moves': [{ ...plainProject, 'bad.js': 'a.b;\nlet (' }, { 'bad.js': 'a.b;\n\nlet (' }],
};

for (const [name, [files, change, more = []]] of Object.entries(changes)) {
  test(`nothing stale is served when ${name}`, () => {
    const cwd = scratch(files);
    const cache = newCache();
    const reports = (extra) => [
      agree(cwd, cache, [...json, ...extra]).report,
      agree(cwd, cache, ['sites', ...json, ...(extra[0] === '--target' ? extra : [])]).report,
    ];
    const before = reports([]);
    for (const [file, content] of Object.entries(change)) {
      if (content === null) fs.rmSync(path.join(cwd, file));
      else writeFiles(cwd, { [file]: content });
    }
    assert.notDeepEqual(reports(more), before);
  });
}

test('a damaged cache is passed over, and mended', () => {
  const cwd = scratch(twoGroups);
  const cache = newCache();
  const expected = run([...json, ...cache.options], { cwd });
  const intact = fs.readFileSync(cache.file);
  const damaged = [Buffer.alloc(0), Buffer.alloc(intact.length), Buffer.alloc(intact.length, 255)];
  for (let part = 0; part < 24; part++) {
    const at = Math.floor((intact.length * part) / 24) + part;
    const flipped = Buffer.from(intact);
    flipped[at] ^= 1 << part % 8;
    damaged.push(part % 3 ? flipped : intact.subarray(0, at));
  }
  for (const bytes of damaged) {
    fs.writeFileSync(cache.file, bytes);
    assert.deepEqual(run([...json, ...cache.options], { cwd }), expected);
    assert.notDeepEqual(fs.readFileSync(cache.file), bytes);
  }
  assert.equal(agree(cwd, cache).reused, 2);
});

test('runs that write one cache at once agree with runs that have none', async () => {
  const cache = newCache();
  const projects = [0, 1, 2].map((n) => scratch({ ...twoGroups, 'a/make.js': '\n'.repeat(n) + maker }));
  const expected = projects.map((cwd) => run(json, { cwd }).stdout);
  const start = (cwd) =>
    new Promise((resolve) => {
      execFile(program, [...json, ...cache.options], { cwd }, (_, stdout, stderr) => resolve(stdout + stderr));
    });
  const rounds = [...projects, ...projects, ...projects, ...projects];
  assert.deepEqual(await Promise.all(rounds.map(start)), [...expected, ...expected, ...expected, ...expected]);
  assert.deepEqual(fs.readdirSync(cache.folder).sort(), ['.gitignore', 'shapelint.cache']);
  assert.ok(agree(projects[0], cache).reused >= 1);
});

test('a cache that cannot be written is named, and changes nothing else', () => {
  const cwd = scratch({ ...twoGroups, 'notes.txt': 'mine', 'linked/other': '' });
  fs.symlinkSync('../notes.txt', path.join(cwd, 'linked/shapelint.cache'));
  const expected = run(json, { cwd });
  for (const folder of ['notes.txt', 'notes.txt/below', 'linked']) {
    const { status, stdout, stderr } = run([...json, '--cache', folder], { cwd });
    assert.deepEqual({ status, stdout }, { status: expected.status, stdout: expected.stdout });
    assert.match(stderr, new RegExp(`cannot .* ${folder}`));
  }
  assert.equal(fs.readFileSync(path.join(cwd, 'notes.txt'), 'utf8'), 'mine');
});

test('a cache serves a project that has moved, and is left alone while it serves', () => {
  const cache = newCache();
  agree(scratch(twoGroups), cache);
  const written = fs.statSync(cache.file).ino;
  assert.equal(agree(scratch(twoGroups), cache).reused, 2);
  assert.equal(fs.statSync(cache.file).ino, written);
});
