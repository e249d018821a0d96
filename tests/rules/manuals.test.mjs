// The examples in each rule's manual page do what the page says.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { jsonOn, root } from '../support/shapelint.mjs';

const folder = path.join(root, 'docs/rules');

function findingsOf(page, heading) {
  const example = new RegExp(`^## ${heading}\\n\\n\`\`\`js\\n(.*?)^\`\`\``, 'ms').exec(page);
  assert.ok(example, `no example under "${heading}"`);
  return jsonOn({ 'example.mjs': example[1] }).findings;
}

for (const name of fs.readdirSync(folder)) {
  const rule = path.basename(name, '.md');
  const page = fs.readFileSync(path.join(folder, name), 'utf8');

  test(`${rule}: the flagged example draws one warning, of this rule`, () => {
    const warnings = findingsOf(page, 'Flagged').filter((finding) => finding.level !== 'note');
    assert.deepEqual(warnings.map((finding) => finding.rule), [rule]);
  });

  test(`${rule}: the quiet example draws nothing`, () => {
    assert.deepEqual(findingsOf(page, 'Quiet').map((finding) => finding.message), []);
  });
}
