// The reports that code hosts read, made from a subfolder of a repository with awkward names.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { test } from 'node:test';
import addFormats from 'ajv-formats';
import Ajv from 'ajv/dist/2020.js';
import { exec, root, run, scratch } from '../support/shapelint.mjs';
import { clean, cold, conditional } from './programs.mjs';

const multitool = createRequire(import.meta.url)('@microsoft/sarif-multitool');
const schema = JSON.parse(fs.readFileSync(path.join(path.dirname(multitool), 'sarif-2.1.0.json'), 'utf8'));
const matchesSchema = addFormats(new Ajv({ strict: false, allErrors: true })).compile(schema);

const files = { '.git/HEAD': '', 'my dir/é#1/a.mjs': conditional(), 'my dir/cold.js': cold, 'my dir/bad.js': 'let = = ;' };
const cwd = path.join(scratch(files), 'my dir');
const report = (format, args = [], folder = cwd) => run(['--format', format, ...args], { cwd: folder }).stdout;
const uriOf = (location) => location.physicalLocation.artifactLocation.uri;

/** The pinned release of webpack, unpacked as a repository. */
function webpack() {
  const folder = scratch({ '.git/HEAD': '' });
  const packed = exec('npm', ['pack', 'webpack@5.97.1', '--prefer-offline', '--no-dry-run', '--loglevel=error'], { cwd: folder });
  assert.equal(packed.status, 0, packed.stderr);
  exec('tar', ['-xzf', packed.stdout.trim(), '--strip-components=1'], { cwd: folder });
  return folder;
}

test('SARIF passes the schema and sarif-multitool', () => {
  const logs = {
    'awkward.sarif': report('sarif', ['--sarif-category', 'app']),
    'clean.sarif': report('sarif', [], scratch({ 'a.js': clean })),
    'field.sarif': report('sarif', ['fixtures/field'], root),
    ...(process.env.SLOW_TESTS && { 'webpack.sarif': report('sarif', ['--samples', '1', 'lib'], webpack()) }),
  };
  for (const [name, log] of Object.entries(logs)) assert.equal(JSON.parse(log).runs[0].results.length > 0, name !== 'clean.sarif', name);
  for (const log of Object.values(logs)) assert.ok(matchesSchema(JSON.parse(log)), JSON.stringify(matchesSchema.errors));

  // It exits with 0 whatever it finds, so one log is spoilt to show that it looks.
  logs['spoilt.sarif'] = logs['awkward.sarif'].replace(/"ruleIndex":\d+/, '"ruleIndex":99');
  fs.chmodSync(multitool, 0o755);
  const env = { DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1' };
  const { stdout } = exec(multitool, ['validate', ...Object.keys(logs)], { cwd: scratch(logs), env });
  const errors = stdout.split('\n').filter((line) => line.includes(': error '));
  assert.deepEqual(errors.filter((line) => !line.includes('spoilt.sarif')), []);
  assert.notEqual(errors.length, 0, stdout);
});

test('SARIF has what GitHub shows', () => {
  const [{ tool, results, invocations, automationDetails }] = JSON.parse(report('sarif')).runs;
  const [result] = results;
  assert.deepEqual(results.map(({ level }) => level), ['warning', 'note']);
  assert.equal(uriOf(result.locations[0]), 'my%20dir/%C3%A9%231/a.mjs');
  assert.equal(tool.driver.rules[result.ruleIndex].id, 'conditional-field');
  for (const { shortDescription, fullDescription, help } of tool.driver.rules) {
    assert.ok(shortDescription.text && fullDescription.text && help.text && help.markdown);
    assert.ok(fullDescription.text.length <= 1024);
  }
  assert.match(result.partialFingerprints.primaryLocationLineHash, /^[0-9a-f]{1,16}:1$/);
  assert.notEqual(result.relatedLocations.length, 0);
  for (const { id } of result.relatedLocations) assert.ok(result.message.text.includes(`](${id})`));
  const steps = result.codeFlows[0].threadFlows[0].locations;
  assert.deepEqual(steps.map(({ location }) => location.physicalLocation.region.startLine), [2, 3, 7]);
  assert.equal(uriOf(invocations[0].toolExecutionNotifications[0].locations[0]), 'my%20dir/bad.js');
  assert.equal(automationDetails, undefined);
  assert.equal(JSON.parse(report('sarif', ['--sarif-category', 'app'])).runs[0].automationDetails.id, 'app/');
});

test('annotations start from the root of the repository', () => {
  const lines = report('github').trimEnd().split('\n');
  assert.equal(lines.length, 2);
  assert.match(lines[0], /^::warning file=my dir\/é#1\/a\.mjs,line=3,endLine=3,col=\d+,endColumn=\d+,title=[^:]+::.*`email`/);
  assert.match(lines[1], /^::notice file=my dir\/bad\.js,/);
});

test("GitLab's fingerprints survive moved lines", () => {
  const issues = JSON.parse(report('gitlab'));
  assert.deepEqual(issues.map(({ severity, location }) => [severity, location.path, location.lines.begin]), [
    ['minor', 'my dir/é#1/a.mjs', 3],
    ['info', 'my dir/cold.js', 3],
  ]);
  const [moved] = JSON.parse(report('gitlab', [], scratch({ ...files, 'my dir/é#1/a.mjs': `\n\n${conditional()}` })));
  assert.deepEqual([moved.fingerprint, moved.location.lines.begin], [issues[0].fingerprint, 5]);
});

test('the Markdown summary has the verdict, the code and the skipped files', () => {
  const markdown = report('markdown');
  assert.match(markdown, /\*\*Found 1 warning in \d files\.\*\*/);
  assert.match(markdown, /^\| `conditional-field` \| 1 \|/m);
  assert.match(markdown, /^ 3 \| +if \(id % 2\) user\.email/m);
  assert.match(markdown, /^- `bad\.js`: /m);
});
