// The judge of findings must tell the split that a finding names from any other at the same access.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { judge } from './lib/judge.mjs';

const SOURCE = ['this.tag = 1;', 'Object.assign(this, options);', 'return job.id;'];
const access = { kind: 'access', file: 'a.js', line: 3, column: 12 };
const map = (keys, more) => ({ root: 0, prototype: 0, name: 'Job', keys: keys.split(' '), ...more });

function verdict(finding, maps, { additions = [{ file: 'a.js', line: 1, key: 'tag', roots: [0] }], state = 'polymorphic' } = {}) {
  const truth = { mapsAt: new Map([['a.js:3:12', maps]]), additions, linesOf: () => SOURCE };
  const whole = { file: 'a.js', line: 1, endLine: 1, subject: 'tag', related: [access], ...finding };
  return judge([whole], [{ ...access, state }], truth)[0];
}

test('a field splits maps when its store adds it, and objects of that kind meet with and without it', () => {
  const late = { rule: 'late-field' };
  const split = [map('id'), map('id tag')];
  assert.equal(verdict(late, split).happened, true);
  assert.equal(verdict(late, split, { state: 'monomorphic' }).happened, false);
  assert.equal(verdict(late, [map('id', { root: 1 }), map('id tag')]).happened, false);
  assert.equal(verdict(late, split, { additions: [{ file: 'a.js', line: 9, key: 'tag', roots: [0] }] }).happened, false);

  const { confirmed, happened } = verdict(late, [map('id tag'), map('id tag other')]);
  assert.deepEqual({ confirmed, happened }, { confirmed: true, happened: false });
});

test("a builtin's addition counts for a copy, and not for a named store", () => {
  const [split, additions] = [[map('id'), map('id tag')], [{ key: 'tag', roots: [0] }]];
  assert.equal(verdict({ rule: 'conditional-field', line: 2, endLine: 2 }, split, { additions }).happened, true);
  assert.equal(verdict({ rule: 'conditional-field' }, split, { additions }).happened, false);
});

test('each other rule needs its own difference', () => {
  const happened = (finding, ...maps) => verdict(finding, maps).happened;
  const order = { rule: 'order-divergence' };
  assert.equal(happened(order, map('id tag'), map('tag id')), true);
  assert.equal(happened(order, map('tag id x'), map('tag x id')), false);
  const construction = { rule: 'construction-divergence', shapes: [{ properties: ['id', 'tag'] }] };
  assert.equal(happened(construction, map('id tag'), map('id tag', { root: 1 })), true);
  assert.equal(happened(construction, map('x'), map('x', { root: 1 })), false);
  const perCall = { rule: 'class-per-call', subject: 'Job' };
  assert.equal(happened(perCall, map('id'), map('id', { root: 1, prototype: 1 })), true);
  assert.equal(happened(perCall, map('id'), map('id', { root: 1, prototype: 1, name: 'Task' })), false);
  const family = { rule: 'megamorphic-site', ...access };
  assert.equal(happened(family, map('id'), map('id x')), false);
  assert.equal(verdict(family, [map('id'), map('id x')], { state: 'megamorphic' }).happened, true);
});

test('a finding whose accesses never ran is not judged', () => {
  assert.equal(verdict({ rule: 'late-field', related: [{ ...access, line: 7 }] }, []), undefined);
});
