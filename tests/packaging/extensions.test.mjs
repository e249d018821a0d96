// Every list of extensions or languages outside the program agrees with what the program reads.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import YAML from 'yaml';
import plugin from '../../npm/eslint-plugin.js';
import { jsonOn, root } from '../support/shapelint.mjs';

const read = (file) => fs.readFileSync(path.join(root, file), 'utf8');
const words = (text) => text.match(/\w+/g).sort();

const LANGUAGES = {
  js: 'javascript', mjs: 'javascript', cjs: 'javascript', jsx: 'javascriptreact',
  ts: 'typescript', mts: 'typescript', cts: 'typescript', tsx: 'typescriptreact',
  vue: 'vue', svelte: 'svelte',
};

// Whatever the program's source names as an extension is tried, so a new one cannot be missed here.
const named = read('analyzer/project/files/source.c').match(/(?<=[" ]\.)[a-z0-9]+(?=[" ])/g);
const candidates = [...new Set([...named, ...Object.keys(LANGUAGES), 'json', 'md', 'html', 'astro'])].sort();

const FAULT = 'const o = { a: 1, b: 2 };\ndelete o.a;\nconsole.log(o.b);\n';
const files = Object.fromEntries(candidates.flatMap((extension) => [
  [`plain-${extension}.${extension}`, FAULT],
  [`wrapped-${extension}.${extension}`, `<script>\n${FAULT}</script>\n`],
]));
const extensions = [...new Set(jsonOn(files).findings.map(({ file }) => path.extname(file).slice(1)))].sort();
const languages = [...new Set(extensions.map((extension) => LANGUAGES[extension]))].sort();

test('each extension that the program reads has a language', () => {
  assert.deepEqual(extensions, Object.keys(LANGUAGES).sort());
});

test('the pre-commit hook runs for just those extensions', () => {
  const pattern = new RegExp(YAML.parse(read('.pre-commit-hooks.yaml'))[0].files);
  assert.deepEqual(candidates.filter((extension) => pattern.test(`src/a.${extension}`)), extensions);
});

test('the ESLint preset applies to every file that ESLint reads', () => {
  const { files: only, ignores } = plugin.configs.recommended;
  assert.deepEqual([only, ignores], [undefined, undefined]);
});

test('the language server watches them, and JSON', () => {
  const [, watched] = read('analyzer/lsp/lifecycle.c').match(/\*\*\/\*\.\{(.*?)\}/);
  assert.deepEqual(words(watched), [...extensions, 'json'].sort());
});

test('the VS Code extension starts for their languages, serves them and has a menu in them', () => {
  const { activationEvents, contributes } = JSON.parse(read('vscode-ext/package.json'));
  assert.deepEqual(activationEvents.toSorted(), languages.map((language) => `onLanguage:${language}`));
  assert.deepEqual(words(read('vscode-ext/src/protocol.ts').match(/languages = \[(.*?)\]/s)[1]), languages);
  const menu = new RegExp(contributes.menus['editor/context'][0].when.match(/=~ \/(.*)\//)[1]);
  assert.deepEqual([...languages, 'json'].filter((language) => menu.test(language)), languages);
});

test("Neovim's two set-ups name their languages", () => {
  const lists = [...read('docs/editors.md').matchAll(/(?:filetypes|pattern) = \{(.*?)\}/g)];
  assert.deepEqual(lists.map(([, list]) => words(list)), [languages, languages]);
});
