// What declarations and configuration say of code: declared types guide unknown inputs, and prove no map.
import assert from 'node:assert/strict';
import test from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

function probe(files) {
  const { sites, maps } = jsonOn(files, ['sites', '--format', 'json', '.']);
  const site = sites.find(({ property }) => property === 'probe');
  return { ...site, keys: site.maps.map((id) => maps.find((map) => map.id === id).properties.join()).sort() };
}

const BY_TYPE = '{ return (typeof a === "number" ? { number: 1 } : { other: 1 }).probe; }';

test('a parameter with no type may be anything', () => {
  assert.deepEqual(probe({ 'a.ts': `export function f(a) ${BY_TYPE}` }).keys, ['number', 'other']);
});

for (const [name, file, head] of [
  ['an annotation', 'a.ts', 'export function f(a: number)'],
  ['an alias', 'a.ts', 'type Count = 1 | 2;\nexport function f(a: Count)'],
  ['an annotation with a comment', 'a.ts', 'export function f(a: /* rows */ number)'],
  ['an alias with comments', 'a.ts', "type Count = // It's rows.\n  number /* | null */ // Or cells.\nexport function f(a: Count)"],
  ['an enum with a quote in a comment', 'a.ts', "enum E { A /* it's 0 */ }\nexport function f(a: E)"],
  ['@param above another comment', 'a.js', '/** @param {number} a */\n// eslint-disable-next-line\nexport function f(a)'],
  ['an enum', 'a.ts', 'enum E { A }\nexport function f(a: E)'],
  ['a constraint', 'a.ts', 'export function f<T extends number>(a: T)'],
  ['@param', 'a.js', '/** @param {number} a */\nexport function f(a)'],
  ['@type on the function', 'a.js', '/** @type {(a: number) => unknown} */\nexport const f = (a) =>'],
  ['@type on the parameter', 'a.js', 'export function f(/** @type {number} */ a)'],
]) {
  test(`${name} rules out the paths of other types`, () => {
    assert.deepEqual(probe({ [file]: `${head} ${BY_TYPE}` }).keys, ['number']);
  });
}

test('slashes in a string type begin no comment', () => {
  const source = `type Url = 'http://a' | 1;\nexport function f(a: Url) ${BY_TYPE}`;
  assert.deepEqual(probe({ 'a.ts': source }).keys, ['number', 'other']);
});

test('an optional parameter may be missing', () => {
  assert.deepEqual(probe({ 'a.ts': `export function f(a?: number) ${BY_TYPE}` }).keys, ['number', 'other']);
});

test('the type of an array holds for its elements', () => {
  assert.deepEqual(probe({ 'a.ts': `export function f(all: number[]) { for (const a of all) ${BY_TYPE} }` }).keys, ['number']);
});

test('an interface proves no map', () => {
  const source = 'interface Point { probe: number }\nexport function f(point: Point) { return point.probe; }';
  assert.equal(probe({ 'a.ts': source }).state, 'unknown');
});

test('a class proves no map, since any object with its properties will do', () => {
  const source = 'export class Point { probe = 1 }\nexport function f(point: Point) { return point.probe; }';
  assert.equal(probe({ 'a.ts': source }).complete, false);
});

test('values count, whatever their type is said to be', () => {
  const source = `function f(a: number) { return (a as any).probe; }
    f({ probe: 1 } as any);
    f({ other: 1, probe: 1 } as any);`;
  assert.deepEqual(probe({ 'a.ts': source }).keys, ['other,probe', 'probe']);
});

const json = JSON.stringify;
const FIELDS = 'class A { unset?: number; set = 1; #hidden = 2 }\nnew A().probe;';
const [DEFINED, ASSIGNED] = ['unset,set,#hidden', 'set'];

for (const [name, files, keys] of [
  ['TypeScript 5', { 'package.json': json({ devDependencies: { typescript: '^5.9.0' } }) }, ASSIGNED],
  ['TypeScript 6', { 'package.json': json({ devDependencies: { typescript: '^6.0.0' } }) }, DEFINED],
  [
    'the TypeScript that is installed',
    { 'package.json': json({ devDependencies: { typescript: '>=5' } }), 'node_modules/typescript/package.json': json({ version: '6.0.3' }) },
    DEFINED,
  ],
  ['a bundler', { 'tsconfig.json': json({ compilerOptions: { noEmit: true } }) }, DEFINED],
  ['a bundler with a target', { 'tsconfig.json': json({ compilerOptions: { noEmit: true, target: 'es2020' } }) }, '#hidden,set'],
]) {
  test(`fields under ${name}`, () => assert.deepEqual(probe({ 'a.ts': FIELDS, 'tsconfig.json': '{}', ...files }).keys, [keys]));
}
