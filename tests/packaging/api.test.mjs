import assert from 'node:assert/strict';
import test from 'node:test';
import { binaryPath, lint, lintSync, sites } from '../../npm/index.js';
import { program, run, scratch } from '../support/shapelint.mjs';
import { FAULTY, faultyProject, manifest, standIn } from './support.mjs';

test.beforeEach(() => (process.env.SHAPELINT_BINARY = program));

test('the package and the program have one version', () => {
  assert.equal(binaryPath(), program);
  assert.ok(run(['--version']).stdout.split(/\s/).includes(manifest.version));
});

test('lint gives the JSON report, though the program exits with 1', async () => {
  const cwd = faultyProject();
  const { status, stdout } = run(['--format', 'json', 'src'], { cwd });
  assert.equal(status, 1);
  assert.deepEqual(await lint('src', { cwd }), JSON.parse(stdout));
  assert.deepEqual(lintSync(['src'], { cwd }), JSON.parse(stdout));
});

test('sites follows the target', async () => {
  const cwd = scratch({ 'a.js': 'const o = {}; o.a = 1; o.b = 2; delete o.b; o.last;\n' });
  const isDictionary = async (target) => {
    const report = await sites('a.js', { cwd, target });
    const [id] = report.sites.find((site) => site.property === 'last').maps;
    return report.maps.find((map) => map.id === id).dictionary;
  };
  assert.deepEqual([await isDictionary('node20'), await isDictionary('node24')], [false, true]);
});

test('a path that looks like a flag or a command is a path', async () => {
  const cwd = scratch({ '--fix/a.mjs': FAULTY, 'sites/a.mjs': FAULTY });
  for (const folder of ['--fix', 'sites']) {
    assert.equal((await lint(folder, { cwd })).findings[0].file, `${folder}/a.mjs`);
  }
});

test("a job that cannot be done fails with the program's message", async () => {
  const cwd = faultyProject();
  await assert.rejects(lint('absent', { cwd }), /absent/);
  assert.throws(() => lintSync('src', { cwd, args: ['--no-such-flag'] }), /--no-such-flag/);
});

test('a crash and a missing program are errors', async () => {
  process.env.SHAPELINT_BINARY = standIn('kill -KILL $$');
  await assert.rejects(lint('.'), /died of SIGKILL/);
  assert.throws(() => lintSync('.'), /died of SIGKILL/);
  process.env.SHAPELINT_BINARY = '/no/such/program';
  await assert.rejects(lint('.'), { code: 'ENOENT' });
});

test('a run can be aborted', async () => {
  process.env.SHAPELINT_BINARY = standIn('exec sleep 60');
  await assert.rejects(lint('.', { signal: AbortSignal.timeout(20) }), { name: 'AbortError' });
});
