import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runOn } from '../support/shapelint.mjs';

const TWO_SHAPES = 'const points = [{ x: 1, y: 2 }, { y: 2, x: 1 }];\n';

function pins(source, name = 'a.js') {
  const { status, stdout, stderr } = runOn({ [name]: source }, ['--format', 'json']);
  return { status, stderr, found: JSON.parse(stdout).findings.filter((finding) => finding.rule === 'expectation') };
}

test('the change that breaks a pin fails the run, with one error however cold the code is', () => {
  const pinned = '// shapelint-expect monomorphic\nfunction sum(p) {\n  return p.x + p.y;\n}\nsum({ x: 1, y: 2 });\n';
  assert.deepEqual(pins(`${pinned}sum({ x: 3, y: 4 });\n`), { status: 0, stderr: '', found: [] });
  const { status, found } = pins(`${pinned}sum({ y: 3, x: 4 });\n`);
  assert.equal(status, 1);
  assert.deepEqual(found.map((f) => [f.level, f.line, f.column]), [['error', 3, 12]]);
  assert.deepEqual(found[0].related.map((r) => [r.kind, r.line, r.column]), [['access', 3, 12], ['access', 3, 18], ['cause', 1, 1]]);
});

test('a pin covers its statement or function, and nothing after it', () => {
  const pin = '// shapelint-expect monomorphic -- tuned';
  for (const [name, code] of [
    ['a.js', `for (const p of points) {\n  ${pin}\n  console.log(\n    p.x);\n  p.y;\n}`],
    ['a.js', `for (const p of points) {\n  p.x; ${pin}\n  p.y;\n}`],
    ['a.js', `points.map(\n  ${pin}\n  (p) => p.x,\n).map((_, i) => points[i].y);`],
    ['a.js', `const o = {\n  ${pin}\n  a(p) { p.x; },\n  b(p) { p.y; },\n};\npoints.forEach(o.a); points.forEach(o.b);`],
    ['a.mjs', `${pin}\n/** Doc. */\nexport const a =\n  (p) => p.x;\npoints.map(a); points.map((p) => p.y);`],
    ['a.ts', `class C {\n  ${pin}\n  private a(p: any): void { p.x; }\n  b = (p: any) => this.a(p) ?? p.y;\n}\npoints.forEach(new C().b);`],
    ['a.js', `for (const p of points) {\r\n  /* shapelint-expect monomorphic */\r\n  p.x;\r\n  p.y;\r\n}`],
  ]) {
    const { found } = pins(TWO_SHAPES + code, name);
    assert.equal(found.length, 1, code);
    assert.match(found[0].message, /2 shapes reach the read of `x`( in `[\w.]+`)?$/, code);
  }
});

test('`polymorphic` allows four shapes and not five', () => {
  const program = (count) => `// shapelint-expect polymorphic\nconst read = (o) => o.x;\n${[...'abcde'].slice(0, count).map((key) => `read({ x: 1, ${key}: 1 });`).join('\n')}`;
  assert.deepEqual(pins(program(4)).found, []);
  assert.equal(pins(program(5)).found[0].level, 'error');
});

test('a pin that cannot be decided says so, and passes', () => {
  const { status, stderr, found } = pins('// shapelint-expect monomorphic\nconsole.log(outside().x);\n');
  assert.equal(status, 0);
  assert.deepEqual(found.map((f) => [f.level, f.line]), [['note', 1]]);
  assert.match(stderr, /a.js:1:1: this pin cannot be decided: values that the analysis cannot see reach the read of `x`/);
});

test('a pin that is misspelt or pins nothing is a warning', () => {
  for (const [source, message] of [
    ['// shapelint-expect monomorfic\n({ x: 1 }).x;\n', /does not know `monomorfic`/],
    ['// shapelint-expect\n({ x: 1 }).x;\n', /does not say what it expects/],
    ['// shapelint-expect monomorphic\nlet a = 1;\n({ x: a }).x;\n', /pins no property access/],
    ['({ x: 1 }).x;\n// shapelint-expect monomorphic\n', /pins no property access/],
  ]) {
    const { status, found } = pins(source);
    assert.deepEqual([status, found[0].level], [1, 'warning']);
    assert.match(found[0].message, message);
  }
});
