// What can be checked of the pages without a browser; scripts/test-browser does the rest.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runOn } from '../support/shapelint.mjs';
import { MARKUP_FILE, MARKUP_KEY, MARKUP_PROJECT } from './markup.mjs';

const textOf = (html) => html.replace(/<[^>]*>/g, '').replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
const values = (html, pattern) => [...html.matchAll(pattern)].map((match) => match[1]);

for (const args of [['.'], ['explain', `${MARKUP_FILE}:7`]]) {
  test(`names and code stay text in the page of \`${args[0]}\``, () => {
    const { stdout } = runOn(MARKUP_PROJECT, [...args, '--format', 'html']);
    assert.doesNotMatch(stdout, /<(img|script|u|link|iframe)\b|<b>`|\u202E|url\(|@import/);
    for (const tag of ['title', 'style', 'svg']) assert.equal(stdout.split(`</${tag}>`).length, 2, tag);
    assert.ok(textOf(stdout).includes(MARKUP_KEY));
    assert.ok(textOf(stdout).includes(MARKUP_FILE));
  });
}

test('findings come by cost, and every link leads somewhere in the page, even in a large file', () => {
  const split = (name, count) => `function ${name}(i) { const o = { id: i }; if (i % 2) o.${name} = 1; return o; }
${'// Padding, so that the file is too large to be shown whole.\n'.repeat(1000)}for (let i = 0; i < ${count}; i++) ${name}(i).id;\n`;
  const { status, stdout } = runOn({ 'a.js': split('seldom', 3000) + split('often', 30000) }, ['--format', 'html']);
  assert.equal(status, 1);
  assert.deepEqual(values(stdout, /<h3>.*?<code>(often|seldom)</g), ['often', 'seldom']);
  const ids = values(stdout, / id="([^"]+)"/g);
  assert.equal(new Set(ids).size, ids.length);
  assert.ok(ids.length < 100);
  for (const href of values(stdout, / href="([^"]*)"/g)) assert.ok(ids.includes(href.slice(1)), href);
});

test('a clean project gets a page that says so', () => {
  const { status, stdout } = runOn({ 'a.js': 'console.log({ x: 1 }.x);\n' }, ['--format', 'html']);
  assert.equal(status, 0);
  assert.match(textOf(stdout), /No warnings in 1 file/);
});
