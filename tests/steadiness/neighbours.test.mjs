// What stands beside some code does not decide its findings.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn, runOn } from '../support/shapelint.mjs';

const findingsOf = (files, ...args) =>
  jsonOn(files, ['--format', 'json', ...args, '.']).findings.map(({ level, rule, subject }) => `${level} ${rule} ${subject}`);

const LIBRARY = `
function make(i) { const user = { id: i }; if (i % 3 === 0) user.trace = []; return user; }
export function total(rows) { let sum = 0; for (const user of rows.map((_, i) => make(i))) sum += user.id; return sum; }`;
const TRACE = ['warning conditional-field trace'];

test('a long first loop does not hide the second', () => {
  for (const rounds of [100, 1000, 10_000_000]) {
    const source = `function make(i) { const user = { id: i }; if (i % 3 === 0) user.trace = []; return user; }
      export function run() {
        const users = [];
        for (let i = 0; i < ${rounds}; i++) users.push(make(i));
        let total = 0;
        for (${rounds === 1000 ? 'const user of users) total += user.id' : `let i = 0; i < ${rounds}; i++) total += users[i].id`};
        return total;
      }`;
    assert.deepEqual(findingsOf({ 'a.js': source }), TRACE, `${rounds} rounds`);
  }
});

test('a test of an unrelated global changes nothing', () => {
  const source = `const cache = { hits: 0, get(i) { this.rows ??= [1, 2]; this.hits++; return this.rows[i & 1]; } };
    let sum = 0;
    for (let r = 0; r < 200; r++) for (let i = 0; i < 100; i++) sum += cache.get(i);\n`;
  const report = (text) => jsonOn({ 'a.js': text }).findings;
  assert.deepEqual(report(`${source}if (globalThis.DEBUG) console.log(1);`), report(source));
});

test('a large JSON import changes nothing', () => {
  const data = JSON.stringify(Array.from({ length: 250_000 }, (_, i) => ({ code: i, names: [{ en: i, fr: [i] }, [], []] })));
  const closed = 'const users = []; for (let i = 0; i < 3000; i++) users.push(make(i)); for (const user of users) user.id;';
  for (const source of [LIBRARY, LIBRARY.replace(/export.*/, closed)]) {
    assert.deepEqual(findingsOf({ 'a.js': `import data from './data.json';\nconsole.log(data.length);${source}`, 'data.json': data }), TRACE);
  }
});

test('what rests on an import that was not found is a note, and the rest stays a warning', () => {
  const program = (base, condition) => `import { Base, isSpecial } from './base.js';
    class Task ${base} { constructor(i) { ${base && 'super();'} this.cost = i; if (${condition}) this.trace = []; } }
    const tasks = []; for (let i = 0; i < 1500; i++) tasks.push(new Task(i));
    for (const task of tasks) task.cost;`;
  const base = 'export class Base {}\nexport const isSpecial = (i) => i % 2;';
  for (const source of [program('extends Base', 'i % 2'), program('', 'isSpecial(i)')]) {
    assert.deepEqual(findingsOf({ 'a.js': source }), ['note conditional-field trace']);
    assert.deepEqual(findingsOf({ 'a.js': source, 'base.js': base }), TRACE);
  }
  assert.deepEqual(findingsOf({ 'a.js': program('', 'i % 2') }), TRACE);
});

test("a class's own field does not come from a base that was not found", () => {
  const source = `import Base from 'not-installed';
    export class Source extends Base {
      constructor(w) { super(); this.w = w; this.style = {}; }
      set style(value) { if (this._style === value) return; this._style = value; }
    }
    const all = [new Source(1)];
    export function add() { all.push(new Source(2)); }
    export function total() { let sum = 0; for (const source of all) sum += source.w; return sum; }`;
  assert.deepEqual(findingsOf({ 'a.js': source }), []);
});

test('each of many faults in one program is found', () => {
  const fault = (n) => `{ class T { constructor(i) { this.cost = i; if (i % 3 === 0) this.trace${n} = []; } }
    const all = []; for (let i = 0; i < 2000; i++) all.push(new T(i)); for (const item of all) item.cost; }`;
  const found = findingsOf({ 'a.js': Array.from({ length: 600 }, (_, n) => fault(n)).join('\n') });
  assert.equal(found.filter((finding) => finding.startsWith('warning')).length, 600);
});

test("a file's name moves nothing, and a seed draws the calls anew", () => {
  const work = (name, ...args) => runOn({ [name]: LIBRARY }, ['--stats', ...args, '.']).stderr.match(/^work .*/m)[0];
  assert.equal(work('a.js'), work('other.js', '--seed', '0'));
  assert.notEqual(work('a.js'), work('a.js', '--seed', '1'));
  for (const seed of ['1', '2', '3']) assert.deepEqual(findingsOf({ 'a.js': LIBRARY }, '--seed', seed), TRACE);
});

test('a comment in a function that made-up calls turn into text changes nothing', () => {
  const work = (comment) => {
    const source = `export class Printer { text() { ${comment} return 1; } print() { let out = ''; for (let i = 0; i < 9; i++) out += this.text; return out; } }`;
    return runOn({ 'a.js': source }, ['--stats', '.']).stderr.match(/^work .*/m)[0];
  };
  assert.equal(work(`/* ${'padding '.repeat(400)} */`), work(''));
});

test("a test still gets a function's text", () => {
  const files = {
    'package.json': '{ "name": "kinds", "type": "module" }',
    'index.js': "export const sizeOf = (maker) => (String(maker).startsWith('class') ? { size: 1 } : { isPlain: true, size: 2 }).size;",
    'index.test.js': `import test from 'node:test';\nimport { sizeOf } from './index.js';
      ${Array.from({ length: 12 }, (_, i) => `test('class ${i}', () => { sizeOf(class {}); });`).join('\n')}`,
  };
  const { state, maps } = jsonOn(files, ['sites', '--format', 'json', '.']).sites.find(({ property }) => property === 'size');
  assert.deepEqual([state, maps.length], ['monomorphic', 1]);
});

test('cold reads of a sparse table do not hide the hot one', () => {
  const source = (cold) => `const types = [0, 1];
types[5760] = 4;
export function scan(text) { let n = 0; for (let i = 0; i < text.length; i++) n += types[text.charCodeAt(i)]; return n; }
${Array.from({ length: cold }, (_, i) => `export const is${i} = (code) => types[code] & ${i + 1};`).join('\n')}`;
  for (const cold of [0, 4]) {
    const { findings } = jsonOn({ 'a.js': source(cold) });
    assert.deepEqual(findings.map(({ level, rule, line }) => `${level} ${rule}:${line}`), ['warning holey-array:2'], `${cold} cold reads`);
  }
});
