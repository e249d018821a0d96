import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import Ajv from 'ajv';
import { root, scratch } from '../support/shapelint.mjs';
import { FAULT, SHAPES, faultsAt, faultyFiles, levels, reader, refusal, report, sites, stateOfX } from './support.mjs';

const configured = (config, files) => ({ 'shapelint.json': JSON.stringify(config), ...files });
const schema = JSON.parse(fs.readFileSync(path.join(root, 'shapelint.schema.json'), 'utf8'));
const validate = new Ajv({ strict: false }).compile(schema);

test('the configuration is found upwards, and the nearest governs', () => {
  const cwd = scratch({
    'shapelint.json': '\uFEFF{\r\n  // Ours.\r\n  "rules": { "delete-property": "error", },\r\n}',
    'b/shapelint.json': '{ "rules": { "delete-property": "note" } }',
    ...faultsAt('a/deep/x.js', 'b/x.js'),
  });
  assert.deepEqual(levels(report(cwd)), { 'a/deep/x.js': 'error', 'b/x.js': 'note' });
  assert.deepEqual(levels(report(path.join(cwd, 'a/deep'))), { 'x.js': 'error' });
  assert.deepEqual(levels(report(cwd, ['--config', 'b/shapelint.json', 'a'])), { 'a/deep/x.js': 'note' });
  assert.match(refusal(cwd, ['--config', 'absent.json', '.']), /absent\.json: no such file/);
});

test('a later override wins, and the command line wins over all', () => {
  const overrides = [
    { files: ['src/**'], rules: { 'delete-property': 'error' } },
    { files: ['*.{gen,old}.js', '!keep.gen.js'], rules: { 'delete-property': 'off' } },
  ];
  const cwd = scratch(configured({ rules: { 'delete-property': 'note' }, overrides }, faultsAt('a.js', 'src/a.js', 'src/a.gen.js', 'src/keep.gen.js')));
  assert.deepEqual(levels(report(cwd)), { 'a.js': 'note', 'src/a.js': 'error', 'src/keep.gen.js': 'error' });
  assert.deepEqual(Object.values(levels(report(cwd, ['--rule', 'delete-property=warning', '.']))), Array(4).fill('warning'));
});

test('the target is modelled, unless the command line gives another', () => {
  const cwd = scratch(configured({ target: 'node20' }, { 'a.js': 'const o = { x: 1 };\no.y = 2;\ndelete o.y;\no.x;' }));
  const isDictionary = (...args) => {
    const found = sites(cwd, [...args, '.']);
    return found.maps.find(({ id }) => id === found.sites.at(-1).maps[0]).dictionary;
  };
  assert.equal(isDictionary(), false);
  assert.equal(isDictionary('--target', 'node24'), true);
});

test('ignored files are not walked, but may be imported or named', () => {
  const cwd = scratch(
    configured({ ignore: ['vendor', 'src\\*.gen.js'] }, { ...faultsAt('vendor/a.js', 'src/a.gen.js', 'src/a.js'), 'vendor/s.js': SHAPES, 'b.js': reader('./vendor/s.js') }),
  );
  assert.deepEqual(faultyFiles(report(cwd)), ['src/a.js']);
  assert.deepEqual(faultyFiles(report(cwd, ['vendor', 'src/a.gen.js'])), ['src/a.gen.js', 'vendor/a.js']);
  assert.equal(stateOfX(cwd, 'b.js'), 'polymorphic');
});

test('an entry point is followed even when only another file is named', () => {
  const files = {
    'lib.js': 'export function get(o) { return o.x; }',
    'main.js': "import { get } from './lib.js';\nget({ x: 1 });\nget({ y: 1, x: 1 });",
  };
  assert.notEqual(stateOfX(files, 'lib.js'), 'polymorphic');
  assert.equal(stateOfX(configured({ entries: ['main.js'] }, files), 'lib.js'), 'polymorphic');
});

test('an entry point is called as outside code might, and not only as its importers do', () => {
  const files = {
    'lib.js': 'export function get(flag) { const o = flag ? { x: 1 } : { y: 1, x: 1 }; return o.x; }',
    'main.js': "import { get } from './lib.js';\nget(true);",
  };
  const stateWith = (entries) => sites(configured({ entries }, files)).sites[0].state;
  assert.equal(stateWith(['main.js']), 'monomorphic');
  assert.equal(stateWith(['*.js']), 'polymorphic');
});

test('hot paths turn a note into a warning', () => {
  const cold = FAULT.replace('5000', '1');
  assert.deepEqual(levels(report(configured({ hot: ['core/'] }, { 'a.js': cold, 'core/a.js': cold }))), { 'a.js': 'note', 'core/a.js': 'warning' });
});

const mistakes = [
  ['{\n  "rulez": {}\n}', '2:3: unknown key `rulez`; did you mean `rules`?'],
  ['{ "rules": { "late-feild": "off" } }', '1:14: unknown rule `late-feild`; did you mean `late-field`?'],
  ['{ "rules": { "late-field": "warn" } }', '1:28: unknown level `warn`; did you mean `warning`?'],
  ['{ "rules": { "late-field": 0 } }', '1:28: `late-field` must be "off", "note", "warning" or "error"'],
  ['{ "target": "node 22" }', '1:13: unknown target `node 22`; did you mean `node22`?'],
  ['{ "ignore": "dist" }', '1:13: `ignore` must be an array of patterns'],
  ['{ "hot": [""] }', '1:11: the pattern is empty'],
  ['{ "overrides": [{ "file": [] }] }', '1:19: unknown key `file`; did you mean `files`?'],
  ['{ "overrides": [{ "files": [] }] }', '1:17: an override needs `rules`'],
  ['{ "later": 1, "version": 2 }', '1:26: this shapelint reads version 1 of the configuration, not version 2'],
  ['[]', '1:1: expected an object'],
];
const beyondTheSchema = [
  ['', ' the file is empty'],
  ['{ "target": "node22"\n  "rules": {} }', '2:3: not valid JSON'],
  ['{ "hot": [], "hot": [] }', '1:14: `hot` is given twice'],
  ['{ "entries": ["src/mian.js"] }', '1:15: the entry `src/mian.js` matches no source file'],
];

test('a mistake is an error with its position', () => {
  for (const [text, message] of [...mistakes, ...beyondTheSchema]) {
    const stderr = refusal({ 'shapelint.json': text, 'a.js': '' });
    assert.ok(stderr.includes(`shapelint.json:${message}`), stderr);
  }
});

test('the schema agrees with the program', () => {
  for (const [text] of mistakes) assert.equal(validate(JSON.parse(text)), false, text);
  const rules = fs.readdirSync(path.join(root, 'docs/rules')).map((page) => path.basename(page, '.md'));
  assert.deepEqual(Object.keys(schema.definitions.rules.properties).sort(), rules.sort());
  for (const target of schema.properties.target.enum) {
    const config = { target, rules: Object.fromEntries(rules.map((rule) => [rule, 'off'])) };
    assert.equal(report(configured(config, faultsAt('a.js'))).findings.length, 0);
  }
});

test("the manual's example is valid", () => {
  const [, example] = fs.readFileSync(path.join(root, 'docs/configuration.md'), 'utf8').match(/```json\n(.*?)```/s);
  assert.ok(validate(JSON.parse(example)), JSON.stringify(validate.errors));
  assert.deepEqual(levels(report({ 'shapelint.json': example, 'src/index.ts': FAULT })), { 'src/index.ts': 'error' });
});
