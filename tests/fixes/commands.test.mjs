// `--fix` and `--diff` as commands, how files are written, and the same edits in each report.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { exec, program, run, runOn, scratch } from '../support/shapelint.mjs';
import { findingsIn, fixAll, hotLoop, meetsLiteral, read } from './support.mjs';

const point = `/* 🌲 */ function build(x, y) { const p = {};\n  p.x = x;\n  p.y = y;\n  return p;\n}\n${meetsLiteral()}`;
const fixedPoint = point.replace('{};\n  p.x = x;\n  p.y = y;', '{ x, y };');
const project = {
  'point.mjs': point,
  'lib/my job.mjs': '\uFEFFexport class Job {\r\n  constructor(id) {\r\n    this.id = id;\r\n  }\r\n}',
  'main.mjs': `import { Job } from './lib/my job.mjs';\nconst fail = (job) => { job.error = 1; return job; };\n${hotLoop('i % 2 ? new Job(i) : fail(new Job(i))', 'o.id')}`,
};
const { texts: fixed } = fixAll(project, ['--fix', '--unsafe-fixes']);

// Each edit is `[file, line, column, endLine, endColumn, text]`.
function applied(edits) {
  const texts = { ...project };
  for (const [file, line, column, endLine, endColumn, text] of edits.toReversed()) {
    const starts = [project[file].startsWith('\uFEFF') ? 1 : 0, ...Array.from(project[file].matchAll(/\n/g), (match) => match.index + 1)];
    texts[file] = texts[file].slice(0, starts[line - 1] + column - 1) + text + texts[file].slice(starts[endLine - 1] + endColumn - 1);
  }
  return texts;
}

test('`--fix` applies the safe fixes, and reports what is left', () => {
  const { status, stdout, stderr, texts } = fixAll(project, ['--fix']);
  assert.deepEqual(texts, { ...project, 'point.mjs': fixedPoint });
  assert.equal(stderr, 'shapelint: fixed 1 finding in 1 file; `--unsafe-fixes` has fixes for 1 other finding\n');
  assert.equal(status, 1);
  assert.match(stdout, /late-field/);
  assert.doesNotMatch(stdout, /construction-divergence/);
});

test('a fix may lie in another file than its finding', () => {
  assert.equal(fixed['lib/my job.mjs'], project['lib/my job.mjs'].replace('id;', 'id;\r\n    this.error = undefined;'));
  assert.equal(runOn(fixed).status, 0);
});

test('`--diff` writes nothing, and `git apply` makes of it what `--fix` does', () => {
  const { status, stdout, stderr, texts, cwd } = fixAll(project, ['--diff', '--unsafe-fixes']);
  assert.deepEqual(texts, project);
  assert.deepEqual([status, stderr], [1, 'shapelint: would fix 2 findings in 2 files\n']);
  assert.match(stdout, /^--- a\/lib\/my job\.mjs\t\n/);
  const result = exec('git', ['apply', '--whitespace=nowarn'], { cwd, input: stdout });
  assert.equal(result.status, 0, result.stderr);
  for (const name of Object.keys(project)) assert.equal(read(cwd, name), fixed[name]);
});

test('a coloured diff shows the code\'s escape sequences as text', () => {
  const { stdout } = fixAll({ 'a.mjs': point.replace('🌲', '\x1b[2J') }, ['--diff', '--color', 'always']);
  assert.ok(stdout.includes('\x1b[') && !stdout.includes('\x1b[2J'), stdout);
});

test('JSON and SARIF hold the same edits', () => {
  const cwd = scratch(project);
  const fixes = Object.values(findingsIn(cwd)).flat().map((finding) => finding.fix);
  assert.deepEqual(fixes.map(({ title, safe, risk }) => [title, safe, risk]), [
    ['initialise `error` when the object is constructed', false, 'the objects gain keys'],
    ['write the object as one literal', true, undefined],
  ]);
  assert.deepEqual(applied(fixes.flatMap((fix) => fix.edits.map((edit) => Object.values(edit)))), fixed);

  const { results } = JSON.parse(run(['--format', 'sarif'], { cwd }).stdout).runs[0];
  const edits = results.flatMap((result) => result.fixes[0].artifactChanges).flatMap(({ artifactLocation, replacements }) =>
    replacements.map(({ deletedRegion, insertedContent }) => [decodeURIComponent(artifactLocation.uri), ...Object.values(deletedRegion), insertedContent.text]));
  assert.deepEqual(applied(edits), fixed);
  assert.deepEqual(results.map((result) => result.fixes[0].properties.safe).sort(), [false, true]);
});

test('the text report says which flags fix a finding, from the cache too', () => {
  const cwd = scratch(project);
  const { stdout } = run(['--cache', scratch()], { cwd });
  assert.match(stdout, /= fix: `--fix` can write the object as one literal\n/);
  assert.match(stdout, /= fix: `--fix --unsafe-fixes` can initialise `error` when the object is constructed\s+\(unsafe:\s+the\s+objects\s+gain\s+keys\)/);
  const cache = scratch();
  for (let round = 0; round < 2; round++) assert.equal(run(['--cache', cache], { cwd }).stdout, stdout);
});

test('with standard input, `--fix` is a filter', () => {
  const cwd = scratch({ 'a.mjs': 'on the disk' });
  for (const input of [point, fixedPoint]) assert.equal(run(['--fix', '--stdin-filename', 'a.mjs'], { cwd, input }).stdout, fixedPoint);
  assert.equal(read(cwd, 'a.mjs'), 'on the disk');
});

test('what is suppressed, or in the baseline, is not fixed', () => {
  const suppressed = { 'a.mjs': `// shapelint-disable construction-divergence\n${point}` };
  assert.deepEqual(fixAll(suppressed, ['--fix']).texts, suppressed);
  const { cwd } = runOn({ 'old.mjs': point }, ['--write-baseline', 'known.json']);
  fs.writeFileSync(path.join(cwd, 'new.mjs'), point.replaceAll('build', 'other'));
  assert.equal(run(['--fix', '--baseline', 'known.json'], { cwd }).status, 0);
  assert.deepEqual([read(cwd, 'old.mjs'), read(cwd, 'new.mjs')], [point, fixedPoint.replaceAll('build', 'other')]);
});

test('a file keeps its mode, a link stays a link, and the old text is never overwritten in place', () => {
  const cwd = scratch({ 'real/a.mjs': point });
  const real = path.join(cwd, 'real/a.mjs');
  fs.chmodSync(real, 0o751);
  fs.symlinkSync('real/a.mjs', path.join(cwd, 'link.mjs'));
  const reader = fs.openSync(real);
  assert.equal(run(['--fix', 'link.mjs'], { cwd }).status, 0);
  assert.equal(fs.readFileSync(reader, 'utf8'), point);
  assert.equal(read(cwd, 'real/a.mjs'), fixedPoint);
  assert.equal(fs.statSync(real).mode & 0o7777, 0o751);
  assert.ok(fs.lstatSync(path.join(cwd, 'link.mjs')).isSymbolicLink());
  assert.deepEqual(fs.readdirSync(path.join(cwd, 'real')), ['a.mjs']);
});

test('a file that cannot be replaced is named, and the others are fixed', () => {
  const cwd = scratch({ 'a.mjs': point, 'b.mjs': point, 'c.mjs': point });
  fs.chmodSync(path.join(cwd, 'a.mjs'), 0o444);
  fs.linkSync(path.join(cwd, 'b.mjs'), path.join(cwd, 'b.txt'));
  const { status, stderr } = run(['--fix'], { cwd });
  assert.equal(status, 2);
  assert.match(stderr, /did not fix a\.mjs: permission denied\n.*did not fix b\.mjs: it has other hard links\n/);
  assert.deepEqual(['a.mjs', 'b.mjs', 'c.mjs'].map((name) => read(cwd, name)), [point, point, fixedPoint]);
});

test('a signal while a file is written leaves no temporary file', () => {
  const cwd = scratch({ 'a.mjs': point });
  // The limit on a file's size sends one at the first write.
  const { stdout } = exec('sh', ['-c', 'ulimit -c 0; ulimit -f 0; "$0" --fix; kill -l $?', program], { cwd });
  assert.equal(stdout, 'XFSZ\n');
  assert.deepEqual([fs.readdirSync(cwd), read(cwd, 'a.mjs')], [['a.mjs'], point]);
});

test('options that do not go together are refused before anything is written', () => {
  const mistakes = [
    [['--unsafe-fixes'], /needs `--fix` or `--diff`/],
    [['--fix', '--write-baseline', 'b.json'], /fix first/],
    [['--diff', '-o', 'out.txt'], /prints a diff/],
    [['--fix', '-', 'a.mjs'], /standard input or paths/],
    [['--fix', '--watch'], /`--watch` would fix/],
    [['sites', '--fix'], /--fix/],
  ];
  for (const [args, message] of mistakes) {
    const { status, stderr, cwd } = runOn({ 'a.mjs': point }, args, { input: '' });
    assert.deepEqual([status, read(cwd, 'a.mjs')], [2, point]);
    assert.match(stderr, message);
  }
});

test('`--diff` names the target of a link', () => {
  const cwd = scratch(project);
  fs.symlinkSync('lib', path.join(cwd, 'link'));
  assert.match(run(['--diff', '--unsafe-fixes', 'link', ...Object.keys(project).filter((name) => !name.includes('/'))], { cwd }).stdout, /^--- a\/lib\/my job/m);
});

test('--only chooses the findings to fix, by rule or by place', () => {
  const late = (name) => `function ${name}(id) { this.id = id; }\n${name}.prototype.fail = function () { this.error = 'e'; return this; };\n${hotLoop(`i % 2 ? new ${name}(i) : new ${name}(i).fail()`, 'o.id')}`;
  const removal = `function make(id) {\n  const o = { tag: 1, id };\n  delete o.tag;\n  return o;\n}\n${hotLoop('make(i)', 'o.id')}`;
  const project = { 'a.mjs': late('A'), 'b.mjs': late('B'), 'c.mjs': removal };
  const changed = (...only) => {
    const { texts } = fixAll(project, ['--fix', '--unsafe-fixes', ...only.flatMap((value) => ['--only', value])]);
    return Object.keys(project).filter((name) => texts[name] !== project[name]);
  };
  assert.deepEqual(changed('late-field'), ['a.mjs', 'b.mjs']);
  assert.deepEqual(changed('b.mjs:2'), ['b.mjs']);
  assert.deepEqual(changed('./a.mjs:2:34', 'delete-property'), ['a.mjs', 'c.mjs']);

  const cwd = scratch(project);
  assert.deepEqual(run(['--diff', '--unsafe-fixes', '--only', 'c.mjs:3'], { cwd }).stdout.match(/^\+\+\+ .*/gm), ['+++ b/c.mjs']);
  for (const [args, message] of [
    [['--diff', '--only', 'a.mjs:1'], /no finding starts there/],
    [['--diff', '--only', 'a.mjs'], /needs a rule or FILE:LINE/],
    [['--diff', '--only', 'gone.mjs:1'], /no file `gone.mjs`/],
    [['--diff', '--only', 'late-feld'], /late-field/],
    [['--only', 'late-field'], /needs `--fix` or `--diff`/],
  ]) {
    const { status, stderr } = run(args, { cwd });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
