// Real runs. Each program spends most of its time in one way, so that the shares are far from any limit.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { once } from 'node:events';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { compiled, node, nodeEnv } from '../support/node.mjs';
import { exec, program, run, scratch } from '../support/shapelint.mjs';
import { oddFolder } from '../verify/support.mjs';
import { LIBRARY, PROJECT, accessLines, driver, measure, warnings } from './support.mjs';

const JSON_OF = ['--format', 'json', 'src', '--'];

function assertBlamesTheStores(report, file = 'src/lib.js') {
  const [first] = report.findings;
  assert.deepEqual([first.level, first.file, first.function, first.shareBasis], ['warning', file, 'make', 'measured']);
  assert.equal(accessLines(first)[0], 10);
  // A busy machine dilutes every share, but not the finding's part of what shapes cost.
  assert.ok(first.share > 0.02 && first.share > report.run.share / 2, `${first.share} of ${report.run.share}`);
}

test('a megamorphic read is booked to its own line, not its caller, and blamed on the stores', () => {
  const { status, stdout, stderr } = measure(PROJECT, [...JSON_OF, 'node', 'main.js']);
  const report = JSON.parse(stdout);
  assertBlamesTheStores(report);
  assert.deepEqual([status, report.findings[0].rule, report.run.exitStatus, report.run.functions[0].name], [1, 'conditional-field', 0, 'total']);
  assert.match(report.findings[0].measured, /20 million executions/);
  assert.deepEqual(warnings(report).filter((finding) => finding.function === 'unused'), []);
  assert.match(stderr, /run 1 of 2[^]*run 2 of 2/);
});

test('it finds what the interpreter cannot see, and saves none of the data', () => {
  const files = {
    'src/lib.js': `exports.count = function count(table, words) {
  for (const word of words) table[word] = (table[word] | 0) + 1;
};
exports.names = function names(node) {
  let n = 0;
  for (const key in node) n += key.length;
  return n;
};`,
    'main.js': `const { count, names } = require('./src/lib.js');
const words = process.env.WORDS.split(' ');
const node = Object.create(Object.fromEntries(words.map((word) => [word, 1])));
for (let i = 0; i < 200000; i++) count({}, words), names(node);`,
  };
  const { stdout, cwd } = measure(files, ['--save', 'run.json', ...JSON_OF, 'node', 'main.js'], { WORDS: 'secret1 secret2 secret3 secret4 secret5 secret6' });
  const found = warnings(JSON.parse(stdout)).map(({ rule, line }) => `${rule}:${line}`);
  assert.ok(found.includes('keyed-site:2') && found.includes('slow-enumeration:6'), found.join());
  const saved = fs.readFileSync(path.join(cwd, 'run.json'), 'utf8');
  assert.ok(!saved.includes('secret') && !saved.includes(cwd));
});

test('it follows `npm test` into a worker, and compiled code to its source', async () => {
  const files = {
    'package.json': JSON.stringify({ scripts: { test: 'node start.js' } }),
    'start.js': "new (require('node:worker_threads').Worker)('./main.js');",
    'main.js': driver('./dist/lib.js'),
    'src/lib.ts': LIBRARY,
    ...(await compiled('lib', LIBRARY)),
  };
  const report = JSON.parse(measure(files, [...JSON_OF, 'npm', 'test']).stdout);
  assertBlamesTheStores(report, 'src/lib.ts');
  assert.equal(report.run.processes, 1);
});

test('code that a loader compiled without a source map is matched with its source', async () => {
  const source = LIBRARY.replace('(bits)', '(bits: number)').replace('(records)', '(records: { size: number }[])');
  const files = {
    'src/lib.ts': source,
    'compiled.txt': `// Moved.\n\n\n${(await compiled('lib', source, {}))['dist/lib.js']}`,
    'main.js': `require.extensions['.ts'] = (module, file) => module._compile(require('node:fs').readFileSync('compiled.txt', 'utf8'), file, 'commonjs');
${driver('./src/lib.ts')}`,
  };
  assertBlamesTheStores(JSON.parse(measure(files, ['--once', ...JSON_OF, 'node', 'main.js']).stdout), 'src/lib.ts');
});

test('the reads that a loader writes for imported names count as other code', () => {
  const source = 'exports.total = function total(count) {\n  let sum = 0;\n  for (let i = 0; i < count; i++) sum += step(i) & 1;\n  return sum;\n};\n';
  const files = {
    'src/lib.ts': source,
    'compiled.txt': `const imported = Object.create(null);\nimported.step = (i) => i;\n${source.replace('step', 'imported.step')}`,
    'main.js': `require.extensions['.ts'] = (module, file) => module._compile(require('node:fs').readFileSync('compiled.txt', 'utf8'), file, 'commonjs');
for (let round = 0; round < 20000; round++) require('./src/lib.ts').total(2000);`,
  };
  const report = JSON.parse(measure(files, [...JSON_OF, 'node', 'main.js']).stdout);
  assert.deepEqual(warnings(report), []);
  assert.ok(report.run.steady.outside > report.run.share);
});

test('objects from a realm of their own, as under Jest, are traced to their literal', () => {
  const main = `const vm = require('node:vm');
const [filename, library] = [require.resolve('./src/lib.js'), {}];
vm.runInContext(require('node:fs').readFileSync(filename, 'utf8'), vm.createContext({ exports: library }), { filename });
${driver().replace(/require\(.*\)/, 'library')}`;
  const [first] = JSON.parse(measure({ ...PROJECT, 'main.js': main }, [...JSON_OF, 'node', 'main.js']).stdout).findings;
  assert.deepEqual([first.related.find(({ kind }) => kind === 'creation')?.line, Boolean(first.fix)], [2, true]);
});

test('with --once a failing command runs once, and is reported as far as it got', () => {
  const files = { ...PROJECT, 'main.js': `${driver()}console.log('ran'); process.exit(3);` };
  const { status, stdout, stderr } = measure(files, ['--once', '--exit-zero', ...JSON_OF, 'node', 'main.js']);
  assertBlamesTheStores(JSON.parse(stdout));
  assert.deepEqual([status, JSON.parse(stdout).run.exitStatus, stderr], [2, 3, 'ran\nshapelint: error: the command failed with exit status 3\n']);
});

test('that the command failed is said after the opening', () => {
  const { stdout } = measure({ ...PROJECT, 'main.js': `${driver()}process.exit(3);` }, ['--once', 'src', '--', 'node', 'main.js']);
  assert.match(stdout.split('\n\n')[0].replaceAll('\n', ' '), /of this run\. That is the time .* exit status 3, so this is only as far as it got\.$/);
});

test('a failing command leaves a saved run as it was', () => {
  const files = { ...PROJECT, 'run.json': 'earlier', 'main.js': `${driver()}process.exit(3);` };
  const { status, stderr, cwd } = measure(files, ['--once', '--save', 'run.json', ...JSON_OF, 'node', 'main.js']);
  assert.deepEqual([status, fs.readFileSync(path.join(cwd, 'run.json'), 'utf8')], [2, 'earlier']);
  assert.match(stderr, /run\.json was not written/);
});

test('a log from elsewhere is read, whose scripts were served from a URL and whose last line is cut', () => {
  const cwd = scratch({ ...PROJECT, 'page.js': `const exports = {};
const source = require('node:fs').readFileSync('src/lib.js', 'utf8');
globalThis.exports = exports;
require('node:vm').runInThisContext(source, 'http://localhost:8080/src/lib.js');
${driver().replace(/require\(.*\)/, 'exports')}`.replace('const exports', 'exports') });
  const flags = ['--prof', '--log-ic', '--log-maps', '--log-code', '--log-source-position', '--no-short-builtin-calls', '--no-logfile-per-isolate', '--logfile=v8.txt'];
  assert.equal(exec(node, [...flags, 'page.js'], { cwd }).status, 0);
  fs.appendFileSync(path.join(cwd, 'v8.txt'), 'tick,0x12');
  assertBlamesTheStores(JSON.parse(run(['measure', '--format', 'json', '--log', 'v8.txt', 'src'], { cwd }).stdout));
});

test('what cannot be measured is an error', () => {
  for (const [args, error] of [
    [['src'], /needs a command after `--`/],
    [['--log', 'main.js', '--', 'true'], /choose one of `--log` and a command/],
    [['--log', 'main.js', 'src'], /main.js is not a log of V8's/],
    [['--log', 'gone.log', 'src'], /cannot read gone.log: no such file/],
    [['--', './absent'], /cannot run `.\/absent`: no such file/],
    [['--', 'true'], /started no Node process/],
    [['--', 'sh', '-c', 'kill -KILL $$'], /the command failed: signal 9/],
    [['--once', 'src', '--', 'node', '-e', '0'], /ran none of the analysed files/],
    [['--save', 'main.js', '--', 'true'], /over the source file main.js/],
    [['--save', 'gone/run.json', '--', 'true'], /its folder does not exist/],
    [['--run', 'run.json', '--', 'true'], /takes its own times/],
  ]) {
    const { status, stdout, stderr } = measure(PROJECT, args);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, error);
  }
});

for (const [signal, expected] of [['SIGINT', 1], ['SIGTERM', 2]]) {
  test(`${signal} ends a server${expected === 1 ? ', in each run' : ''}, and leaves nothing behind`, async () => {
    const cwd = scratch({ ...PROJECT, 'main.js': `${driver(undefined, 10000)}setTimeout(() => {}, 60000); console.log('ready');` });
    const temporary = oddFolder();
    const child = spawn(program, ['measure', ...JSON_OF, node, 'main.js'], { cwd, env: { ...nodeEnv, TMPDIR: temporary } });
    const output = text(child.stdout);
    child.stderr.on('data', (data) => data.includes('ready') && child.kill(signal));
    assert.deepEqual(await once(child, 'close'), [expected, null]);
    if (expected === 1) assertBlamesTheStores(JSON.parse(await output));
    assert.deepEqual(fs.readdirSync(temporary), []);
  });
}

test('keys that only made-up calls bring do not explain an access that V8 saw with indices', () => {
  const library = `function put(list, key) { list[key] = 1; }
exports.fill = (i) => { const list = [{ a: 1 }, { b: 1 }, { c: 1 }, { d: 1 }, { e: 1 }, { f: 1 }][i % 6]; put(list, 0); return list; };
exports.halves = () => { const table = {}; for (let i = 0; i < 9; i++) put(table, i + 0.5); };`;
  const main = "const { fill } = require('./src/lib.js');\nfor (let i = 0; i < 1e6; i++) fill(i);";
  const { findings } = JSON.parse(measure({ 'src/lib.js': library, 'main.js': main }, [...JSON_OF, 'node', 'main.js']).stdout);
  assert.match(findings.find(({ line, shareBasis }) => line === 1 && shareBasis === 'measured').message, /kinds of array/);
});
