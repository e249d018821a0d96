import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { compiled, node } from '../support/node.mjs';
import { exec, run, runOn, scratch, writeFiles } from '../support/shapelint.mjs';

// The analysis sees `often` run 20,000 times, and `seldom` too few times for a warning.
const APP = `const make = {
  often(i) { const o = { id: i }; if (i % 2) o.oftenKey = 1; return o; },
  seldom(i) { const o = { id: i }; if (i % 2) o.seldomKey = 1; return o; },
};
function often(o) {
  return o.id;
}
function seldom(o) {
  return o.id;
}
function driver(a, b) {
  const first = often(a);
  return first + seldom(b);
}
for (let i = 0; i < 20000; i++) often(make.often(i));
for (let i = 0; i < 400; i++) seldom(make.seldom(i));
`;
const START = { often: [4, 14], seldom: [7, 15], driver: [10, 15], '(idle)': [-1, -1], '(garbage collector)': [-1, -1] };

/** A profile from `[function, ticks, line?]`. */
function profile(entries, url = 'file:///on/another%20machine/src/app.js') {
  const nodes = entries.map(([functionName, hitCount, line], index) => ({
    id: index + 1,
    callFrame: { functionName, url: functionName.startsWith('(') ? '' : url, lineNumber: START[functionName][0], columnNumber: START[functionName][1] },
    hitCount,
    ...(line && { positionTicks: [{ line, ticks: hitCount }] }),
  }));
  const samples = nodes.flatMap(({ id, hitCount }) => Array(hitCount).fill(id));
  return JSON.stringify({ nodes, samples, timeDeltas: samples.map(() => 1000) });
}

const summary = (stdout) => JSON.parse(stdout).findings.map((finding) => `${finding.subject} ${finding.level}`);
const check = (text, ...args) => runOn({ 'src/app.js': APP, 'a.cpuprofile': text }, ['--format', 'json', '--profile', 'a.cpuprofile', ...args]);
const PREDICTED = ['oftenKey warning', 'seldomKey note'];
const TURNED = ['seldomKey warning', 'oftenKey note'];

test('measured time overrules the prediction, and hides nothing', () => {
  assert.deepEqual(summary(runOn({ 'app.js': APP }, ['--format', 'json']).stdout), PREDICTED);
  const { stdout, stderr } = check(profile([['seldom', 75], ['(garbage collector)', 25], ['(idle)', 900]]));
  assert.deepEqual([summary(stdout), stderr], [TURNED, '']);
  assert.deepEqual(JSON.parse(stdout).findings.map((finding) => finding.timeShare), [0.75, 0]);
});

test('a stray sample makes nothing hot', () => {
  assert.deepEqual(summary(check(profile([['often', 48], ['seldom', 2]])).stdout), PREDICTED);
});

test('warnings are ranked by time, and a level that the user set stands', () => {
  assert.deepEqual(summary(check(profile([['often', 30], ['seldom', 70]])).stdout), ['seldomKey warning', 'oftenKey warning']);
  assert.deepEqual(summary(check(profile([['seldom', 70]]), '--rule', 'conditional-field=error').stdout), ['seldomKey error', 'oftenKey error']);
});

test("an inlined callee gets its caller's time, by its own line or by that of the call", () => {
  assert.deepEqual(summary(check(profile([['driver', 100, 9]])).stdout), TURNED);
  assert.deepEqual(summary(check(profile([['driver', 100, 13]])).stdout), TURNED);
  assert.deepEqual(summary(check(profile([['driver', 100]])).stdout).sort(), ['oftenKey warning', 'seldomKey warning']);
});

test("a large function with a megamorphic access gets the time of the line that calls it", () => {
  const large = (shapes) => APP.replace('seldomKey = 1;', `seldomKey = 1; ${shapes}`).replace('seldom(o) {', `seldom(o) { /*${' '.repeat(3000)}*/`);
  const levelWith = (shapes) => {
    const files = { 'src/app.js': large(shapes), 'a.cpuprofile': profile([['driver', 100, 13]]) };
    return JSON.parse(runOn(files, ['--format', 'json', '--profile', 'a.cpuprofile']).stdout).findings.find(({ line }) => line === 3).level;
  };
  assert.deepEqual([levelWith(''), levelWith('if (i & 2) o.b = 1; if (i & 4) o.c = 1;')], ['note', 'warning']);
});

test('the time that V8 books to the caller of a megamorphic read goes back, also to a callback', () => {
  const source = `function make(i) { const o = { id: i }; if (i & 1) o.a = 1; if (i & 2) o.b = 1; if (i & 4) o.c = 1; return o; }
function read(o) {
  return o.id;
}
function each(list, visit) {
  let sum = 0;
  for (const item of list)
    sum += visit(item);
  return sum;
}
each(Array.from({ length: 20000 }, (_, i) => make(i)), read);
`;
  const frame = (functionName, lineNumber) => ({ functionName, url: 'file:///x/app.js', lineNumber, columnNumber: 13 });
  const nodes = [
    { id: 1, callFrame: frame('each', 4), hitCount: 90, children: [2], positionTicks: [{ line: 7, ticks: 20 }, { line: 8, ticks: 70 }] },
    { id: 2, callFrame: frame('read', 1), hitCount: 10, positionTicks: [{ line: 3, ticks: 10 }] },
  ];
  const { stdout } = runOn({ 'app.js': source, 'a.cpuprofile': JSON.stringify({ nodes }) }, ['--format', 'json', '--profile', 'a.cpuprofile']);
  const [{ timeShare, measured }] = JSON.parse(stdout).findings;
  assert.deepEqual([timeShare, measured], [0.8, "80% of the profile's time is in this code, with the 70% that V8 booked to its callers"]);
});

test('in a minified bundle the functions are mapped, and the one line is not believed', () => {
  // The line starts in `often`, then holds `driver` from column 15, and ends in the loops.
  const map = { version: 3, sources: ['../src/app.js'], mappings: 'AAIA,cAMe,KAIf' };
  const callFrame = { functionName: 'd', url: 'file:///built/dist/b.js', lineNumber: 0, columnNumber: 14 };
  const files = {
    'src/app.js': APP,
    'dist/b.js': `o=>o.id;var d=(a)=>s(a)\n//# sourceMappingURL=data:application/json,${encodeURIComponent(JSON.stringify(map))}`,
    'a.cpuprofile': JSON.stringify({ nodes: [{ id: 1, callFrame, hitCount: 100, positionTicks: [{ line: 1, ticks: 100 }] }] }),
  };
  const { stdout } = runOn(files, ['--format', 'json', '--profile', 'a.cpuprofile', 'src']);
  assert.deepEqual(summary(stdout).sort(), ['oftenKey warning', 'seldomKey warning']);
});

test('a profile of other code says so, and changes nothing', () => {
  for (const url of ['file:///elsewhere/other.js', 'file:///x/node_modules/dependency/src/app.js', 'node:app.js']) {
    const { status, stdout, stderr } = check(profile([['seldom', 100]], url));
    assert.deepEqual([status, summary(stdout)], [1, PREDICTED], url);
    assert.match(stderr, /the profile a.cpuprofile matches no file/);
  }
  const namesake = pathToFileURL(path.join(scratch({ 'app.js': `${APP}// Another program.` }), 'app.js')).href;
  assert.match(check(profile([['seldom', 100]], namesake)).stderr, /matches no file/);
  const files = { 'src/app.js': `// A line that was added since.\n${APP}`, 'a.cpuprofile': profile([['seldom', 100]]) };
  assert.match(runOn(files, ['--profile', 'a.cpuprofile']).stderr, /not where src\/app.js has them: it has changed since/);
});

test('profiles are read as other systems and tools save them', () => {
  const text = profile([['seldom', 100]]);
  for (const saved of [
    `\uFEFF${JSON.stringify(JSON.parse(text), null, 2).replaceAll('\n', '\r\n')}`,
    JSON.stringify({ profile: JSON.parse(text) }),
    JSON.stringify({ nodes: JSON.parse(text).nodes }),
    ...['file:///C:/work/src/app.js', 'C:\\work\\src\\app.js', 'http://localhost:5173/src/app.js?t=1'].map((url) => profile([['seldom', 100]], url)),
  ]) {
    assert.deepEqual(summary(check(saved).stdout), TURNED, saved.slice(0, 200));
  }
});

test('a bad profile gets a clear error', () => {
  const good = JSON.parse(profile([['seldom', 2]]));
  for (const [text, error] of [
    ['', /a.cpuprofile: the file is empty/],
    ['{"nodes": [', /a.cpuprofile:1:\d+: not valid JSON/],
    ['['.repeat(100000), /not valid JSON/],
    [Buffer.from('\uFEFF{}', 'utf16le'), /UTF-16/],
    ['{"snapshot": {}, "nodes": [1, 2]}', /not a CPU profile/],
    ['[]', /not a CPU profile/],
    ['{"nodes": [null]}', /entry 1 of `nodes` lacks/],
    ['{"nodes": []}', /no sample/],
    [JSON.stringify({ ...good, nodes: [...good.nodes, ...good.nodes] }), /two nodes have the id 1/],
    [JSON.stringify({ ...good, samples: [1, 1e300] }), /entry 2 of `samples` is not the id of a node/],
    [JSON.stringify({ ...good, timeDeltas: [1] }), /`timeDeltas` is shorter/],
  ]) {
    const { status, stdout, stderr } = check(text);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, error);
  }
  assert.match(runOn({ 'a.js': APP }, ['--profile', 'gone']).stderr, /the profile gone: no such file/);
  assert.match(runOn({ 'a.js': APP }, ['--profile', '.']).stderr, /it is a folder/);
});

test("a real run's profile reaches the TypeScript through its source map, from another checkout", async () => {
  const source = `type Item = { id: number };

function first(i: number): Item { const o: any = { id: i }; if (i % 2) o.firstKey = 1; return o; }
function second(i: number): Item { const o: any = { id: i }; if (i % 2) o.secondKey = 1; return o; }

function total(items: Item[]): number {
  let sum = 0;
  for (const item of items) sum += item.id;
  return sum;
}
function spin(items: Item[]): number {
  let sum = 0;
  for (let i = 0; i < 2000; i++) sum += items[i % 2].id;
  return sum;
}
total(Array.from({ length: 400 }, (_, i) => first(i)));
const items = [second(0), second(1)];
for (const end = Date.now() + 300; Date.now() < end; ) spin(items);
`;
  const files = { 'src/app.ts': source, ...(await compiled('app', source)) };
  const [ran, checkout] = [scratch(files), scratch(files)];
  exec(node, ['--cpu-prof', '--cpu-prof-dir', checkout, '--cpu-prof-name', 'a.cpuprofile', 'dist/app.js'], { cwd: ran });
  const args = ['--format', 'json', '--profile', 'a.cpuprofile', 'src'];
  const { stdout, stderr } = run(args, { cwd: checkout });
  const [hottest, other] = JSON.parse(stdout).findings;
  assert.deepEqual([hottest.subject, hottest.level, other.subject, stderr], ['secondKey', 'warning', 'firstKey', '']);
  assert.ok(hottest.timeShare > other.timeShare);

  writeFiles(checkout, { 'dist/app.js.map': '<html>Not found</html>' });
  assert.match(run(args, { cwd: checkout }).stderr, /source map of dist\/app.js: dist\/app.js.map: 1:1: not valid JSON[^]*matches no file/);
});

test('lines are counted as V8 counts them', () => {
  const shifted = JSON.parse(profile([['seldom', 100, 9]]));
  shifted.nodes[0].callFrame.lineNumber += 3;
  shifted.nodes[0].positionTicks[0].line += 3;
  const files = { 'src/app.js': `/* \u2028\u2029\u2028 */${APP}`, 'a.cpuprofile': JSON.stringify(shifted) };
  const { stdout, stderr } = runOn(files, ['--format', 'json', '--profile', 'a.cpuprofile']);
  assert.deepEqual([summary(stdout), stderr], [TURNED, '']);
});
