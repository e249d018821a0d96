// Where only made-up calls run a library, its instances still count as listed by the platform and by other packages.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runOn } from '../support/shapelint.mjs';

const library = (use) => `import http from 'node:http';
import util from 'node:util';
import zlib from 'node:zlib';
class Query { constructor(q) { this.q = q; } page(n) { this.offset = n; } }
function build(rows) { return rows.map((row) => { const query = new Query(row.q); if (row.n) query.page(row.n); return query; }); }
export function size(rows) { let n = 0; for (const query of build(rows)) n += query.q.length + query.q.length; return n; }
export function send(rows, done) { for (const query of build(rows)) ${use}; }`;

const isFixed = (use) => /^\+.*offset = /m.test(runOn({ 'a.mjs': library(use) }, ['--diff', '--unsafe-fixes', '.']).stdout);

for (const use of ["fetch('/a', { headers: query })", 'http.request({ headers: query })', 'jQuery.param(query)', 'postMessage(query)',
  'util.inspect(query)', 'new Proxy(query, {})', 'zlib.createGzip().params(query)']) {
  test(`withheld: ${use}`, () => assert.equal(isFixed(use), false));
}

test('fixed: only a guessed argument goes to the platform', () => {
  assert.equal(isFixed("query.q; } export const first = (rows) => build(rows)[0]; export function draw(picture) { picture.q; canvas.drawImage(picture)"), true);
});

for (const use of ['done(query)', "console.warn('odd', query)"]) {
  test(`fixed: ${use}`, () => assert.equal(isFixed(use), true));
}

const listing = (parameters, object) =>
  `query.q; } export const first = (rows) => build(rows)[0]; export function show(${parameters}) { ${object}.q; for (const key in ${object}) console.warn(key)`;

test('an export that lists its argument withholds the fix, unless it has no parameter for it', () => {
  assert.equal(isFixed(listing('query', 'query')), false);
  assert.equal(isFixed(listing('', 'arguments[0]')), true);
  assert.equal(isFixed(`show(query); } export function show() { for (const key in arguments[0]) console.warn(key)`), false);
});

test('fixed: a made-up call gives a proxy only an instance that holds it', () => {
  assert.equal(isFixed('new Proxy(new Holder(query), {}); } class Holder { constructor(query) { this.query = query; }'), true);
});
