// What a fault of the program's own looks like. tests/unit/base/fault_test.c has each kind of fault.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import test from 'node:test';
import { program, scratch } from '../support/shapelint.mjs';

const hasSanitizer = /__[at]san_init/.test(fs.readFileSync(program, 'latin1'));

test('a fault is an internal error with status 2, unless a sanitizer can say more', async () => {
  const cwd = scratch({ 'a.js': 'export const a = 1;\n' });
  const child = spawn(program, ['--watch', 'a.js'], { cwd });
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  await Promise.race([once(child.stdout, 'data'), once(child.stderr, 'data')]);
  child.kill('SIGSEGV');
  const [status] = await once(child, 'close');
  if (hasSanitizer) {
    assert.match(stderr, /ERROR: \w+Sanitizer/);
    assert.doesNotMatch(stderr, /internal error/);
  } else {
    assert.match(stderr, /^shapelint: internal error \(.*\) while .*a\.js/m);
    assert.equal(status, 2);
  }
});
