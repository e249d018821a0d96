// Compiles each fixture with the real tsc, runs the output on Node, and compares the maps there with those
// predicted from the TypeScript source.
//
// `probe(value).$name` marks an access. Each must run once; its value's keys, and which earlier values share its
// map, must be as predicted.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { exec, jsonOn, root, scratch } from '../support/shapelint.mjs';

const folder = path.join(root, 'tests/typescript/fixtures');
const major = Number(process.versions.node.split('.')[0]);
const target = `node${Math.min(26, major - (major % 2))}`;

const ON_NODE = `
const seen = [];
globalThis.probe = (value) => new Proxy({}, {
  get(_, name) {
    seen.push([name, value]);
    const [sameAs] = seen.find(([, other]) => %HaveSameMap(other, value));
    const dictionary = !%HasFastProperties(value);
    const keys = Object.getOwnPropertyNames(value).filter((key) => !/^\\d+$/.test(key));
    console.log(JSON.stringify({ name, keys: dictionary ? [] : keys, dictionary, sameAs }));
  },
});
require('./output.js');`;

function runCompiled(source, compilerOptions) {
  const { options, errors } = ts.convertCompilerOptionsFromJson(compilerOptions, '.');
  assert.deepEqual(errors, []);
  const { outputText, diagnostics } = ts.transpileModule(source, {
    compilerOptions: { target: ts.getEmitScriptTarget(options), ...options, module: ts.ModuleKind.CommonJS },
    reportDiagnostics: true,
  });
  assert.deepEqual(diagnostics, []);
  const cwd = scratch({ 'output.js': outputText, 'main.js': ON_NODE });
  const { status, stdout, stderr } = exec(process.execPath, ['--allow-natives-syntax', 'main.js'], { cwd });
  assert.equal(status, 0, stderr);
  return stdout.trim().split('\n').map((line) => JSON.parse(line));
}

function predict(source, compilerOptions, names) {
  const files = { 'program.ts': `${source}\nfunction probe(value: any) { return value; }\n` };
  if (compilerOptions) files['tsconfig.json'] = JSON.stringify({ compilerOptions });
  const { sites, maps } = jsonOn(files, ['sites', '--format', 'json', '--target', target, 'program.ts']);
  const firstWith = new Map();
  return names.map((name) => {
    const ids = sites.find((site) => site.property === name).maps;
    if (ids.length !== 1) return { name, maps: ids.length };
    if (!firstWith.has(ids[0])) firstWith.set(ids[0], name);
    const { properties, dictionary } = maps.find((map) => map.id === ids[0]);
    const keys = dictionary ? [] : properties.filter((key) => !key.startsWith('#'));
    return { name, keys, dictionary, sameAs: firstWith.get(ids[0]) };
  });
}

function compare(fixture, compilerOptions, compiledAs = compilerOptions) {
  test(`${fixture} with ${JSON.stringify(compilerOptions) ?? 'no tsconfig.json'}`, () => {
    const source = fs.readFileSync(path.join(folder, fixture), 'utf8');
    const real = runCompiled(source, compiledAs);
    const names = real.map(({ name }) => name);
    assert.deepEqual(names.toSorted(), source.match(/(?<=\)\.)\$\w+/g).sort());
    assert.deepEqual(predict(source, compilerOptions, names), real);
  });
}

for (const compilerOptions of [
  { target: 'es2022' },
  { target: 'esnext' },
  { target: 'es2022', useDefineForClassFields: false },
  { target: 'es2020' },
  { target: 'es2020', useDefineForClassFields: true },
  { module: 'node16' },
  { module: 'node20' },
  { module: 'nodenext' },
  {},
]) {
  compare('fields.ts', compilerOptions);
}
// Node's type stripping and esbuild define fields.
compare('fields.ts', undefined, { target: 'es2022' });

for (const options of [{}, { useDefineForClassFields: false }, { target: 'es2020' }]) {
  compare('private.ts', { target: 'es2022', ...options });
  compare('decorators.ts', { target: 'es2022', ...options });
  compare('experimental-decorators.ts', { target: 'es2022', experimentalDecorators: true, ...options });
}
for (const year of ['es5', 'es2017', 'es2022']) {
  compare('literals.ts', { target: year });
  compare('containers.ts', { target: year });
}
compare('erased.ts', { target: 'es2022' });

test('generated code is never reported', () => {
  const members = Array.from({ length: 1100 }, (_, index) => `M${index} = ${index << 12}`);
  const source = `export enum Wide { ${members} }
    export namespace Late { export let a = 1; }
    export namespace Late { export let b = 0.5; }
    export function read(count: number) {
      let sum = 0;
      for (let i = 0; i < count; i++) sum += Wide.M1 + Late.a + Late.b;
      return sum;
    }`;
  assert.deepEqual(jsonOn({ 'program.ts': source }).findings, []);
});
