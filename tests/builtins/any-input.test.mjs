// Builtins must survive any receiver and arguments, and carry objects along when the rest is unknown.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

const sitesOf = (source) => jsonOn({ 'program.cjs': source }, ['sites', '--format', 'json', '.']);

/** The property lists of the maps that reach the access `.name`. */
function reaching({ sites, maps }, name) {
  const site = sites.find((each) => each.property === name);
  return site.maps.map((id) => maps.find((map) => map.id === id).properties.join()).sort();
}

const HOLDERS = {
  Object: '{ a: 1 }',
  Reflect: '{}',
  Function: 'function () {}',
  Array: '[1, , { a: 1 }]',
  Map: 'new Map([[1, 2], [outside.key, 3]])',
  Set: 'new Set([1, outside.key])',
  WeakMap: 'new WeakMap()',
  Promise: 'Promise.resolve(1)',
  Error: 'new Error()',
  Iterator: '[1, 2].values()',
  Uint8Array: 'new Uint8Array(3)',
  ArrayBuffer: 'new ArrayBuffer(8)',
  DataView: 'new DataView(new ArrayBuffer(8))',
  String: "'a$1b'",
  RegExp: '/(?<name>a)|b*/dg',
  Number: '1.5',
  Symbol: "Symbol('a')",
  Date: 'new Date(0)',
  Math: 'NaN',
  JSON: `'{"a": [1]}'`,
  EventTarget: 'new EventTarget()',
  Event: "new CustomEvent('ab')",
  AbortSignal: 'new AbortController().signal',
  AbortController: 'new AbortController()',
  Stream: 'new PassThrough({ objectMode: true })',
  Readable: 'Readable.from([1, outside.chunk])',
  Writable: 'new Writable({ write: outside.write, final: outside.final })',
  Transform: 'new Transform({ highWaterMark: 0, transform(chunk, _, done) { done(null, chunk); done(); } })',
  timers: 'setTimeout(() => {})',
  Proxy: 'new Proxy(function () {}, { get: outside.get, ownKeys: () => [outside.key], getPrototypeOf: (it) => it })',
  Buffer: "Buffer.from('a\\u00e9cdefgh')",
  TextEncoder: 'new TextEncoder()',
  TextDecoder: "new TextDecoder('utf-8', { fatal: true })",
  StringDecoder: "new StringDecoder('utf16le')",
  URL: "new URL('http://a/b?c=d')",
  URLSearchParams: "new URL('http://a/b?c=d').searchParams",
  Headers: 'new Headers({ ab: outside.value })',
  url: "'http://u@a:1/b?c#d'",
  querystring: "({ a: [1, outside.value] })",
  path: "'/a/../b.c/'",
  fs: '__filename',
  http: "'http://localhost:2/'",
  Server: 'http.createServer((request, response) => request.pipe(response)).listen(2)',
  IncomingMessage: 'new IncomingMessage()',
  OutgoingMessage: 'http.request({ port: http.createServer().listen().address().port })',
  ServerResponse: 'new ServerResponse({})',
};

for (const [name, instance] of Object.entries(HOLDERS)) {
  test(`every function of ${name} ends, whatever it is given`, () => {
    const result = sitesOf(`
      const outside = require('outside');
      const { Stream, Readable, Writable, Transform, PassThrough } = require('node:stream');
      const timers = require('node:timers');
      const [fs, http, path] = [require('fs'), require('http'), require('path')];
      const [url, querystring, { StringDecoder }] = [require('url'), require('querystring'), require('string_decoder')];
      const { Server, IncomingMessage, OutgoingMessage, ServerResponse } = http;
      let serial = 0;
      const makers = [() => (${instance}), () => outside['v' + serial++], () => undefined, () => -1, () => 2, () => 'ab',
        () => (x) => x, () => ({ length: 2 }), () => Object.freeze([1]), () => { const a = []; a.push(a); return a; }];
      const functions = typeof ${name} === 'function' ? [${name}] : [];
      const holders = [${name}, ${name}.prototype];
      if (${name === 'Uint8Array'}) holders.push(Object.getPrototypeOf(${name}.prototype));
      for (const holder of holders) {
        for (const key of holder ? Reflect.ownKeys(holder) : []) {
          const { value, get } = Object.getOwnPropertyDescriptor(holder, key);
          if (typeof (value ?? get) === 'function') functions.push(value ?? get);
        }
      }
      functions.forEach((run) => makers.forEach((first, i) => makers.forEach((second, j) => {
        const third = makers[(i + j) % makers.length];
        try { run.call(first(), second(), third(), first()); } catch {}
        if (run === ${name}) try { new run(first(), second(), third()); } catch {}
      })));
      ({ finished: true }).$end;`);
    assert.deepEqual(reaching(result, '$end'), ['finished']);
  });
}

test('huge lists are cut short, and the program goes on', () => {
  const result = sitesOf(`
    const huge = new Array(1e9).fill(0);
    huge.indexOf(1); huge.slice(1).concat(huge); huge.reverse(); huge.join();
    Array.from({ length: 1e9 });
    new Float64Array(1e9).fill(1);
    [].lastIndexOf.call({ length: Infinity }, 1);
    ({ finished: true }).$end;`);
  assert.deepEqual(reaching(result, '$end'), ['finished']);
});

test('callbacks over long lists leave budget for the rest of the program', () => {
  const result = sitesOf(`
    const rows = Array.from({ length: 1e6 }, (_, id) => ({ id }));
    ${'rows.map((row) => ({ next: row.id + 1 })).filter((row) => row.next % 2).sort((a, b) => b.next - a.next);'.repeat(20)}
    ({ finished: true }).$end;`);
  assert.deepEqual(reaching(result, '$end'), ['finished']);
});

test('an unknown key or index finds what a collection holds', () => {
  const result = sitesOf(`
    const rows = [{ a: 1 }, { b: 1 }];
    const table = new Map([['a', rows[0]], ['b', rows[1]]]);
    exports.byKey = (key) => { const row = table.get(key); if (row) row.a ? row.$key0 : row.$key1; };
    exports.byName = (name) => { const row = rows[['a', 'b'].indexOf(name)]; if (row) row.a ? row.$name0 : row.$name1; };
    exports.byIndex = (index) => { const row = rows.at(index); row.a ? row.$index0 : row.$index1; };`);
  for (const way of ['$key', '$name', '$index']) {
    assert.deepEqual([reaching(result, `${way}0`), reaching(result, `${way}1`)], [['a'], ['b']], way);
  }
});

test('callbacks run on the elements of an unknown list', () => {
  const result = sitesOf(`
    exports.mapped = (list) => Array.prototype.map.call(list, (item) => ({ item })).forEach((row) => row.$mapped);
    exports.listed = (record) => Object.entries(record).map(([key]) => ({ key })).forEach((row) => row.$listed);
    exports.awaited = (jobs) => Promise.all(jobs).then((all) => ({ all })).then((row) => row.$awaited);`);
  assert.deepEqual(reaching(result, '$mapped'), ['item']);
  assert.deepEqual(reaching(result, '$listed'), ['key']);
  assert.deepEqual(reaching(result, '$awaited'), ['all']);
});
