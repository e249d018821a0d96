// Runs the shell steps of the GitHub Action, the workflow templates, the GitLab job and the pre-commit hook.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import YAML from 'yaml';
import { exec, program, root, scratch } from '../support/shapelint.mjs';
import { CLEAN, FAULTY, faultyProject, succeed } from './support.mjs';

const load = (file) => YAML.parse(fs.readFileSync(path.join(root, file), 'utf8'));
const bash = (script, options) => exec('bash', ['-eo', 'pipefail', '-c', script], options);

function checkout(files) {
  const cwd = faultyProject(files);
  succeed('git', ['init'], { cwd });
  fs.mkdirSync(path.join(cwd, 'node_modules/.bin'), { recursive: true });
  fs.symlinkSync(program, path.join(cwd, 'node_modules/.bin/shapelint'));
  return cwd;
}

/** Runs a `run` step as GitHub does. */
function runStep(script, cwd, env = {}) {
  const temp = scratch({ output: '', summary: '' });
  const [output, summary] = ['output', 'summary'].map((name) => path.join(temp, name));
  const result = bash(script, { cwd, env: { ...env, RUNNER_TEMP: temp, GITHUB_OUTPUT: output, GITHUB_STEP_SUMMARY: summary } });
  const pairs = [...fs.readFileSync(output, 'utf8').matchAll(/^(.*?)=(.*)$/gm)].map((match) => match.slice(1));
  return { ...result, outputs: Object.fromEntries(pairs), summary: fs.readFileSync(summary, 'utf8') };
}

/** Plays action.yml up to its first failing step. An upload is recorded, not made. */
function playAction(workspace, given) {
  const action = load('action.yml');
  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default]);
  const context = { inputs: { ...Object.fromEntries(defaults), ...given }, steps: {} };
  const lookUp = (name) => name.split('.').reduce((value, key) => value[key], context);
  const expand = (text) => text.replace(/\$\{\{ (\S+) \}\}/g, (_, name) => lookUp(name));
  const expandAll = (table) => Object.fromEntries(Object.entries(table).map(([key, text]) => [key, expand(text)]));

  const job = { status: 0, stdout: '', summary: '', uploads: [] };
  for (const step of action.runs.steps) {
    const [, name, value] = step.if?.match(/^(\S+) == '(.*)'$/) ?? [];
    if (job.status !== 0 || (step.if && lookUp(name) !== value)) continue;
    if (step.uses) {
      const { sarif_file: file, category } = expandAll(step.with);
      job.uploads.push({ category, results: JSON.parse(fs.readFileSync(file, 'utf8')).runs[0].results });
      continue;
    }
    const cwd = path.join(workspace, expand(step['working-directory'] ?? '.'));
    const result = runStep(step.run, cwd, { ...expandAll(step.env), GITHUB_ACTION_PATH: root, GITHUB_WORKSPACE: workspace });
    context.steps[step.id] = result;
    Object.assign(job, { status: result.status, stdout: job.stdout + result.stdout, summary: job.summary + result.summary });
  }
  return job;
}

const filesOf = ({ results }) => [...new Set(results.map((result) => result.locations[0].physicalLocation.artifactLocation.uri))];

test('the action uploads findings, writes a summary, and then fails', () => {
  const job = playAction(checkout(), { 'working-directory': 'src', category: 'web' });
  assert.equal(job.status, 1);
  assert.deepEqual(job.uploads.map(filesOf), [['src/users.mjs']]);
  assert.equal(job.uploads[0].category, 'web');
  assert.match(job.summary, /conditional-field/);
});

test('the action uploads an empty report for clean code, which closes old alerts', () => {
  const job = playAction(checkout({ 'src/users.mjs': CLEAN }), {});
  assert.equal(job.status, 0);
  assert.deepEqual(job.uploads.map(filesOf), [[]]);
});

test('the action can annotate instead, and pass', () => {
  const job = playAction(checkout(), { upload: 'false', 'fail-on-findings': 'false' });
  assert.deepEqual([job.status, job.uploads], [0, []]);
  assert.match(job.stdout, /^::warning .*file=src\/users\.mjs/m);
});

test('the action takes paths as text, and passes on arguments', () => {
  const cwd = checkout({ 'my $(dir)/a.mjs': FAULTY });
  succeed(program, ['--write-baseline', 'old.json', 'src'], { cwd });
  const job = playAction(cwd, { paths: 'src\nmy $(dir)\n', args: '--baseline old.json\n--jobs 1' });
  assert.deepEqual(filesOf(job.uploads[0]).map(decodeURIComponent), ['my $(dir)/a.mjs']);
});

test("the action takes a command's name for a folder", () => {
  const job = playAction(checkout({ 'sites/a.mjs': FAULTY }), { paths: 'sites' });
  assert.deepEqual(job.uploads.map(filesOf), [['sites/a.mjs']]);
});

test('the action fails without an upload when shapelint cannot do its job', () => {
  const job = playAction(checkout(), { paths: 'absent', 'fail-on-findings': 'false' });
  assert.deepEqual([job.status, job.uploads], [2, []]);
});

test('the monorepo template lists the packages', () => {
  const cwd = scratch({ 'packages/a/package.json': '{}', 'packages/b c/package.json': '{}', 'packages/README.md': '' });
  const step = load('templates/github-monorepo.yml').jobs.list.steps.find(({ id }) => id === 'list');
  assert.deepEqual(JSON.parse(runStep(step.run, cwd).outputs.packages), ['a', 'b c']);
});

test('the GitLab job fails on findings, and leaves its report', () => {
  const cwd = checkout();
  const { script, variables, artifacts } = load('templates/gitlab.yml').shapelint;
  assert.equal(bash(script.join('\n'), { cwd, env: variables }).status, 1);
  const [first] = JSON.parse(fs.readFileSync(path.join(cwd, artifacts.reports.codequality), 'utf8'));
  assert.equal(first.location.path, 'src/users.mjs');
});

test('the pre-commit hook fails on findings', () => {
  const [{ entry, args }] = load('.pre-commit-hooks.yaml');
  // The entry builds this checkout and passes its arguments on; scripts/test-installs runs it under pre-commit.
  fs.accessSync(path.join(root, entry), fs.constants.X_OK);
  assert.equal(exec(program, args, { cwd: checkout() }).status, 1);
});
