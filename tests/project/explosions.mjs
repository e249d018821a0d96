// Programs built to explode.
import { FAULT } from './support.mjs';

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

/** Those that every test run tries. */
export const QUICK = {
  '400 optional fields': `export function make(o) {\nconst r = {};\n${lines(400, (i) => `if (o.f${i}) r.f${i} = 1;`)}\nreturn r.f0;\n}`,
  'doubling calls': `${lines(60, (i) => `function f${i}(o) { return f${i + 1}(o) + f${i + 1}({ ...o, k${i}: 1 }); }`)}\nfunction f60(o) { return o.a; }\nf0({ a: 1 });\nexport { f0 };`,
  'endless loops': 'const all = [];\nexport function* g() { for (;;) yield {}; }\nexport function f() { f(); }\nfor (let i = 0; ; i++) { all.push({ ["k" + i]: i }); while (true) all.push([...g()]); }',
  'huge arrays': 'const a = new Array(1e9);\na.fill(0);\nArray.from({ length: 1e9 });\n[...a].map((x) => x).join();\na[4e9] = 1;\na.length = 4e9;',
  'doubling strings and arrays': 'let s = "ab", a = [1];\nfor (let i = 0; i < 100; i++) { s += s; a = [...a, ...a].concat(a); }\n"x".repeat(1e9).padEnd(1e9).split("");',
  'a slow regular expression': `/(a+)+$/.test("${'a'.repeat(100)}!");`,
  'unclosed comments': '/* \n'.repeat(100000),
  'deep nesting': `x = ${'[\n'.repeat(100000)}${']\n'.repeat(100000)};`,
  'a long chain of operators': `x = 1${'\n+ y.z'.repeat(100000)};`,
  'many directives': lines(50000, (i) => (i % 2 ? '// shapelint-hot' : `/* shapelint-disable a${i} */ /* shapelint-enable b */`)),
  'permutations of keys': 'function p(keys, o) { if (!keys.length) return o.a; for (const k of keys) p(keys.filter((j) => j !== k), { ...o, [k]: 1 }); }\np([..."abcdefghijkl"], {});',
  'a long switch': `export function f(x) { switch (x) {\n${lines(10000, (i) => `case ${i}: return { k${i}: 1 };`)}\n} }`,
};

/** Those that take seconds together, and are left to measure-explosions.mjs. */
export const SLOW = {
  'a deep chain of calls': `${lines(50000, (i) => `function f${i}(o) { return f${i + 1}(o); }`)}\nfunction f50000(o) { return o.a; }\nf0({ a: 1 });`,
  'a long chain of prototypes': 'let o = { a: 1 };\nfor (let i = 0; i < 1e6; i++) { o = Object.create(o); o.a; "b" in o; o instanceof Map; }',
  'keys of a long chain': 'let o = {};\nfor (let i = 0; i < 1e6; i++) { o = Object.create(o); o["k" + i] = 1; for (const k in o); }',
  'a long chain of classes': `class C0 {}\n${lines(10000, (i) => `export class C${i + 1} extends C${i} { f${i} = 1; m${i}() { return this.f0; } }`)}`,
  'many stores': `export function f() {\nconst o = {};\n${lines(50000, (i) => `o.k${i} = 1;`)}\nreturn o;\n}`,
  'many classes': lines(10000, (i) => `export class C${i} { constructor() { this.a = this.k${i} = 1; } m(o) { return o.a; } }`),
  'many methods': `export class A {\n${lines(20000, (i) => `m${i}() { this.f${i} = 1; return this.f0; }`)}\n}`,
  'many exports': lines(30000, (i) => `export function f${i}(o) { return o.a + { b: 1 }.b; }`),
  'many shapes at many accesses': `function g(o) {\n${lines(2000, () => 'o.x;')}\n}\n${lines(2000, (i) => `g({ k${i}: 1, x: 1 });`)}`,
  'many findings': lines(20000, (i) => `function f${i}(o) { delete o.a; return o.b; }\nf${i}({ a: 1, b: 2, c: 3 });`),
  'a long else-if': `export function f(x) {\nconst o = {};\n${lines(30000, (i) => `if (x === ${i}) o.k${i} = 1; else`)};\nreturn o.a;\n}`,
  'optional fields with readers': `export class A {\nconstructor(o) {\n${lines(400, (i) => `if (o.f${i}) this.f${i} = 1;`)}\n}\n${lines(400, (i) => `g${i}() { return this.f${i}; }`)}\n}`,
  'many captured variables': `function f() {\n${lines(60000, (i) => `let v${i} = ${i};`)}\nreturn () => [${lines(60000, (i) => `v${i},`)}];\n}\nfor (;;) f()();`,
  'endless promises': 'function f() { Promise.resolve().then(f).then(f); }\nsetInterval(f);\n(async () => { for (;;) await f(); })();',
  'shared subtrees': 'let o = [];\nfor (let i = 0; i < 60; i++) o = [o, o];\nstructuredClone(o);\nJSON.stringify(o);\no.flat(Infinity);',
  'an endless table': 'const o = {};\nfor (let i = 0; i < 1e6; i++) o["k" + i] = 1;\nfor (const k in o) delete o[k];\nfor (;;) Object.keys(o);',
};

/** A project in which `bomb.js` runs first, and shares its budgets with a file that has a finding. */
export const projectWith = (bomb) => ({
  'main.js': "import './bomb.js';\nimport './other.js';\nexport * from './bomb.js';",
  'bomb.js': bomb,
  'other.js': FAULT,
});
