import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { exec, runOn, scratch } from '../support/shapelint.mjs';
import { FAULT, fault, faultsAt, faultyFiles, levels, refusal, report } from './support.mjs';

const noise = Buffer.concat(Array.from({ length: 500 }, (_, i) => createHash('sha256').update(`${i}`).digest()));

test('how a file was saved changes nothing', () => {
  const clean = `// First.\n${FAULT}`;
  const variants = [
    `\uFEFF${clean}`,
    clean.replaceAll('\n', '\r\n'),
    clean.replaceAll('\n', '\r'),
    `#!/usr/bin/env node\n${FAULT}`,
    `\uFEFF#!/usr/bin/env node\r\n${FAULT}`,
    Buffer.from(`// caf\xE9 \xFF\x00\x1B\x80\n${FAULT}`, 'latin1'),
    clean.trimEnd(),
  ];
  for (const name of ['a.js', 'a.ts']) {
    const expected = report({ [name]: clean });
    assert.equal(expected.status, 1);
    for (const variant of variants) assert.deepEqual(report({ [name]: variant }), expected, JSON.stringify(`${variant}`));
  }
});

test('what cannot be read is named, and the rest is analysed', () => {
  const cwd = scratch({
    ...faultsAt('good.js', 'loop/good.js'),
    'binary.js': noise,
    'empty.js': '',
    'flow.js': '// @flow\ntype A = {| a: ?number |};\nexport function f(a: A): %checks { return !!a; }\n',
    'huge.js': '',
    'syntax.js': `function broken() { let = = 1; }\n${FAULT}`,
    'utf16.js': Buffer.from(`\uFEFF${FAULT}`, 'utf16le'),
    'utf16-bare.js': Buffer.from(FAULT, 'utf16le'),
  });
  fs.truncateSync(path.join(cwd, 'huge.js'), 33 << 20);
  fs.symlinkSync('absent.js', path.join(cwd, 'dangling.js'));
  fs.symlinkSync('self.js', path.join(cwd, 'self.js'));
  fs.symlinkSync('..', path.join(cwd, 'loop/up'));
  exec('mkfifo', ['pipe.js'], { cwd });
  const reasons = {
    'binary.js': /binary/,
    'dangling.js': /no such file/,
    'flow.js': /Flow/,
    'huge.js': /limit of 32 MiB/,
    'loop/up': /loop/,
    'pipe.js': /pipe/,
    'self.js': /loop/,
    'syntax.js': /^1:\d+: .*syntax/,
    'utf16-bare.js': /UTF-16/,
    'utf16.js': /UTF-16/,
  };
  const result = report(cwd);
  assert.deepEqual(faultyFiles(result), ['good.js', 'loop/good.js', 'syntax.js']);
  assert.deepEqual(result.skipped.map(({ file }) => file), Object.keys(reasons));
  for (const { file, reason } of result.skipped) {
    assert.match(reason, reasons[file]);
    assert.ok(result.stderr.includes(file), result.stderr);
  }
  assert.deepEqual(faultyFiles(report(cwd, ['pipe.js', 'self.js', 'good.js'])), ['good.js']);
  assert.match(refusal(cwd, ['utf16.js']), /utf16\.js.*UTF-16/);
});

test('an unreadable file ends the run only if it was named', { skip: process.getuid() === 0 }, () => {
  const cwd = scratch(faultsAt('a.js', 'secret.js'));
  fs.chmodSync(path.join(cwd, 'secret.js'), 0);
  assert.deepEqual(report(cwd).skipped, [{ file: 'secret.js', reason: 'permission denied' }]);
  assert.match(refusal(cwd, ['a.js', 'secret.js']), /secret\.js: permission denied/);
});

test('control characters never reach the terminal', () => {
  const escape = '\x1B]0;title\x07\x9B2J';
  const outputs = [
    runOn({
      [`a${escape}.js`]: fault({ after: `// ${escape}` }),
      [`b${escape}.js`]: noise,
      'c.js': `// shapelint-disable-line \x9B2J\x7F\nconst o = {};`,
    }),
    runOn({ 'a.js': '', 'shapelint.json': JSON.stringify({ [escape]: 1 }) }),
  ];
  for (const { status, stdout, stderr } of outputs) {
    assert.notEqual(status, 0);
    assert.doesNotMatch((stdout + stderr).replaceAll('\n', ''), /\p{Cc}/u);
  }
});

for (const [name, broken] of Object.entries({
  parenthesis: 'function a( {\n  return 1;\n}',
  brace: 'function a() {\n  if (x) {\n    return 1;\n}',
  bracket: 'const list = [\n  1,',
  class: 'class A {\n  m() {\n}',
  quote: 'const s = "abc;',
  template: 'const s = `abc;',
})) {
  test(`an unclosed ${name} leaves the statements after it alone`, () => {
    const source = `const before = 1;\n${broken}\n${FAULT}`;
    const result = report({ 'a.js': source, 'b.ts': source });
    assert.deepEqual(levels(result), { 'a.js': 'warning', 'b.ts': 'warning' });
    assert.deepEqual(result.skipped.map(({ reason }) => /^[2-5]:\d+: syntax error/.test(reason)), [true, true]);
  });
}
