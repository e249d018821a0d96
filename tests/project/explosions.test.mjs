// Programs built to explode must end, within 4 GB, and leave the findings of other files alone.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { exec, program, scratch } from '../support/shapelint.mjs';
import { FAULT, faultyFiles } from './support.mjs';

const lines = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

const programs = {
  '400 optional fields': `export function make(o) {\nconst r = {};\n${lines(400, (i) => `if (o.f${i}) r.f${i} = 1;`)}\nreturn r.f0;\n}`,
  'doubling calls': `${lines(60, (i) => `function f${i}(o) { return f${i + 1}(o) + f${i + 1}({ ...o, k${i}: 1 }); }`)}\nfunction f60(o) { return o.a; }\nf0({ a: 1 });\nexport { f0 };`,
  'a deep chain of calls': `${lines(50000, (i) => `function f${i}(o) { return f${i + 1}(o); }`)}\nfunction f50000(o) { return o.a; }\nf0({ a: 1 });`,
  'endless loops': 'const all = [];\nexport function* g() { for (;;) yield {}; }\nexport function f() { f(); }\nfor (let i = 0; ; i++) { all.push({ ["k" + i]: i }); while (true) all.push([...g()]); }',
  'huge arrays': 'const a = new Array(1e9);\na.fill(0);\nArray.from({ length: 1e9 });\n[...a].map((x) => x).join();\na[4e9] = 1;\na.length = 4e9;',
  'doubling strings and arrays': 'let s = "ab", a = [1];\nfor (let i = 0; i < 100; i++) { s += s; a = [...a, ...a].concat(a); }\n"x".repeat(1e9).padEnd(1e9).split("");',
  'a slow regular expression': `/(a+)+$/.test("${'a'.repeat(100)}!");`,
  'unclosed comments': '/* \n'.repeat(100000),
  'deep nesting': `x = ${'[\n'.repeat(100000)}${']\n'.repeat(100000)};`,
  'a long chain of operators': `x = 1${'\n+ y.z'.repeat(100000)};`,
  'many directives': lines(50000, (i) => (i % 2 ? '// shapelint-hot' : `/* shapelint-disable a${i} */ /* shapelint-enable b */`)),
};

// AddressSanitizer reserves more address space than any such limit allows.
const limit = fs.readFileSync(program).includes('__asan_init') ? '' : 'ulimit -v 4000000;';

function assertSurvives(files) {
  const cwd = scratch({ ...files, 'other.js': FAULT });
  const { status, stdout, stderr } = exec('sh', ['-c', `${limit} exec "$0" --format json .`, program], { cwd });
  assert.equal(status, 1, stderr);
  assert.ok(faultyFiles(JSON.parse(stdout)).includes('other.js'));
}

for (const [name, source] of Object.entries(programs)) test(name, () => assertSurvives({ 'bomb.js': source }));

test('a long chain of imports', () => {
  const chain = Array.from({ length: 3000 }, (_, i) => [`m${i}.js`, `export * from './m${i + 1}.js';\nexport const a${i} = 1;`]);
  assertSurvives(Object.fromEntries(chain));
});

test('deep JSON', () => {
  const deep = '['.repeat(100000);
  assertSurvives({ 'a.ts': "import './deep.json';", 'deep.json': deep, 'tsconfig.json': deep, 'package.json': deep });
});
