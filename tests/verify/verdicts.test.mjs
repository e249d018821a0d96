import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { compiled, node, nodeMajor } from '../support/node.mjs';
import { split, verdicts, verify } from './support.mjs';

const JSON_ON = ['--format', 'json', '--target', `node${nodeMajor}`];

test('a real run confirms each rule', () => {
  const source = fs.readFileSync(new URL('fixtures/rules.cjs', import.meta.url));
  const { status, stdout, stderr } = verify({ 'rules, é.cjs': source }, [...JSON_ON, '.', '--', 'node', 'rules, é.cjs']);
  const { findings, missed, command } = JSON.parse(stdout);
  assert.deepEqual(findings.filter((finding) => finding.verdict !== 'confirmed'), []);
  assert.deepEqual([...new Set(findings.map((finding) => finding.rule))].sort(), [
    'class-per-call', 'conditional-field', 'construction-divergence', 'delete-property', 'elements-transition', 'expectation',
    'field-representation', 'holey-array', 'late-field', 'megamorphic-site', 'order-divergence', 'prototype-mutation',
  ]);
  assert.deepEqual([status, missed, command.exitStatus, command.processes], [1, [], 0, 1]);
  assert.match(stderr, /^[\d.]+\n$/);
});

test('a real run confirms the rules about operations, each by what V8 shows of it', () => {
  const source = fs.readFileSync(new URL('fixtures/operations.cjs', import.meta.url));
  const { findings } = JSON.parse(verify({ 'a.cjs': source }, [...JSON_ON, '.', '--', 'node', 'a.cjs']).stdout);
  assert.deepEqual(findings.map(({ rule, verdict, observed }) => `${rule} ${verdict}: ${observed.replace(/ at \S+/, '')}`), [
    'frozen-array confirmed: V8 met a frozen or sealed array',
    'frozen-array confirmed: V8 met a frozen or sealed array',
    "out-of-bounds confirmed: V8's cache was megamorphic",
    'out-of-bounds confirmed: V8 met an index past the end',
    "keyed-site confirmed: V8's cache was megamorphic",
    'keyed-site confirmed: V8 has no cache for what it ran',
    'slow-copy confirmed: V8 has no cache for what it ran',
    'slow-enumeration confirmed: V8 left its fast path for its runtime',
  ]);
});

test('a run refutes an operation that it does in a cheap way', () => {
  const files = {
    'library.mjs': `function Item() { this.id = 1; }
Item.prototype.describe = function () {};
// shapelint-hot
export function count(isPlain) {
  let keys = 0;
  for (const key in isPlain ? { id: 1 } : new Item()) keys++;
  return keys;
}
`,
    'client.mjs': "import { count } from './library.mjs';\nfor (let i = 0; i < 1e5; i++) count(true);",
  };
  const { findings } = JSON.parse(verify(files, [...JSON_ON, 'library.mjs', '--', node, 'client.mjs']).stdout);
  assert.deepEqual(findings.map(({ rule, verdict }) => [rule, verdict]), [['slow-enumeration', 'refuted']]);
});

test('what V8 does in code that hardly runs confirms no finding, though it breaks a pin', () => {
  const library = `const make = (odd) => { const o = { id: 1 }; if (odd) o.key = 1; return o; };
// shapelint-hot
export function read(n) { for (let i = 0; i < n; i++) make(i % 2).id; }
// shapelint-expect monomorphic
export const pinned = (odd) => (odd ? { a: 1 } : { b: 1, a: 1 }).a;
`;
  const findingsFor = (rounds) => {
    const files = { 'library.mjs': library, 'client.mjs': `import { read, pinned } from './library.mjs'; read(${rounds}); pinned(0); pinned(1);` };
    const { findings } = JSON.parse(verify(files, [...JSON_ON, 'library.mjs', '--', node, 'client.mjs']).stdout);
    return ['conditional-field', 'expectation'].map((rule) => findings.find((finding) => finding.rule === rule));
  };
  const [split, pin] = findingsFor(4);
  assert.deepEqual([split.verdict, pin.verdict, findingsFor(100)[0].verdict], ['not-run', 'confirmed', 'confirmed']);
  assert.match(split.observed, /too seldom to cost anything \(4 executions\), though V8's cache at \S+ was polymorphic/);
});

test("the command's own coverage keeps its counts", () => {
  const source = `const session = new (require('node:inspector').Session)();
session.connect();
session.post('Profiler.enable');
session.post('Profiler.startPreciseCoverage', { callCount: true });
require('./a.js');
setTimeout(() => session.post('Profiler.takePreciseCoverage', (error, { result }) => {
  console.log(result.find(({ url }) => url.endsWith('/a.js')).functions.find(({ functionName }) => functionName === 'make').ranges[0].count);
}), 250);`;
  const { stdout, stderr } = verify({ 'a.js': split('key'), 'main.js': source }, [...JSON_ON, 'a.js', '--', 'node', 'main.js']);
  assert.deepEqual([verdicts(stdout), stderr], [{ key: 'confirmed' }, '2000\n']);
});

// The analysis reads library.mjs alone, and so does not know what its real client does.
const LIBRARY = {
  'library.mjs': `const make = (i, odd) => {
  const o = { id: i };
  if (odd) o.unused = 1;
  return o;
};
// shapelint-hot
export function plain(n, odd) {
  for (let i = 0; i < n; i++) make(i, odd && i % 2).id;
}
// shapelint-hot
export function idle(n) {
  for (let i = 0; i < n; i++) (i % 2 ? { a: 1, b: 2 } : { b: 2, a: 1 }).a;
}
// shapelint-hot
export function blameless(n, odd, touch) {
  for (let i = 0; i < n; i++) {
    const o = { id: i };
    if (odd && i % 2) o.innocent = 1;
    touch(o);
    o.id;
  }
}
// shapelint-hot
export function kept(n, drop) {
  for (let i = 0; i < n; i++) {
    const o = { dropped: 1, id: i };
    if (drop) delete o.dropped;
    o.id;
  }
}
export const nameOf = (thing) => thing.name;
`,
  'client.mjs': `import { plain, blameless, kept, nameOf } from './library.mjs';
plain(10, false);
blameless(10, false, (o) => { if (o.id % 2) o.other = 1; });
kept(10, false);
for (const key of 'abcdef') nameOf({ [key]: 1, name: key });
console.log('{"noise": true}');
`,
};

test('a run refutes what it does not show, passes over what it does not reach, and lists what was missed', () => {
  const { stdout, stderr } = verify(LIBRARY, [...JSON_ON, 'library.mjs', '--', node, 'client.mjs']);
  const { findings, missed } = JSON.parse(stdout);
  assert.deepEqual(findings.map((finding) => [finding.line, finding.verdict]), [[3, 'refuted'], [12, 'not-run'], [18, 'refuted'], [27, 'refuted']]);
  assert.match(findings[2].observed, /polymorphic, with 2 maps, but `innocent` did not set them apart/);
  assert.deepEqual(missed.map((miss) => [miss.file, miss.line, miss.column, miss.property]), [['library.mjs', 31, 40, 'name']]);
  assert.equal(stderr, '{"noise": true}\n');
});

test('text gives the same, and a refuted warning does not fail the run', () => {
  const { status, stdout } = verify(LIBRARY, ['library.mjs', '--rule', 'order-divergence=off', '--', 'node', 'client.mjs']);
  assert.match(stdout, /= refuted: V8 saw only one map at the access/);
  assert.match(stdout, /library.mjs:31:40: the read of `name` saw at least \d maps/);
  assert.match(stdout.replaceAll('\n', ' '), /0 confirmed, \d refuted, 0 not run; 1 megamorphic access missed/);
  assert.equal(status, 0);
});

test('verdicts come through source maps: in a file, inline, and made in memory by a loader', async () => {
  const typed = (key) => `interface Item {\n  id: number;\n}\n\n${split(key).replace('(i) {', '(i: number): Item {').replace('const o', 'const o: any')}export {};\n`;
  const inline = { inlineSourceMap: true };
  const files = {
    ...Object.fromEntries(['apart', 'inline', 'loaded', 'unmapped', 'broken'].map((key) => [`src/${key}.ts`, typed(key)])),
    ...(await compiled('apart', typed('apart'))),
    ...(await compiled('inline', typed('inline'), inline)),
    ...(await compiled('unmapped', typed('unmapped'), {})),
    ...(await compiled('broken', typed('broken'))),
    'dist/broken.js.map': '{"version": 3, "sources": ["a.ts"], "mappings": "AA!A"}',
    'loaded.txt': (await compiled('loaded', typed('loaded'), inline))['dist/loaded.js'],
    'main.js': `for (const name of ['apart', 'inline', 'unmapped', 'broken']) require('./dist/' + name + '.js');
require.extensions['.ts'] = (module, file) => module._compile(require('node:fs').readFileSync('loaded.txt', 'utf8'), file, 'commonjs');
require('./src/loaded.ts');`,
  };
  const { stdout, stderr } = verify(files, [...JSON_ON, 'src', '--', 'node', 'main.js']);
  assert.deepEqual(verdicts(stdout), { apart: 'confirmed', inline: 'confirmed', loaded: 'confirmed', unmapped: 'not-run', broken: 'not-run' });
  assert.match(stderr, /source map of dist\/broken.js: dist\/broken.js.map: a segment of `mappings` for line 1 is not Base64 VLQ/);
});

test('lines are counted as V8 and source maps count them', async () => {
  const source = `const separators = 'a\u2028b\u2029c'; /* \u2028\u2028 */\r${split('key')}`;
  const plain = verify({ 'a.js': source }, [...JSON_ON, 'a.js', '--', 'node', 'a.js']);
  assert.deepEqual(verdicts(plain.stdout), { key: 'confirmed' });
  const typed = `/* \u2028\u2029\u2028 */\n${split('key')}`;
  const mapped = verify({ 'src/a.ts': typed, ...(await compiled('a', typed)) }, [...JSON_ON, 'src', '--', 'node', 'dist/a.js']);
  assert.deepEqual(verdicts(mapped.stdout), { key: 'confirmed' });
});

test('a run on another Node than the target says so', () => {
  const files = (major) => ({ 'a.js': split('key'), '.nvmrc': String(major) });
  const other = nodeMajor === 22 ? 24 : 22;
  const commandFor = (major) => JSON.parse(verify(files(major), ['--format', 'json', '--', 'node', 'a.js']).stdout).command;
  assert.equal(commandFor(nodeMajor).otherNode, undefined);
  assert.equal(commandFor(other).otherNode.target, `node${nodeMajor}`);
  assert.match(verify(files(other), ['--', 'node', 'a.js']).stdout.replaceAll('\n', ' '), new RegExp(`ran on node${nodeMajor}, which is not the Node that was modelled`));
});
