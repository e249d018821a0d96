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

const PINNED = '// shapelint-expect monomorphic\nfunction len(p) { return p.x; }\n';
const levels = (source, name) => pins(source, name).found.map((finding) => finding.level);

test('a pin is broken by a shape that comes late, and holds in the same program without it', () => {
  for (const program of [
    (store) => `const all = [];\nfor (let i = 0; i < 300000; i++) { const p = { x: i }; if (i >= 150000) ${store}; all.push(p); }\nfor (const p of all) len(p);`,
    (store) => `export function run() {\n  for (let i = 0; i < 20000; i++) { const p = { x: i }; if (i > 19000) ${store}; len(p); }\n}`,
    (store) => `function down(n) { const p = { x: n }; if (n === 0) ${store}; return len(p) + (n ? down(n - 1) : 0); }\nexport const run = () => down(40);`,
    (store) => `let n = 0;\nconst id = setInterval(() => { const p = { x: ++n }; if (n > 50) ${store}; len(p); if (n > 100) clearInterval(id); }, 1);`,
  ]) {
    assert.deepEqual(levels(PINNED + program('p.far = true')), ['error'], program(''));
    assert.deepEqual(levels(PINNED + program('p.x = 0')), [], program(''));
  }
});

test('a pin is broken by one setting of the environment, or one input', () => {
  const program = (condition) => `${PINNED}for (let i = 0; i < 50; i++) { const p = { x: i }; if (${condition}) p.trace = 1; len(p); }`;
  for (const condition of [
    'process.env.TRACE === "on"',
    'process.env.A && process.env.B && process.env.C',
    'process.env.A && !process.env.B',
    'process.env.MODE !== "a" && process.env.MODE === "b"',
    'globalThis.DEBUG',
    'process.platform === "win32"',
    'process.argv.includes("--trace")',
    'Math.random() < 1e-6',
  ]) {
    assert.deepEqual(levels(program(`${condition} && i % 2`)), ['error'], condition);
  }
  // Each run has one shape, whichever it is.
  assert.deepEqual(levels(program('process.env.TRACE')), []);
});

test('a pin counts anywhere in a documentation comment, unless it is quoted', () => {
  const under = (comment) => levels(`${TWO_SHAPES}${comment}\nfunction len(p) { return p.x; }\npoints.map(len);`);
  for (const comment of [
    '/**\n * Length.\n * shapelint-expect monomorphic\n * @param p a point\n */',
    '/**\r\n * Length.\r\n * @shapelint-expect monomorphic -- tuned\r\n */',
    '/** Length. shapelint-expect monomorphic */',
    '/*\n  shapelint-hot\n  shapelint-expect monomorphic\n*/',
  ]) {
    assert.deepEqual(under(comment), ['error'], comment);
  }
  assert.deepEqual(under('/** Too varied for `shapelint-expect monomorphic`. */'), []);
});

test('a pin that cannot be decided says why, and fails the run', () => {
  const call = 'len({ x: 1 });\n';
  for (const [files, reason] of [
    [{ 'a.js': `${PINNED}len(outside());` }, /values that the analysis cannot see reach the read of `x`/],
    [{ 'a.js': `${PINNED}len({ ...outside(), x: 1 });` }, /values that the analysis cannot see/],
    [{ 'a.js': `${PINNED}${call}(function down(n) { if (n) down(n - 1); })(1000);` }, /ran out of a budget \(call depth\)/],
    [{ 'a.js': `${PINNED}${call}len({ y: 1, x: 2 ) });` }, /`a.js` was skipped/],
    [{ 'len.js': `export const one = 1;\n${PINNED}${call}`, 'b.js': '// @flow\nimport { one } from "./len.js";\ntype T = {| x: ?number |};' }, /`b.js` was skipped/],
    [{ 'a.js': `// @flow\ntype T = {| x: ?number |};\n${PINNED}`, 'b.js': 'b();' }, /`a.js` was skipped/],
  ]) {
    const { status, stdout } = runOn(files, ['--format', 'json']);
    const found = JSON.parse(stdout).findings.filter((finding) => finding.rule === 'expectation');
    assert.deepEqual([status, found.map((finding) => finding.level)], [1, ['warning']], String(reason));
    assert.match(found[0].message, reason);
  }
});

test('a skipped file that cannot call the pinned code leaves the pin alone', () => {
  const { stdout } = runOn({ 'points.js': `${PINNED}len({ x: 1 });`, 'b.js': 'oops(;' }, ['--format', 'json']);
  assert.deepEqual(JSON.parse(stdout).findings, []);
});

test('a pin on a method holds where every call that a client can make keeps one shape', () => {
  const library = (body) => `export class P {\n  constructor(x) { this.x = x; }\n  // shapelint-expect monomorphic\n  get() { return this.x; }\n  tag(t) { ${body} }\n}`;
  assert.deepEqual(levels(library('this.x = t;')), []);
  assert.deepEqual(levels(library('this.label = t;')), ['error']);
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

const OTHER = 'len({ y: 1, x: 2 })';

test('a path that no run took, and that would bring another shape, leaves a pin undecided', () => {
  const caught = /if an error is caught/, turned = /if a test comes out the other way|if a loop runs longer|made-up calls/;
  for (const [program, reason] of [
    [(other) => `try { require('fs').readFileSync('f'); } catch { ${other} }`, caught],
    [(other) => `(async () => { try { await require('fs/promises').readFile('f'); } catch { ${other} } })();`, caught],
    [(other) => `try { JSON.parse(process.env.SETTINGS || '{}'); } catch { ${other} }`, caught],
    [(other) => `try { require('not-installed'); } catch { ${other} }`, caught],
    [(other) => `const read = () => outside();\ntry { read(); } catch { try { read(); } catch { ${other} } }`, caught],
    [(other) => `for (let i = 0; i < +process.argv[2]; i++) if (i >= 200) ${other};`, turned],
    [(other) => `for (let i = 0; i < +process.env.COUNT; i++) { const far = i > 1e6; if (far && i % 2) ${other}; }`, turned],
    [(other) => `let n = 0; for (const c of require('fs').readFileSync('f', 'utf8')) if (n++ >= 64) ${other};`, turned],
    [(other) => `export function run(n) { for (let i = 0; i < n; i++) if (i >= 1000) ${other}; }`, turned],
    [(other) => `let calls = 0; export function next() { if (++calls > 1000) ${other}; }`, turned],
    [(other) => `if (new Date().getFullYear() > 2999) ${other};`, turned],
    [(other) => `const start = Date.now(); if (Date.now() - start > 5000) ${other};`, turned],
    [(other) => `for (const key of Object.keys(process.env)) if (key.startsWith('APP_')) ${other};`, /shapes/],
  ]) {
    const source = (other) => `${PINNED}len({ x: 1 });\n${program(other)}`;
    const { status, found } = pins(source(OTHER));
    assert.equal(status, 1, program(''));
    assert.match(found[0].message, reason, program(''));
    assert.deepEqual(levels(source('len({ x: 2 })')), [], program(''));
  }
});

test('an undecided pin shows the place to blame', () => {
  const { found } = pins(`${PINNED}try { first(); } catch {}\nconst p = { x: 1 };\nlen(p);\ntry { second(); } catch { p.failed = true; }\nlen(p);`);
  assert.deepEqual(found[0].related.map(({ line, message }) => [line, message]), [[6, 'this may throw']]);
});

test('code that the analysis cannot see may change the objects that it gets', () => {
  const program = (call) => `${PINNED}const a = { x: 1 }, b = { x: 2 };\n${call};\nlen(a); len(b);`;
  for (const call of ["require('not-installed').decorate(b)", 'outside({ all: [b] })', "new Function('o', outside())(b)"]) {
    assert.match(pins(program(call)).found[0].message, /go to code that the analysis cannot see/, call);
  }
  assert.deepEqual(levels(program("new Function('o', 'o.y = 1')(b)")), ['error']);
  assert.match(pins(program("eval('b.y = 1')")).found[0].message, /`eval` runs code/);
  for (const call of ['outside({ x: 3 })', 'outside(b.x)', 'console.log(b)', 'outside(JSON.stringify(b))']) {
    assert.deepEqual(levels(program(call)), [], call);
  }
});

test('code that cannot run, or that has nothing to do with a pin, leaves it alone', () => {
  for (const code of [
    `clearTimeout(setTimeout(() => ${OTHER}, 10));`,
    `const events = new (require('events'))(), listener = () => ${OTHER};\nevents.on('a', listener); events.off('a', listener); events.emit('a');`,
    `function unused() { ${OTHER}; }\nmodule.exports = {};`,
    `const DEBUG = false, options = {}; Date.now(); if (DEBUG || options.trace) ${OTHER};`,
    `try { JSON.parse('{}'); } catch { ${OTHER}; }`,
    "try { outside(); } catch (error) { console.error({ error }); }\nlet beats = 0; setInterval(() => { if (++beats < 0) console.log({ beats }); }, 1000);",
  ]) {
    assert.deepEqual(levels(`${PINNED}len({ x: 1 });\n${code}`), [], code);
  }
});

test('a function that only outside code can call still counts', () => {
  for (const code of [
    `exports.handlers = new Map([['a', () => ${OTHER}]]);`,
    `new Promise((resolve) => outside(resolve)).then(() => ${OTHER});`,
  ]) {
    assert.equal(pins(`${PINNED}len({ x: 1 });\n${code}`).status, 1, code);
  }
});
