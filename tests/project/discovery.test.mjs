import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { exec, run, scratch } from '../support/shapelint.mjs';
import { FAULT, SHAPES, deletes, faultsAt, faultyFiles, levels, reader, refusal, report, sites } from './support.mjs';

const MINIFIED = `${FAULT.replace(/\s+/g, ' ')}${'f(a);'.repeat(1000)}`;

test('a walk finds every kind of source', () => {
  const names = ['a.cjs', 'a.cts', 'a.js', 'a.jsx', 'a.mjs', 'a.mts', 'b.ts', 'c.tsx', 'my dir/é#1/a.js'];
  assert.deepEqual(faultyFiles(report({ ...faultsAt(...names), 'notes.md': FAULT })), names);
});

test('a walk skips dependencies, build output, declarations and minified files, unless they are named', () => {
  const folders = ['node_modules/p', 'dist', 'build', 'coverage', '.next', 'compiled'];
  const files = ['src/a.min.js', 'src/types.d.ts', 'src/b.js', 'src/packed.js'];
  const cwd = scratch({
    ...faultsAt('src/a.js', 'src/build/a.js', ...folders.map((folder) => `${folder}/a.js`), ...files),
    'src/packed.js': MINIFIED,
    'src/b.ts': '',
    'src/b.js.map': '{}',
    'package.json': '{}',
    'tsconfig.json': '{ "compilerOptions": { "outDir": "compiled" } }',
  });
  const walked = report(cwd);
  assert.deepEqual(faultyFiles(walked), ['src/a.js', 'src/build/a.js']);
  assert.deepEqual(walked.skipped.map(({ file }) => file), ['src/packed.js']);
  for (const folder of folders) assert.deepEqual(faultyFiles(report(cwd, [folder])), [`${folder}/a.js`]);
  for (const file of files) assert.deepEqual(faultyFiles(report(cwd, [file])), [file]);
});

test('a long line of data is not taken for minified code', () => {
  const table = `const table = [${'12345,'.repeat(2000)}];\nconst image = "${'QUJD'.repeat(4000)}";\n`;
  assert.deepEqual(faultyFiles(report({ 'a.js': FAULT + table })), ['a.js']);
});

test('.gitignore means what it means to git', () => {
  const names = ['a.js', 'top.js', 'x.gen.js', 'keep.gen.js', 'tmp/a.js', '#a.js', 'b1.js', 'bx.js', 'local.js'];
  const cwd = scratch({
    ...faultsAt(...['', 'src/', 'src/deep/', 'docs/a/', 'only/'].flatMap((folder) => names.map((name) => folder + name))),
    '.gitignore': '\uFEFF/top.js\r\n# a.js\r\n*.gen.js  \r\n!keep.gen.js\r\ntmp/\r\n!tmp/a.js\r\n\\#a.js\r\ndocs/**/a.js\r\nonly/*\r\n!only/a.js',
    'src/.gitignore': '!x.gen.js\nb[0-9].js\ndeep/a.js\n',
  });
  exec('git', ['init', '--quiet'], { cwd });
  fs.mkdirSync(path.join(cwd, '.git/info'), { recursive: true });
  fs.writeFileSync(path.join(cwd, '.git/info/exclude'), 'local.js\n');
  const listed = (folder) =>
    exec('git', ['ls-files', '--others', '--exclude-standard', '*.js'], { cwd: folder }).stdout.trim().split('\n');
  assert.deepEqual(faultyFiles(report(cwd)), listed(cwd));
  assert.deepEqual(faultyFiles(report(path.join(cwd, 'src'))), listed(path.join(cwd, 'src')));
});

test('what git ignores is analysed when named', () => {
  const cwd = scratch({ ...faultsAt('a/lib/x.js', 'b/x.js', 'c.js'), '.gitignore': 'a\nlib\nb/**\nc.js\n' });
  assert.deepEqual(faultyFiles(report(cwd, ['a', 'b', 'c.js'])), ['a/lib/x.js', 'b/x.js', 'c.js']);
  assert.match(refusal(cwd), /nothing to analyse/);
});

test('a named path that is missing, or holds nothing, ends the run', () => {
  assert.match(refusal(faultsAt('a.js'), ['a.js', 'b.js']), /b\.js: no such file/);
  assert.match(refusal({ 'a.txt': '' }), /nothing to analyse/);
  assert.match(refusal(faultsAt('a.js'), ['']), /empty path/);
});

test('a named script needs no extension, and another kind of file is passed over', () => {
  const result = report({ 'bin/tool': FAULT, 'README.md': '# Tool' }, ['bin/tool', 'README.md']);
  assert.deepEqual(faultyFiles(result), ['bin/tool']);
  assert.deepEqual(result.skipped.map(({ file }) => file), ['README.md']);
});

test('a file reached twice is reported once, under its own path', () => {
  const cwd = scratch(faultsAt('src/a.js'));
  fs.symlinkSync('src', path.join(cwd, 'alias'));
  fs.symlinkSync('src/a.js', path.join(cwd, 'b.js'));
  assert.deepEqual(faultyFiles(report(cwd, ['.', 'src/', './src/a.js', path.join(cwd, 'src')])), ['src/a.js']);
  assert.deepEqual(faultyFiles(report(cwd, ['alias'])), ['alias/a.js']);
});

test('findings in tests are notes, whatever the folders above the named path are called', () => {
  const cwd = scratch(faultsAt('test/app/a.js', 'test/app/a.spec.js', 'test/app/__tests__/a.js', 'test/app/latest/a.js'));
  const expected = { '__tests__/a.js': 'note', 'a.js': 'warning', 'a.spec.js': 'note', 'latest/a.js': 'warning' };
  assert.deepEqual(levels(report(path.join(cwd, 'test/app'))), expected);
  assert.equal(levels(report(cwd, ['test/app']))['test/app/a.js'], 'warning');
  assert.equal(report(cwd).status, 0);
});

test("findings in a tool's configuration are notes, unless it is named", () => {
  const cwd = scratch({ 'package.json': '{}', ...faultsAt('rollup.config.js', 'src/app.config.js', 'src/a.stories.js') });
  assert.deepEqual(levels(report(cwd)), { 'rollup.config.js': 'note', 'src/a.stories.js': 'note', 'src/app.config.js': 'warning' });
  assert.deepEqual(levels(report(cwd, ['rollup.config.js'])), { 'rollup.config.js': 'warning' });
});

test('functions of tests that do not run are not counted as unreached', () => {
  const files = { 'a.js': 'export function f() {}', 'a.test.js': "import { f } from './a.js';\nit('a', () => f());" };
  assert.match(report(files, ['--stats', '.']).stderr, /1 reached of 1\n/);
});

test('methods that a framework is handed are not called on the literal that holds them', () => {
  const options = '{ name: "a", mounted() { this.n; this.n = 0; }, methods: { add() { this.count++; this.count++; } } }';
  for (const files of [{ 'a.vue': `<script>export default ${options}</script>` }, { 'a.js': `require('framework')(${options});` }]) {
    assert.deepEqual([...new Set(sites(files).sites.map(({ state }) => state))], ['unknown']);
  }
});

test('standard input stands in for a file, and imports from its folder', () => {
  const cwd = scratch({ 'src/a.ts': '', 'src/shapes.js': SHAPES });
  const input = (name) => ['--stdin-filename', name, '-'];
  assert.deepEqual(faultyFiles(report(cwd, input('new/b.ts'), { input: FAULT })), ['new/b.ts']);
  assert.equal(sites(cwd, input('src/a.ts'), { input: reader('./shapes') }).sites[0].state, 'polymorphic');
});

test('the scripts of components are analysed where they stand', () => {
  const result = report({
    'A.vue': `<template>\n  <p>é</p><script>not code</script>\n</template>\n<!-- <script> -->\n<script setup lang="ts" generic="T extends A<B>">\n${FAULT.replace('record)', 'record: any)')}</script>\n<style>a { b: c }</style>\n`,
    'B.svelte': `<script context="module">export const a = 1 // one</script>\r\n<script>\r\n${FAULT}</script>\n{#if a < 2}<b>{a}</b>{/if}`,
    'C.vue': '<template><p/></template>',
    'D.vue': '<script lang="coffee">a = -> 1</script>',
  });
  assert.deepEqual(deletes(result).map(({ file, line, column }) => `${file}:${line}:${column}`), ['A.vue:8:3', 'B.svelte:5:3']);
  assert.deepEqual(result.skipped.map(({ file }) => file), ['D.vue']);
});

test('threads and the order of paths change nothing', () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const cwd = scratch(
    Object.fromEntries(
      names.flatMap((name) => [
        [`${name}/shapes.js`, SHAPES],
        [`${name}/main.js`, reader('./shapes.js') + FAULT],
        [`${name}/broken.js`, 'let = = 1;'],
      ]),
    ),
  );
  for (const command of [[], ['sites']]) {
    const output = (jobs, paths) => run([...command, '--format', 'json', '--jobs', jobs, ...paths], { cwd });
    assert.deepEqual(output('4', [...names].reverse()), output('1', names));
  }
});
