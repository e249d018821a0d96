import assert from 'node:assert/strict';
import fs from 'node:fs';
import { nodeEnv } from '../support/node.mjs';
import { runOn } from '../support/shapelint.mjs';
import { oddFolder } from '../verify/support.mjs';

/**
 * Records of eight shapes, read on line 10.
 */
export const LIBRARY = `exports.make = function make(bits) {
  const record = { id: bits, size: 1 };
  if (bits & 1) record.red = 1;
  if (bits & 2) record.green = 1;
  if (bits & 4) record.blue = 1;
  return record;
};
exports.total = function total(records) {
  let sum = 0;
  for (let i = 0; i < records.length; i++) sum += records[i].size;
  return sum;
};
exports.unused = function unused(n) {
  const list = [];
  for (let i = 0; i < n; i++) list.push(i % 2 ? { a: 1, b: 2 } : { b: 2, a: 1 });
  return list.map((item) => item.a);
};
`;

export const driver = (library = './src/lib.js', rounds = 20000) => `const { make, total } = require('${library}');
const records = Array.from({ length: 1000 }, (_, i) => make(i & 7));
for (let round = 0; round < ${rounds}; round++) total(records);
`;

export const PROJECT = { 'src/lib.js': LIBRARY, 'main.js': driver() };

/** Runs `shapelint measure`, and checks that it leaves nothing behind. */
export function measure(files, args, env = {}) {
  const temporary = oddFolder();
  const result = runOn(files, ['measure', ...args], { env: { ...nodeEnv, TMPDIR: temporary, ...env } });
  assert.deepEqual(fs.readdirSync(temporary), []);
  assert.deepEqual(fs.readdirSync(result.cwd).filter((name) => name.endsWith('.log')), []);
  return result;
}

export const warnings = (report) => report.findings.filter((finding) => finding.level !== 'note');
export const accessLines = (finding) => finding.related.filter(({ kind }) => kind === 'access').map(({ line }) => line);
