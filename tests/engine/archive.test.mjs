// After a change that the interpreter cannot see, the cache gives a group's facts, and only the rules run again.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { AT_ITS_BAR, OVER_ITS_BAR } from '../support/doubts.mjs';
import { branchFrom, env } from '../support/git.mjs';
import { root, run, scratch, writeFiles } from '../support/shapelint.mjs';
import { busy, curedMaker, maker, reader } from './programs.mjs';

const FINDINGS = ['--format', 'json', '--show-notes'];
const SITES = ['sites', '--format', 'json'];

/** A project with a cache. `check` runs with it and without, which must agree. */
function project(files, cwd = scratch(files)) {
  const folder = scratch();
  const check = (args = FINDINGS) => {
    const plain = run(args, { cwd, env });
    const { status, stdout, stderr } = run([...args, '--cache', folder, '--stats'], { cwd, env });
    assert.deepEqual({ status, stdout }, { status: plain.status, stdout: plain.stdout });
    assert.ok(status < 2, stderr);
    return { report: stdout, stderr, rejudged: Number(/and (\d+) only judged again/.exec(stderr)?.[1]) };
  };
  const records = () => fs.readdirSync(folder).filter((name) => name.includes('.facts.')).map((name) => path.join(folder, name));
  const write = (changed) => {
    for (const [name, text] of Object.entries(changed)) {
      if (text === null) fs.rmSync(path.join(cwd, name));
      else writeFiles(cwd, { [name]: text });
    }
  };
  return { cwd, folder, check, records, write };
}

const plain = { 'main.js': reader() + busy, 'make.js': maker };
const typed = (type, more = '') => `${more}export function make(i: ${type}) {
  const user: { id: number } = { id: i };
  if (i % 2) user.email = 'a';
  return user;
}`;
const typedProject = { 'main.js': reader() + busy, 'make.ts': `// Users.\n${typed('number')}` };
const unended = (note) => `function idOf(user) {
  return user.id${note}
}
${maker}${busy}for (let i = 0; i < 2000; i++) idOf(make(i));
`;
const above = (text, line, comment) => text.replace(line, `${comment}\n${line}`);

// Each: the project, what then changes, and further arguments for the second run.
const unseen = {
  'a comment is added': [plain, { 'make.js': above(maker, 'if (i', '// Only some have one: é.') }],
  'the code is spaced anew': [plain, { 'make.js': maker.replaceAll('\n', '\r\n\r\n\t').replace('i % 2', 'i%2') }],
  'a finding is suppressed': [plain, { 'make.js': above(maker, 'if (i', '// shapelint-disable-next-line conditional-field') }],
  'a pin is added': [plain, { 'main.js': above(reader(), 'for (', '// shapelint-expect monomorphic') + busy }],
  'a comment follows a statement with no semicolon': [{ 'a.ts': unended('') }, { 'a.ts': unended(' /* Its own. */\n') }],
  'a type is declared': [typedProject, { 'make.ts': `// Users.\n${typed('number', 'interface User { id: number }\n')}` }],
  'a rule is configured': [plain, { 'shapelint.json': '{"rules": {"conditional-field": "error"}}' }],
  'a rule is set on the command line': [plain, {}, ['--rule', 'conditional-field=off']],
  'the files get other numbers': [plain, { '0.js': '({ x: 1 }).x;', 'make.js': above(maker, 'if (i', '// Some.') }],
  'a doubt has been settled': [{ 'a.js': OVER_ITS_BAR + busy }, { 'a.js': above(OVER_ITS_BAR, '    if (row', '// Some.') + busy }],
  'a doubt has remained': [{ 'a.js': AT_ITS_BAR + busy }, { 'a.js': above(AT_ITS_BAR, '    if (row', '// Some.') + busy }],
};

for (const [name, [files, change, more = []]] of Object.entries(unseen)) {
  test(`only the rules run again when ${name}`, () => {
    const { check, write } = project(files);
    const before = check();
    write(change);
    const after = check([...FINDINGS, ...more]);
    assert.deepEqual([before.rejudged, after.rejudged], [0, 1]);
    assert.notEqual(after.report, before.report);
  });
}

const stepping = (step) => `${maker}${busy}const step = ${step};\nfor (let i = 0; i < 2000; i++) make(i * step).id;\n`;
const quoting = (note) => `${stepping("/odd/.test(String(() => { /* NOTE */ })) ? 1 : 2")}`.replace('NOTE', note);
const reading = { 'a.mjs': `import fs from 'node:fs';\n${stepping("Number(fs.readFileSync(new URL('step.txt', import.meta.url), 'utf8'))")}`, 'step.txt': '1' };
const taking = (type) => `${busy}export function take(value: ${type}) { return (typeof value === 'string' ? { a: 1 } : { b: 1, a: 1 }).a; }`;
const aliased = (name) => ({
  'main.js': `import './one.js';\nimport './two.js';\n${reader('#make')}${busy}`,
  'one.js': maker,
  'two.js': curedMaker,
  'package.json': JSON.stringify({ imports: { '#make': `./${name}.js` } }),
});
const importing = (imported, exported) => ({
  'a.js': `import { one, two, ${imported} as made } from './b.js';\n${busy}[one, two];\nmade.x;`,
  'b.js': `export { one, two, ${exported} as third } from './c.js';`,
  'c.js': 'export const one = { x: 1 }, two = { y: 1, x: 1 };',
});
const naming = `${busy}({ [require('node:path').basename(__filename)]: 1 }).x;`;
const taker = 'export function take(flag) { return (flag ? { a: 1 } : { b: 1, a: 1 }).a; }\n';
const compiled = {
  'a.js': `import made from './b.cjs';\n${busy}made.x;`,
  'b.cjs': 'exports.__esModule = true;\nexports.default = { x: 1 };',
};
const calledFrom = (client, argument) => ({
  'lib/a.js': `${busy}export const read = (o) => o.x;`,
  [client]: `import { read } from '../lib/a.js';\nfor (let i = 0; i < 200; i++) read(${argument});`,
  'package.json': '{}',
});

// As above, and then arguments for both runs.
const seen = {
  'a statement changes': [plain, { 'make.js': curedMaker }],
  'a number changes': [{ 'a.js': stepping(1) }, { 'a.js': stepping(2) }],
  'an operator changes': [{ 'a.js': stepping('3 - 1') }, { 'a.js': stepping('3 * 1') }],
  'a property is renamed': [plain, { 'make.js': maker.replace('email', 'phone') }],
  'the type of a parameter changes': [{ 'a.ts': taking('string') }, { 'a.ts': taking('number') }],
  'a comment changes in a function whose text is read': [{ 'a.js': quoting('odd') }, { 'a.js': quoting('two') }],
  'a fixture changes': [reading, { 'step.txt': '2' }],
  'imported data changes': [{ 'a.js': stepping("require('./step.json')"), 'step.json': '1' }, { 'step.json': '2' }],
  'an import leads to another of the same files': [aliased('one'), aliased('two')],
  'another name is imported': [importing('one', 'one'), importing('two', 'one')],
  'another name is exported again': [importing('third', 'one'), importing('third', 'two')],
  'a file is renamed that reads its name': [{ 'a.js': "require('./b');", 'b.js': naming }, { 'b.js': null, 'b.cjs': naming }],
  'an imported file comes to be reported': [
    { 'a.js': `import './b.js';\n${busy}`, 'b.js': taking('').replace(': )', ')'), 'shapelint.json': '{"ignore": ["b.js"]}' },
    { 'shapelint.json': '{}' },
  ],
  'the target differs': [{ 'a.js': `${busy}const a = { x: 1, y: 2 }; delete a.y; a.x;` }, {}, ['--target', 'node20']],
  'a file comes to be an entry': [
    { 'a.js': `import './b.js';\n${busy}${taker}take(true);`, 'b.js': '', 'package.json': '{"main": "b.js"}', 'shapelint.json': '{"entries": ["b.js"]}' },
    { 'shapelint.json': '{}' },
  ],
  'a package offers another file': [
    { 'a.js': `import { take } from './b.js';\n${busy}take(true);`, 'b.js': taker, 'package.json': '{"main": "a.js"}' },
    { 'package.json': '{"main": "b.js"}' },
  ],
  'Node comes to link a module': [{ ...compiled, 'package.json': '{}' }, { 'package.json': '{"type": "module"}' }],
  // The program is not told the paths of a package beside its own.
  'a module of another package becomes a component': [
    { 'a/a.js': `import '../b';\n${busy}`, 'a/package.json': '{}', 'b/b.js': taker, 'b/package.json': '{"main": "b.js"}' },
    { 'b/b.js': null, 'b/b.vue': `<script>${taker}</script>`, 'b/package.json': '{"main": "b.vue"}' },
  ],
  'an example comes to count as the product': [
    { ...calledFrom('examples/b.js', '{ x: 1 }'), 'shapelint.json': '{"clients": []}' }, {}, ['examples'], ['.'],
  ],
  'a test is named as a client': [calledFrom('test/a.test.js', '{ x: 1 }'), {}, ['--client', 'test/a.test.js'], ['lib']],
  'a client comes to be reported': [calledFrom('test/a.test.js', '{ x: 1 }.x'), {}, ['.'], ['lib']],
  'a client is run from another folder': [calledFrom('bench/b.js', '{ [process.cwd()]: 1, x: 1 }'), { 'bench/package.json': '{}' }, [], ['lib']],
};

for (const [name, [files, change, more = [], both = []]] of Object.entries(seen)) {
  test(`the code runs again when ${name}`, () => {
    const { check, write, records } = project(files);
    const before = check([...SITES, ...both]);
    assert.ok(records().length > 0);
    write(change);
    const after = check([...SITES, ...both, ...more]);
    assert.equal(after.rejudged, 0);
    assert.notEqual(after.report, before.report);
  });
}

test('the code runs again when a missing package is installed, though it is too large to read', () => {
  const guarded = `import { isOn } from 'large';\n${maker.replace('i % 2', 'isOn(i)')}`;
  const { check, write } = project({ ...plain, 'make.js': guarded });
  const before = check();
  write({ 'node_modules/large/index.js': ' '.repeat(2 << 20) });
  const levels = ({ rejudged, report }) => [rejudged, JSON.parse(report).findings.map(({ level }) => level)];
  assert.deepEqual([before, check()].map(levels), [[0, ['note']], [0, ['warning']]]);
});

test('the code runs again when a link puts the same files in another order', () => {
  const { cwd, check } = project({ 'a.js': `import './m.js';\nimport './n.js';\n${busy}`, 'm.js': taker, 'n.js': taker });
  for (const link of ['b.js', 'z.js']) fs.symlinkSync('n.js', path.join(cwd, link));
  assert.deepEqual(['n.js', 'z.js', 'b.js'].map((name) => check([...SITES, 'a.js', 'm.js', name]).rejudged), [0, 1, 0]);
});

test('another seed, or another number of samples, is not served', () => {
  const { check } = project({ 'a.js': AT_ITS_BAR + busy });
  const samples = (...more) => {
    const { rejudged, stderr } = check([...FINDINGS, ...more]);
    return [rejudged, Number(/(\d+) further sample/.exec(stderr)[1])];
  };
  assert.deepEqual([samples('--samples', '8'), samples('--samples', '4')], [[0, 8], [0, 4]]);
  assert.deepEqual([samples('--samples', '1'), samples('--samples', '1', '--seed', '1')], [[1, 0], [0, 0]]);
});

test('results that come from kept facts still depend on the fixtures and the text that was read', () => {
  const { check, write } = project({ ...reading, 'b.js': quoting('odd') });
  check();
  write({ 'a.mjs': above(reading['a.mjs'], 'const step', '// From a file.'), 'b.js': above(quoting('odd'), 'const step', '// Note.') });
  const moved = check();
  write({ 'step.txt': '2', 'b.js': quoting('two') });
  const changed = check();
  assert.deepEqual([moved, changed].map(({ rejudged, report }) => [rejudged, JSON.parse(report).findings.length]), [[2, 2], [0, 0]]);
});

test('every rule says the same of facts that have moved', () => {
  const programs = path.join(root, 'fixtures/rules');
  const names = fs.readdirSync(programs).filter((name) => /\.[cm]?[jt]s$/.test(name));
  const texts = (move) => Object.fromEntries(names.map((name) => [name, move(`${fs.readFileSync(path.join(programs, name), 'utf8')}\n${busy}`)]));
  const { check, write, records } = project(texts((text) => text));
  check();
  write(texts((text) => text.replace(/([;{])\n/g, '$1 /* é */\n\n  ')));
  const { report, rejudged } = check();
  assert.ok(rejudged >= 15 && rejudged <= records().length, `${rejudged} of ${names.length}`);
  assert.ok(new Set(JSON.parse(report).findings.map(({ rule }) => rule)).size >= 15);
  for (const args of [SITES, ['--format', 'html']]) assert.equal(check(args).rejudged, rejudged);
});

test('the places of re-exports, prototypes and tests move too', () => {
  const barrel = path.join(root, 'fixtures/field/barrel-getters/before');
  const files = {
    ...Object.fromEntries(fs.readdirSync(barrel).map((name) => [`barrel/${name}`, fs.readFileSync(path.join(barrel, name), 'utf8')])),
    'tested/make.js': maker,
    'tested/read.js': `import { make } from './make.js';\nexport function read(n) { let sum = 0; for (let i = 0; i < n; i++) sum += make(i).id; }\n`,
    'tested/read.test.js': `import test from 'node:test';\nimport { read } from './read.js';\n${"test('reads', () => read(200));\n".repeat(2)}`,
    'replaced.js': `function Row() { this.id = 1; }
      for (let i = 0; i < 200; i++) { Row.prototype = { kind: i }; new Row().id; }\n`,
  };
  const texts = (comment) => Object.fromEntries(Object.entries(files).map(([name, text]) =>
    [name, name.endsWith('.json') ? text : `${comment}\n${text}${busy}`]));
  const { check, write } = project(texts('// One line.'));
  check();
  write(texts('// Two\n// lines, and longer ones.'));
  const { report, rejudged } = check();
  assert.equal(rejudged, 3);
  assert.deepEqual(new Set(JSON.parse(report).findings.map(({ file }) => file.split('/')[0])), new Set(['barrel', 'tested', 'replaced.js']));
  assert.match(report, /read\.test\.js:[56]/);
});

test('the analysed code does not see the cache being written', () => {
  const cwd = scratch({ 'a.js': "({ ['k' + require('node:fs').readdirSync(__dirname).length]: 1 }).x;", 'b.js': `${busy}// ${'The larger group goes first. '.repeat(4)}`, 'package.json': '{}' });
  const expected = run([...SITES, '--jobs', '1'], { cwd });
  assert.match(expected.stdout, /k3/);
  assert.deepEqual(run([...SITES, '--jobs', '1', '--cache', 'cache'], { cwd }), expected);
});

test('`explain` needs no run of its own', () => {
  const { check } = project(plain);
  check();
  const { report, rejudged } = check(['explain', 'main.js:3', '.']);
  assert.match(report, /email/);
  assert.equal(rejudged, 1);
});

test('trials of fixes and older revisions do not displace the facts of the files', () => {
  const cwd = branchFrom({ 'main.js': reader() + busy, 'make.js': curedMaker });
  const { check, write } = project({}, cwd);
  write({ 'make.js': maker });
  assert.match(check(['--since', 'main']).report, /conditional-field/);
  assert.match(check(['--diff', '--unsafe-fixes']).report, /^\+.*email/m);
  write({ 'make.js': above(maker, 'if (i', '// Some.') });
  assert.equal(check().rejudged, 1);
});

test('a group has one record for each stage, and a small group has none', () => {
  const { check, write, records } = project({ 'a.js': stepping(1), 'main.js': reader(), 'make.js': maker });
  check();
  const first = records();
  write({ 'a.js': stepping(3) });
  check();
  assert.equal(first.length, 1);
  assert.deepEqual(records(), first);
});

test('damaged facts are passed over, and mended', () => {
  const { check, write, records } = project(plain);
  check();
  const [record] = records();
  const intact = fs.readFileSync(record);
  const flipped = (at) => Buffer.from(intact).fill(intact[at] ^ 1, at, at + 1);
  const damaged = [Buffer.alloc(0), intact.subarray(0, 20), intact.subarray(0, -1), ...[0, 20, 40, intact.length - 1].map(flipped)];
  for (const [index, bytes] of [...damaged, null].entries()) {
    if (bytes) fs.writeFileSync(record, bytes);
    write({ 'make.js': above(maker, 'if (i', `// ${index}`) });
    assert.equal(check().rejudged, bytes ? 0 : 1);
  }
});

test('a link in place of a record is not written through', () => {
  const { cwd, check, write, records } = project({ ...plain, 'notes.txt': 'mine' });
  check();
  const [record] = records();
  fs.rmSync(record);
  fs.symlinkSync(path.join(cwd, 'notes.txt'), record);
  write({ 'make.js': curedMaker });
  assert.match(check().stderr, /cannot write .*facts.*: not a regular file/);
  assert.equal(fs.readFileSync(path.join(cwd, 'notes.txt'), 'utf8'), 'mine');
});

test('the oldest facts go once they pass 256 MB, and no other file does', () => {
  const { folder, check } = project(plain);
  const sizes = { 'shapelint.facts.older': 100, 'shapelint.facts.old': 200, 'notes.txt': 300 };
  for (const [name, megabytes] of Object.entries(sizes)) {
    writeFiles(folder, { [name]: '' });
    fs.truncateSync(path.join(folder, name), megabytes << 20);
    fs.utimesSync(path.join(folder, name), megabytes, megabytes);
  }
  check();
  assert.deepEqual(Object.keys(sizes).filter((name) => !fs.existsSync(path.join(folder, name))), ['shapelint.facts.older']);
});
