// The three ways to install, each tried from an empty project outside the checkout.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { program, root, run, scratch, writeFiles } from '../support/shapelint.mjs';
import { assertDoesTheMainJob, faultyProject, manifest, succeed } from './support.mjs';

const TYPED_CLIENT = `import { lint, type Finding } from 'shapelint';
import plugin from 'shapelint/eslint-plugin';
const findings: Finding[] = (await lint('src', { target: 'node22' })).findings;
// @ts-expect-error: there is no such target.
await lint('src', { target: 'node21' });
console.log(findings, plugin.configs.recommended);
`;

/** Real reports as typed literals, so that a field which the types lack or invent fails to compile. */
const typedReports = (cwd) => `import type { Report, SitesReport } from 'shapelint';
export const report: Report = ${run(['--format', 'json', 'src'], { cwd }).stdout};
export const sites: SitesReport = ${run(['sites', '--format', 'json', 'src'], { cwd }).stdout};
`;

const assertNeedsNoSystemCjson = (binary, prefix) =>
  assert.ok(succeed('ldd', [binary]).split('\n').every((line) => !line.includes('cjson') || line.includes(prefix)));

test('the tarball from `npm pack` works with no install script', () => {
  const cwd = faultyProject({ 'client.mts': TYPED_CLIENT });
  succeed('npm', ['pack', '--pack-destination', cwd]);
  succeed('npm', ['install', '-D', '--ignore-scripts', '--offline', `./shapelint-${manifest.version}.tgz`], { cwd });
  assertDoesTheMainJob(cwd, 'npx', '--no', '--', 'shapelint');

  const evaluate = (code) => succeed(process.execPath, ['-p', code], { cwd }).trim();
  assertNeedsNoSystemCjson(evaluate('require("shapelint").binaryPath()'), cwd);
  assert.equal(evaluate('"late-field" in require("shapelint/eslint-plugin").rules'), 'true');
  const strict = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'node16', '--target', 'es2022'];
  fs.symlinkSync(path.join(root, 'node_modules/eslint'), path.join(cwd, 'node_modules/eslint'));
  writeFiles(cwd, { 'src/outside.js': 'outside.name;', 'src/bad.js': 'let = = ;' });
  writeFiles(cwd, { 'reports.mts': typedReports(cwd) });
  succeed(path.join(root, 'node_modules/.bin/tsc'), [...strict, 'client.mts', 'reports.mts'], { cwd });
});

test('a git URL works', { skip: !process.env.SLOW_TESTS && 'builds from nothing; set SLOW_TESTS=1' }, () => {
  const repository = scratch();
  const git = (...args) => succeed('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], { cwd: repository });
  git('init');
  git('--work-tree', root, 'add', '--all', root);
  git('commit', '--no-gpg-sign', '--message', 'All');

  const cwd = faultyProject({ '.npmrc': 'allow-git=root\n' });
  // An unoptimised build takes the same route in a fraction of the time.
  succeed('npm', ['install', '-D', `git+${pathToFileURL(repository)}`], { cwd, env: { CMAKE_BUILD_TYPE: 'None' } });
  assertDoesTheMainJob(cwd, 'npx', '--no', '--', 'shapelint');
});

test('`cmake --install` gives a prefix that can be moved', () => {
  const [first, prefix] = ['first', 'moved'].map((name) => path.join(scratch(), name));
  succeed('cmake', ['--install', path.dirname(program), '--prefix', first]);
  fs.renameSync(first, prefix);

  const installed = path.join(prefix, 'bin/shapelint');
  assertDoesTheMainJob(faultyProject(), installed);
  assertNeedsNoSystemCjson(installed, prefix);
  assert.match(succeed(installed, ['rule', 'late-field'], { cwd: prefix }), /late-field/);
  const documents = ['man/man1/shapelint.1', 'bash-completion/completions/shapelint', 'zsh/site-functions/_shapelint', 'fish/vendor_completions.d/shapelint.fish'];
  for (const name of documents) assert.match(fs.readFileSync(path.join(prefix, 'share', name), 'utf8'), /baseline/, name);
});
