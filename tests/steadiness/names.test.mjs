// The names of files decide nothing, not even through their order.
import assert from 'node:assert/strict';
import test from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

// Two classes whose methods are twins, and whose stores tie for the blame.
const curve = (name) => `import { Base } from './base.mjs';
export class ${name} extends Base {
  start(x) { if (x > 0) this.point = x; }
  draw(points) { for (const point of points) { if (point.isFirst) this.start(point.x); this.sum += this.step; } }
}
`;
const base = 'export class Base { constructor() { this.sum = 0; this.step = 1; } }\n';

function resultsWith(open, closed) {
  const files = { 'base.mjs': base, [open]: curve('Open'), [closed]: curve('Closed') };
  const roles = { [open]: 'open', [closed]: 'closed' };
  const describe = ({ file, line, column, rule, level, state, confidence, share }) =>
    JSON.stringify([roles[file] ?? file, line, column, rule, level, state, confidence, share]);
  const { findings } = jsonOn(files, ['--show-notes', '--format', 'json', '.']);
  const { sites } = jsonOn(files, ['sites', '--format', 'json', '.']);
  assert.ok(findings.length > 0);
  return [...findings, ...sites].map(describe).sort();
}

test('files that change places in the order of paths keep their results', () => {
  assert.deepEqual(resultsWith('z.mjs', 'a.mjs'), resultsWith('a.mjs', 'z.mjs'));
});
