// Valid code is read as TypeScript's parser reads it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { exec, jsonOn, program, root, scratch } from '../support/shapelint.mjs';
import { cases } from './cases.mjs';
import { compareFiles } from './compare.mjs';

const printer = path.join(path.dirname(program), 'print_reading');

function differences(files) {
  const folder = scratch(files);
  return compareFiles(printer, Object.keys(files).map((name) => path.join(folder, name)))
    .filter(({ outcome }) => outcome !== 'same')
    .map(({ file, report }) => report ?? `invalid: ${files[path.basename(file)]}`);
}

for (const [extension, sources] of Object.entries(cases)) {
  test(`.${extension}`, () => {
    assert.deepEqual(differences(Object.fromEntries(sources.map((source, index) => [`${index}.${extension}`, `${source}\n`]))), []);
  });
}

test('a byte order mark and CRLF change nothing', () => {
  const saved = (source) => `\uFEFF${source.replaceAll('\n', '\r\n')}\r\n`;
  assert.deepEqual(differences(Object.fromEntries(cases.tsx.map((source, index) => [`${index}.tsx`, saved(source)]))), []);
});

test('a real package, in TypeScript and as it is shipped', () => {
  const folders = ['lib', 'dist'].map((name) => path.join(root, 'node_modules/ajv', name, 'compile'));
  const { status, stdout } = exec(process.execPath, ['tests/syntax/compare-all.mjs', printer, ...folders]);
  assert.match(stdout, /^[1-9]\d files read alike, 0 misread, 0 refused; 0 left out/);
  assert.equal(status, 0);
});

test('the comparison tells other readings apart', () => {
  for (const [written, read] of [['a + b * c', '(a + b) * c'], ['a - b', 'a + b'], ['a\n++b', 'a++\nb'], ['f(a.b)', 'f( a.b)']]) {
    const folder = scratch({ 'written.js': written, 'read.js': read });
    const misreader = path.join(folder, 'misreader');
    fs.writeFileSync(misreader, `#!/bin/sh\nread -r _\necho '${folder}/read.js' | '${printer}'\n`, { mode: 0o755 });
    assert.equal(compareFiles(misreader, [path.join(folder, 'written.js')])[0].outcome, 'misread', written);
  }
});

test('a repair leaves names as they were written', () => {
  const source = 'type A = (any) => void;\nimport source a from "m";\nconst number = 1;\n({ number, string: 2, new: 3 }).string;';
  const { sites, maps } = jsonOn({ 'a.ts': source }, ['sites', '--format', 'json', '.']);
  assert.deepEqual(maps.find(({ id }) => id === sites[0].maps[0]).properties, ['number', 'string', 'new']);
});

const MAKE = 'function make(i) { const u = { id: i }; if (i % 3 === 0) u.trace = []; return u; }\n';
const inLoop = (code) => `for (let i = 0; i < 5000; i++) ${code};`;

test('what was repaired is analysed', () => {
  const files = {
    'await.js': `${MAKE}const db = { async load(i) { return make(i); } };
      async function main() { ${inLoop('(await (0, db.load)(i)).id')} } main();`,
    'for-await.js': `${MAKE}async function* rows() { ${inLoop('yield [i, make(i)]')} }
      async function main() { for await (let [k, u] of rows()) u.id; } main();`,
    'tag.ts': `${MAKE}const sql = <T>(parts: unknown, i: number) => make(i); ${inLoop('sql<number>`a ${i}`.id')}`,
  };
  const { findings, skipped } = jsonOn(files);
  assert.deepEqual(skipped, []);
  const warned = findings.filter(({ level }) => level !== 'note').map(({ file }) => file);
  assert.deepEqual([...new Set(warned)].sort(), Object.keys(files));
});

test('only a component\'s own scripts are read', () => {
  const markup = [
    '<!-- <script>bad {{</script> -->\n<script src="./x.js"></script>',
    '<docs>\n```html\n<script>\n ... \n</script>\n<template>\n```\n</docs>',
    '<i18n lang="json">{ "a": "<script> <!--" }</i18n>',
    '<template><p title="<template>">{{ "<!--" }} {{ a <b }}</p><template v-if="a > b">c</template></template>',
    '<template lang="pug">\np <template>\n</template>',
    '<custom src="a" /><br><img src="a">',
  ];
  const files = Object.fromEntries(markup.map((text, index) => [`${index}.vue`, `${text}\n<script setup>\n({ a: 1 }).a;\n</script>\n`]));
  assert.deepEqual(jsonOn(files).skipped, []);
  assert.deepEqual(jsonOn(files, ['sites', '--format', 'json', '.']).sites.map(({ file }) => file), Object.keys(files));
});

test('`let` in the head of a loop is a variable where Node takes it for one', () => {
  const source = 'var let = { a: 1 };\nfor (let; false;);\nlet.a;\nfor (let in { key: 1 });\nlet.length;';
  const { sites, maps } = jsonOn({ 'a.cjs': source }, ['sites', '--format', 'json', '.']);
  assert.deepEqual(sites.map((site) => maps.find(({ id }) => id === site.maps[0]).properties.includes('a')), [true, false]);
});

test('a type in parentheses is reported, and not dropped', () => {
  assert.match(jsonOn({ 'a.ts': 'const a = (b: number);' }).skipped[0].reason, /syntax error/);
});

test('what `createRequire` makes loads modules under any name', () => {
  const warns = (head) => jsonOn({
    'a.mjs': `${head}\nconst { make } = load('./task.cjs');\n${inLoop('make(i).id')}`,
    'task.cjs': `${MAKE}exports.make = make;`,
  }).findings.some(({ level }) => level === 'warning');
  assert.ok(warns("import { createRequire } from 'node:module'; const load = createRequire(import.meta.url);"));
  assert.ok(warns("import { createRequire as create } from 'module'; const load = create(import.meta.url);"));
  assert.ok(warns("import module from 'module'; const load = module.createRequire(import.meta.filename);"));
  assert.ok(!warns("import { createRequire } from 'module'; const load = createRequire('/elsewhere/a.js');"));
});
