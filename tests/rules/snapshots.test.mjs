// Each rule's findings on its fixture, as a user reads them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { assertSnapshot, root, runOn } from '../support/shapelint.mjs';

const folder = path.join(root, 'fixtures/rules');

for (const name of fs.readdirSync(folder).filter((file) => file.endsWith('.mjs'))) {
  const rule = path.basename(name, '.mjs');
  test(rule, () => {
    const { stdout } = runOn({ [name]: fs.readFileSync(path.join(folder, name)) }, ['--show-notes', name]);
    assert.match(stdout, new RegExp(`\\[${rule}\\]`));
    // The summary and the offers of fixes have their own tests.
    const findings = stdout.slice(0, stdout.lastIndexOf('\nFound ')).replace(/^ += fix: .*\n( +[^ =].*\n)*/gm, '');
    assertSnapshot(findings, path.join(folder, `${rule}.txt`));
  });
}
