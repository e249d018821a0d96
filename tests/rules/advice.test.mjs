// What the findings advise is true of the V8 that runs this test. Run it with each Node to check each target.
import assert from 'node:assert/strict';
import test from 'node:test';
import { exec } from '../support/shapelint.mjs';

const major = Number(process.versions.node.split('.')[0]);
const WIDE = 'const keys = Array.from({ length: 30 }, (_, i) => `k${i}`);';
const same = (make, ...calls) => `const make = ${make}; %HaveSameMap(${calls.map((call) => `make(${call})`)})`;

// advice: [code whose value says whether it works, the first Node for which it is given]
const ADVICE = {
  'initialise in the constructor': [same('(late) => { const o = new A(); if (late) o.error = {}; return o; }; class A { error = undefined; }', 0, 1)],
  'start with the inherited value': [same('(own) => { const o = new A(); if (own) o.run = () => 1; return o; }; class A { constructor() { this.run = this.run; } run() {} }', 0, 1)],
  'write the key in the literal': [same('(help) => ({ name: 1, help })', 'undefined', '"text"')],
  'a default before copying': [same('(given) => Object.assign({ a: 0, b: 0 }, given)', '{ a: 1 }', '{ b: 1 }')],
  'copy with a spread': ['const first = { id: 1, done: false }, changes = { done: true }; %HaveSameMap(first, { ...first, ...changes })', 22],
  'copy with a literal': ['const next = (o) => ({ a: o.a, b: 1 }), one = next({ a: 1, b: 0 }); %HaveSameMap(one, next(next(one)))'],
  'freeze all of them': [same('(id) => Object.freeze({ id })', 1, 2)],
  'store undefined': ['const o = { a: 1, b: 2 }; o.a = undefined; %HasFastProperties(o)'],
  'leave a key out with a rest pattern': ['const { a, ...rest } = { a: 1, b: 2 }; %HasFastProperties(rest)'],
  'move the accessor to a class': ['class A { id = 1; get label() { return 1; } } %HasFastProperties(new A())'],
  'inherit nothing through a constructor': ['function A() { this.a = 1; } A.prototype = Object.create(null); %HasFastProperties(new A())'],
  'build with fromEntries': [`${WIDE} %HasFastProperties(Object.fromEntries(keys.map((key) => [key, 0])))`],
  'spread a template': [`${WIDE} const row = { ...Object.fromEntries(keys.map((key) => [key, 0])) }; for (const key of keys) row[key] = key; %HasFastProperties(row)`],
  'mark missing values with NaN': ['const a = [0.5]; a.push(NaN); %HasDoubleElements(a)'],
  'fill the whole array': ['!%HasHoleyElements(new Array(8).fill(0))', 24],
  'use Array.from': ['!%HasHoleyElements(Array.from({ length: 8 }, () => 0))'],
};

for (const [name, [code, since = 0]] of Object.entries(ADVICE)) {
  test(name, () => {
    const { stdout, stderr } = exec(process.execPath, ['--allow-natives-syntax', '--print', code]);
    assert.equal(stdout.trim(), String(major >= since), stderr);
  });
}
