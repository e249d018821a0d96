// Valid code on which Tree-sitter's grammars fail as they come. None of it may be skipped.
import assert from 'node:assert/strict';
import test from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

const ANY_DIALECT = [
  'export { a } from "m" with { type: "json" };',
  'import a from "m" assert { type: "json" };',
  'import defer * as a from "m";',
  'import source a from "m";',
  'class A { static accessor x = 1; accessor y; }',
  'class A { x\n*m() {} }',
  'using.x;',
  '[(a.b)] = c;',
  'tag`\\unicode \\x`;',
  '/* \0 */',
  'a = 1\rb = 2\r',
  'let a; export { a as if };',
  'x = a?.5:1;',
  'for (using a of b);',
  'x = i < unique.length;',
];

const JSX = ['<a href="?a=1&b=2">x & y</a>;', '<a class="" for="" />;'];

const TYPESCRIPT = [
  'interface A<in T, out U, in out V> {}',
  'interface A {\n<T>(a: T): T\n<T>(a: T, b: T): T\n}',
  'export type * from "m"; export type * as a from "m";',
  'let a: import("m").T<U>, b: import("m").T[];',
  'f<typeof import("m")>();',
  'declare module "m" { global { var a: 1; } }',
  'class A extends B { override accessor x = 1; }',
  'abstract class A extends B { protected abstract override readonly x: 1; }',
  'type A = (any) => void;',
  'type A = [string: string, symbol?: 1, ...object: 2[]];',
  'type A = [readonly: 1, keyof: 2, new: 3, function: 4];',
  'let a: { abstract: 1, accessor: 2, declare?: 3 };',
  'class A { accessor; declare; abstract; readonly; override }',
  'function f(asserts: any): asserts is string {}',
  'import type from "m";',
];

const cases = { js: [...ANY_DIALECT, ...JSX], ts: [...ANY_DIALECT, ...TYPESCRIPT], tsx: [...ANY_DIALECT, ...JSX, ...TYPESCRIPT] };

for (const [extension, sources] of Object.entries(cases)) {
  test(`.${extension}`, () => {
    const files = Object.fromEntries(sources.map((source, index) => [`${index}.${extension}`, `${source}\n`]));
    assert.deepEqual(jsonOn(files).skipped.map(({ file }) => files[file]), []);
  });
}

test('a repair leaves names as they were written', () => {
  const source = 'type A = (any) => void;\nconst number = 1;\n({ number, string: 2, new: 3 }).string;';
  const { sites, maps } = jsonOn({ 'a.ts': source }, ['sites', '--format', 'json', '.']);
  assert.deepEqual(maps.find(({ id }) => id === sites[0].maps[0]).properties, ['number', 'string', 'new']);
});
