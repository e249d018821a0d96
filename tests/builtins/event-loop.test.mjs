// What a comparison with Node cannot show: the loop under the synthetic client, and work that never ends.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

/** The keys of each map that the access of `property` sees. */
function shapesAt(source, property) {
  const { sites, maps } = jsonOn({ 'a.mjs': source }, ['sites', '--format', 'json', '.']);
  const site = sites.find((candidate) => candidate.property === property);
  return site.maps.map((id) => maps.find((map) => map.id === id).properties.join()).sort();
}

for (const defer of ['setTimeout(cb, 10)', 'setInterval(cb, 10)', 'setImmediate(cb)', 'process.nextTick(cb)', 'queueMicrotask(cb)']) {
  test(`a caller's callback may call back in from ${defer}`, () => {
    const source = `export class Pool { size = 0; close(cb) { ${defer}; return this.size; } }`;
    assert.deepEqual(shapesAt(source, 'size'), ['size']);
  });
}

test('an interval runs until it is cleared', () => {
  const source = `let n = 0;
    const id = setInterval(() => {
      (++n > 101 ? { late: 1, x: n } : n > 50 ? { y: 1, x: n } : { x: n }).x;
      if (n > 100) clearInterval(id);
    }, 1);`;
  assert.deepEqual(shapesAt(source, 'x'), ['x', 'y,x']);
});

const endless = {
  'an interval': 'setInterval(() => { for (let i = 0; i < 5000; i++); }, 1);',
  'timers that multiply': '(function again() { setTimeout(again, 1); setTimeout(again, 1); })();',
  immediates: '(function again() { setImmediate(again); })();',
  'async recursion': '(async function again() { await null; again(); })();',
};
for (const [name, work] of Object.entries(endless)) {
  test(`a late timer still runs beside ${name}`, () => {
    const source = `${work} let late; setTimeout(() => (late = { x: 1 }), 1e6); setTimeout(() => late.x, 2e6);`;
    assert.deepEqual(shapesAt(source, 'x'), ['x']);
  });
}

test('a timeout that is cleared in time does not end the program', () => {
  const source = `const withTimeout = (task) => new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error('timeout')), 5000);
      task().then((value) => { clearTimeout(timer); resolve(value); }, reject);
    });
    async function load() { await null; await null; return [{ id: 1 }, { id: 2, trace: [] }]; }
    (async () => { for (const user of await withTimeout(load)) user.id; })();`;
  assert.deepEqual(shapesAt(source, 'id'), ['id', 'id,trace']);
});

test('an endless stream leaves time for the rest', () => {
  const source = `import { Readable } from 'node:stream';
    new Readable({ objectMode: true, read() { this.push(1); } }).resume();
    setTimeout(() => ({ x: 1 }).x, 10);`;
  assert.deepEqual(shapesAt(source, 'x'), ['x']);
});

test('a stream that a library only hands out is fed', () => {
  const source = `import { Transform } from 'node:stream';
    export const parser = () => new Transform({
      objectMode: true,
      transform(chunk, _, done) { done(null, chunk.isLast ? { kind: 1, last: true } : { kind: 0 }); },
    }).on('data', (token) => token.kind);`;
  assert.deepEqual(shapesAt(source, 'kind'), ['kind', 'kind,last']);
});

test('a listener that nothing in the program triggers is still explored', () => {
  const source = "export const bus = new EventTarget(); bus.addEventListener('a', () => ({ x: 1 }).x);";
  assert.deepEqual(shapesAt(source, 'x'), ['x']);
});
