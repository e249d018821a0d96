// One real run, saved, and used again as the code changes.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { jsonOn, run, runOn } from '../support/shapelint.mjs';
import { LIBRARY, PROJECT, accessLines, measure, warnings } from './support.mjs';

const measured = measure(PROJECT, ['--save', 'run.json', '--format', 'json', 'src', '--', 'node', 'main.js']);
const saved = fs.readFileSync(path.join(measured.cwd, 'run.json'), 'utf8');
const [blamed] = JSON.parse(measured.stdout).findings;
const check = (library) => jsonOn({ 'src/lib.js': library, 'run.json': saved }, ['--format', 'json', '--run', 'run.json', 'src']);
const edited = (change) => JSON.stringify(change(JSON.parse(saved)));

test('in another checkout it gives the finding that was measured', () => {
  const report = check(LIBRARY);
  const [first] = report.findings;
  assert.deepEqual([first.message, first.line, first.shapes], [blamed.message, blamed.line, blamed.shapes]);
  assert.ok(Math.abs(first.share - blamed.share) < 0.001);
  assert.deepEqual(report.run.stale, { places: 0, share: 0, files: [] });
});

test('it survives moved, indented and doubled lines, and other line ends', () => {
  const line = LIBRARY.split('\n')[9];
  const before = `function twin(records, sum) {\n${line}\n}\n${'\n'.repeat(5)}`;
  const report = check(`\uFEFF${(before + LIBRARY.replace(/^/gm, '\t')).replaceAll('\n', '\r\n')}`);
  assert.deepEqual([report.findings[0].line, accessLines(report.findings[0])[0], report.run.stale.places], [blamed.line + 8, 18, 0]);
});

test('a changed line is stale, and says how much time it had', () => {
  const files = { 'src/lib.js': LIBRARY.replace('sum +=', 'sum -='), 'run.json': saved };
  const { run: { stale }, findings } = check(files['src/lib.js']);
  assert.deepEqual(stale.files, ['src/lib.js']);
  assert.ok(stale.share > 0.1);
  assert.ok(findings.every((finding) => finding.shareBasis !== 'measured' || finding.share < 0.1));
  assert.match(runOn(files, ['--run', 'run.json', 'src']).stdout, /^Shapes cost about \d+% of the run saved in run.json\.\n[^]*\nStale: /);
});

test('code that the run did not have keeps its predicted warning, and code that cost nothing loses it', () => {
  const loop = (name) => `function ${name}(i) { const o = { id: i }; if (i % 2) o.${name} = 1; return o; }
for (let i = 0; i < 9000; i++) ${name}(i).id;\n`;
  const subjects = (text) => warnings(jsonOn({ 'src/lib.js': LIBRARY, 'src/new.js': loop('fresh'), 'run.json': text }, ['--format', 'json', '--run', 'run.json', 'src'])).map((f) => f.subject);
  assert.deepEqual(subjects(saved), [blamed.subject, 'fresh']);
  assert.deepEqual(subjects(edited((json) => ({ ...json, spots: [] }))), ['fresh']);
});

test('the configuration names it for every command, and the cache notices when it changes', () => {
  const files = { 'app/src/lib.js': LIBRARY, 'app/perf/run.json': saved, 'app/shapelint.json': '{ "run": "perf/run.json" }' };
  const args = ['--cache', 'cache', '--format', 'json', 'app'];
  const { stdout, cwd } = runOn(files, args);
  assert.equal(JSON.parse(stdout).findings[0].shareBasis, 'measured');
  assert.equal(run(args, { cwd }).stdout, stdout);
  const { sites } = JSON.parse(run(['sites', '--format', 'json', 'app'], { cwd }).stdout);
  assert.equal(sites.find(({ property }) => property === 'size').maps.length, 8);
  fs.writeFileSync(path.join(cwd, 'app/perf/run.json'), edited((json) => ({ ...json, spots: [] })));
  assert.deepEqual(warnings(JSON.parse(run(args, { cwd }).stdout)), []);
});

test('the HTML report leads from the picture to the finding, its tree and the source', () => {
  const { stdout } = runOn({ ...PROJECT, 'run.json': saved }, ['--format', 'html', '--run', 'run.json', 'src']);
  assert.match(stdout, /Where the time goes[^]*<a class="shapes" href="#F1"[^]*<article id="F1"[^]*<svg/);
  const [, anchor] = /<code><a [^>]*href="#([^"]+)"[^>]*>total</.exec(stdout);
  assert.ok(stdout.includes(`id="${anchor}"`));
});

test('two runs are compared', () => {
  const finding = (name, share) => ({ rule: 'keyed-site', file: 'a.js', line: 1, function: name, subject: '', message: name, share });
  const runOf = (seconds, share, findings) => edited((json) => ({ ...json, seconds, steady: { samples: 900, copy: share }, findings }));
  const files = {
    'a.json': runOf(2, 0.4, [finding('gone', 0.3), finding('kept', 0.1), finding('noise', 0.006)]),
    'b.json': runOf(1, 0.25, [finding('kept', 0.2), finding('added', 0.05), finding('noise', 0.004)]),
  };
  const report = jsonOn(files, ['compare', '--format', 'json', 'a.json', 'b.json']);
  const names = (list) => list.map((entry) => entry.function);
  assert.deepEqual([names(report.cured), names(report.new), names(report.remaining)], [['gone'], ['added'], ['kept', 'noise']]);
  assert.match(runOn(files, ['compare', 'a.json', 'b.json']).stdout, /about 40% of the first run, and about 25% of the second[^]*\(-50%\)[^]*cured:\n {2}30.0% -> {2}0.0% {2}a.js:1/);
  assert.match(runOn(files, ['compare', 'a.json']).stderr, /needs two saved runs/);
});

test('a bad saved run gets a clear error', () => {
  for (const [text, error] of [
    ['{}', /run.json: not a saved run/],
    ['{', /run.json:1:2: /],
    [edited((json) => ({ ...json, shapelintRun: 2 })), /of version 2/],
    [edited((json) => ({ ...json, maps: [] })), /`maps` must be the index of an earlier map/],
    [edited((json) => ({ ...json, files: [] })), /`at` must be FILE:LINE/],
    [edited((json) => ({ ...json, steady: { copy: 7 } })), /`copy` must be a number from 0 to 1/],
  ]) {
    const { status, stdout, stderr } = runOn({ ...PROJECT, 'run.json': text }, ['--run', 'run.json', 'src']);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, error);
  }
  assert.match(runOn({ 'b.js': 'a.b', 'run.json': saved }, ['--run', 'run.json', 'b.js']).stderr, /has none of the files that were analysed/);
});
