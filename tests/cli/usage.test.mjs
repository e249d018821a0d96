// Options, exit statuses and streams.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { exec, jsonOn, program, run, runOn, scratch } from '../support/shapelint.mjs';
import { clean, cold, conditional } from './programs.mjs';

const project = { 'a.js': conditional(), 'cold.js': cold, 'clean.js': clean };
const cwd = scratch(project);
const statusOf = (...args) => run(args, { cwd }).status;

test('warnings and errors fail, and notes do not', () => {
  assert.equal(statusOf(), 1);
  assert.equal(statusOf('cold.js', '--show-notes'), 0);
  assert.equal(statusOf('check', 'clean.js'), 0);
  assert.equal(statusOf('--exit-zero'), 0);
  assert.equal(statusOf('--exit-zero', 'missing.js'), 2);
  assert.equal(statusOf('--max-warnings', '1'), 0);
  assert.equal(statusOf('--max-warnings=0'), 1);
  assert.equal(statusOf('--max-warnings', '9', '--rule', 'conditional-field=error'), 1);
  assert.equal(statusOf('--rule', 'conditional-field=error', '--rule=conditional-field=off'), 0);
});

test('each mistake is named, with the nearest valid name', () => {
  const mistakes = [
    [['--formt', 'json'], 'unknown option `--formt`; did you mean `--format`?'],
    [['--notes'], 'did you mean `--show-notes`?'],
    [['--mend'], 'unknown option `--mend`; `shapelint --help` lists them'],
    [['--format', 'xml'], 'choose from text, json, sarif, github, gitlab, markdown'],
    [['--target', 'node25'], 'unknown target `node25`'],
    [['--rule', 'late-feild=off'], 'did you mean `late-field`?'],
    [['--rule', 'late-field=warn'], 'did you mean `warning`?'],
    [['--rule', 'late-field'], 'needs NAME=LEVEL'],
    [['rule', 'holey'], 'did you mean `holey-array`?'],
    [['rule', 'late-field', 'x'], 'does not expect `x`'],
    [['rules'], 'did you mean `shapelint rule`?'],
    [['--format'], '`--format` needs a value'],
    [['--baseline', '--quiet'], '`--baseline` needs a value'],
    [['--quiet=1'], '`--quiet` takes no value'],
    [['--jobs', '0'], 'from 1 to'],
    [['--max-warnings', '-1'], 'whole number'],
    [['--max-warnings', '99999999999999999999999'], 'whole number'],
    [['sites', '--exit-zero'], 'does not apply to `shapelint sites`'],
    [['sites', '--format', 'sarif'], 'text or json'],
    [['--prune-baseline'], 'needs `--baseline FILE`'],
    [['--baseline', 'b', '--since', 'main'], 'choose one of'],
    [['--config', 'absent.json'], 'absent.json'],
    [['missing\x1b[2J.js'], 'missing\\x1B[2J.js'],
  ];
  for (const [args, message] of mistakes) {
    const { status, stdout, stderr } = run(args, { cwd });
    assert.ok(stderr.includes(message), `${args.join(' ')}: ${stderr}`);
    assert.deepEqual({ status, stdout }, { status: 2, stdout: '' });
  }
});

test('options go anywhere, in each spelling', () => {
  const { stdout } = run(['--format', 'json', 'a.js'], { cwd });
  for (const args of [['a.js', '--format=json'], ['-fjson', 'a.js', '-j', '1'], ['-f', 'json', 'check', '--', 'a.js']]) {
    assert.equal(run(args, { cwd }).stdout, stdout);
  }
  const odd = jsonOn({ '-a.js': conditional(), 'sites/b.js': conditional() }, ['-f', 'json', '--', 'sites', '-a.js']);
  assert.deepEqual(odd.findings.map((finding) => finding.file), ['-a.js', 'sites/b.js']);
});

test('notes are hidden from people, and --quiet drops them for programs too', () => {
  const levels = (...args) => JSON.parse(run(['-f', 'json', ...args], { cwd }).stdout).findings.map(({ level }) => level);
  assert.deepEqual(levels(), ['warning', 'note']);
  assert.deepEqual(levels('--quiet'), ['warning']);
  assert.match(run([], { cwd }).stdout, /^Found 1 warning in 3 files\.\nHidden: 1 note /m);
  assert.match(run(['--show-notes'], { cwd }).stdout, /^note\[conditional-field\]/m);
  assert.deepEqual(run(['--quiet', 'cold.js'], { cwd }), { status: 0, stdout: '', stderr: '' });
});

test('standard input stands in for a file, and its imports are followed', () => {
  const files = { 'src/a.ts': clean, 'src/b.ts': 'export const b = { x: 1 };' };
  const input = "import { b } from './b';\nconst x: number = b.x;\n";
  const { sites } = jsonOn(files, ['sites', '-f', 'json', '--stdin-filename', 'src/a.ts'], { input });
  assert.deepEqual(sites.map(({ file, line, state }) => [file, line, state]), [['src/a.ts', 2, 'monomorphic']]);
  assert.equal(jsonOn({}, ['-f', 'json', '-'], { input: conditional() }).findings[0].file, 'stdin.js');
  assert.equal(runOn({}, ['--stdin-filename', 'a.js'], { input: '' }).status, 0);
});

test('--config chooses the configuration, and --target overrides it', () => {
  const files = { 'a.js': clean, 'ci.json': '{ "version": 1, "target": "node20" }' };
  assert.equal(jsonOn(files, ['-f', 'json', '--config', 'ci.json']).summary.target, 'node20');
  assert.equal(jsonOn(files, ['-f', 'json', '--config', 'ci.json', '--target', 'node26']).summary.target, 'node26');
});

test('a skipped file is named on standard error, and hides nothing', () => {
  const { status, stdout, stderr } = runOn({ 'a.js': conditional(), 'bad.js': 'let = = ;' }, ['-f', 'json']);
  assert.equal(status, 1);
  assert.deepEqual(JSON.parse(stdout).skipped.map(({ file }) => file), ['bad.js']);
  assert.match(stderr, /^shapelint: skipped bad\.js:1:\d+: /);
});

test('one run writes several reports', () => {
  const result = runOn(project, ['-o', 'out.txt', '--report', 'json=out.json', '--report', 'markdown=out.md', '--stats']);
  const read = (name) => fs.readFileSync(path.join(result.cwd, name), 'utf8');
  assert.deepEqual([result.status, result.stdout], [1, '']);
  assert.match(result.stderr, /^files +3 reported, 3 read$/m);
  assert.equal(read('out.txt'), run([], { cwd }).stdout);
  assert.equal(read('out.json'), run(['-f', 'json'], { cwd }).stdout);
  assert.equal(read('out.md'), run(['-f', 'markdown'], { cwd }).stdout);
  assert.equal(fs.readdirSync(result.cwd).length, 6);
});

test('a report never replaces a source file', () => {
  assert.equal(statusOf('-o', 'a.js', 'clean.js'), 2);
  assert.equal(statusOf('--write-baseline', 'a.js', 'clean.js'), 2);
  assert.equal(fs.readFileSync(path.join(cwd, 'a.js'), 'utf8'), project['a.js']);
});

test('a report never replaces what the run reads or writes, by any path', () => {
  const files = { 'a.js': conditional(), 'package.json': '{}', 'tsconfig.base.json': '{}', 'rules.json': '{}', 'known.json': '{"version":1,"baseline":[]}' };
  const folder = scratch(files);
  fs.symlinkSync('a.js', path.join(folder, 'link.txt'));
  const slips = ['-o link.txt', '-o package.json', '-o tsconfig.base.json', '--config rules.json -o rules.json',
    '--baseline known.json -o ./known.json', '--write-baseline new.json -o ./new.json', '-o out --report json=out'];
  for (const slip of slips) {
    const { status, stderr } = run(slip.split(' '), { cwd: folder });
    assert.equal(status, 2, slip);
    assert.match(stderr, /will not write a report over/, slip);
  }
  for (const [name, text] of Object.entries(files)) assert.equal(fs.readFileSync(path.join(folder, name), 'utf8'), text);
});

test('a report to an open descriptor adds to what the shell has written there', () => {
  const folder = scratch({ 'a.js': conditional() });
  const report = run([], { cwd: folder }).stdout;
  for (const command of ['{ echo old; "$0" -o /dev/stdout; } >log', '{ echo old >&2; "$0" -o /dev/stderr; } 2>log', 'echo old >log; "$0" -o /dev/fd/3 3>>log']) {
    exec('sh', ['-c', command, program], { cwd: folder });
    assert.equal(fs.readFileSync(path.join(folder, 'log'), 'utf8'), `old\n${report}`, command);
  }
});

test('a failed write is status 2', { skip: !fs.existsSync('/dev/full') }, () => {
  for (const command of ['"$0" clean.js >/dev/full', '"$0" --help >/dev/full', '"$0" -o /dev/full', '"$0" -o no/out']) {
    const { status, stderr } = exec('sh', ['-c', command, program], { cwd });
    assert.equal(status, 2, command);
    assert.match(stderr, /cannot write/);
  }
});

test('a write that fails half way leaves the old report', () => {
  const folder = scratch({ 'a.js': conditional(), 'out.sarif': 'old' });
  const { status } = exec('sh', ['-c', 'trap "" XFSZ; ulimit -f 1; "$0" -f sarif -o out.sarif', program], { cwd: folder });
  assert.equal(status, 2);
  assert.equal(fs.readFileSync(path.join(folder, 'out.sarif'), 'utf8'), 'old');
  assert.deepEqual(fs.readdirSync(folder), ['a.js', 'out.sarif']);
});

test('colour is for terminals, unless asked for or refused', { skip: process.platform !== 'linux' }, () => {
  const onTerminal = (args, env) =>
    exec('script', ['-qec', `"$SHAPELINT" a.js ${args}`, '/dev/null'], {
      cwd,
      env: { SHAPELINT: program, SHELL: '/bin/sh', TERM: 'xterm', NO_COLOR: '', ...env },
    }).stdout;
  const coloured = ({ stdout }) => stdout.includes('\x1b[1;33mwarning');
  assert.ok(coloured({ stdout: onTerminal('') }));
  assert.ok(coloured({ stdout: onTerminal('--color always', { NO_COLOR: '1' }) }));
  assert.ok(coloured(run(['--color', 'always'], { cwd })));
  for (const stdout of [onTerminal('', { NO_COLOR: '1' }), onTerminal('', { TERM: 'dumb' }), onTerminal('--color never')]) {
    assert.match(stdout, /^warning\[/m);
  }
});

test('sites say how sure they are, and why they are unknown', () => {
  const files = { 'a.js': `${clean}hidden.y;\nif (false) hidden.z;\n` };
  const { sites, maps } = jsonOn(files, ['sites', '--format', 'json']);
  assert.deepEqual(sites.map(({ property, access, state, reason }) => [property, access, state, reason]), [
    ['x', 'load', 'monomorphic', undefined],
    ['x', 'store', 'monomorphic', undefined],
    ['y', 'load', 'unknown', 'unknown-value'],
    ['z', 'load', 'unknown', 'not-reached'],
  ]);
  assert.ok(sites[0].confidence > 0.5 && sites[0].confidence <= 1);
  assert.deepEqual(maps.find(({ id }) => id === sites[0].maps[0]).properties, ['x']);
  const { stdout } = runOn(files, ['sites']);
  assert.match(stdout, /^a\.js:2:7: load \.x monomorphic #0 /);
  assert.match(stdout, /^#0 literal \{ x \}/m);
  assert.match(stdout, /^4 accesses in 1 file: 2 monomorphic, 0 polymorphic, 0 megamorphic, 2 unknown\.$/m);
});
