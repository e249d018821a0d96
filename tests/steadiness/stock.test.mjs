// An object that is dear to make is not made again for each of its methods.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runOn } from '../support/shapelint.mjs';

const ENGINE = (methods) => `
function part(i) { return { i, size: [i] }; }
function rack() { const parts = []; for (let i = 0; i < 30; i++) parts.push(part(i)); return parts; }
class Job { constructor() { this.id = 0; } }
export class Engine {
  constructor() { this.racks = [${Array(10).fill('rack()').join(', ')}]; this.jobs = []; }
  ${Array.from({ length: methods }, (_, i) => `rack${i}() { return this.racks[${i % 10}].length; }`).join(' ')}
  run(rows) {
    for (const row of rows) { const job = new Job(); if (row.failed) job.error = 1; this.jobs.push(job); }
    let sum = 0;
    for (const job of this.jobs) sum += job.id;
    return sum;
  }
}`;

function analyse(methods) {
  const { stdout, stderr } = runOn({ 'a.js': ENGINE(methods) }, ['--stats', '--format', 'json', '.']);
  return {
    instructions: Number(/([\d,]+) instructions/.exec(stderr)[1].replaceAll(',', '')),
    warnings: JSON.parse(stdout).findings.filter(({ level }) => level !== 'note').map(({ rule, line }) => `${rule}:${line}`),
  };
}

test('ten times the methods take less than four times the work, and the fault behind the object is still found', () => {
  const [few, many] = [100, 1000].map(analyse);
  assert.deepEqual(few.warnings, ['conditional-field:9']);
  assert.deepEqual(many.warnings, few.warnings);
  assert.ok(many.instructions < 4 * few.instructions, `${many.instructions} against ${few.instructions}`);
});
