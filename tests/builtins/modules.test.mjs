// What depends on a module's file or text, which the programs of builtins.test.mjs cannot show.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { exec, jsonOn, scratch } from '../support/shapelint.mjs';

const report = (value) => `const result = { ['=' + ${value}]: 0 }; result.marker; console.log(Object.keys(result)[0]);`;

/** The text that the analyzer computes for `report`. */
function predicted(files) {
  const { sites, maps } = jsonOn(files, ['sites', '--format', 'json', '.']);
  const site = sites.find((candidate) => candidate.property === 'marker');
  return site.maps.map((id) => maps.find((map) => map.id === id).properties.join()).join(' or ');
}

function assertAsNode(files, main) {
  const { stdout, stderr, status } = exec(process.execPath, [main], { cwd: scratch(files) });
  assert.equal(status, 0, stderr);
  assert.equal(predicted(files), stdout.trim());
}

const compiled = {
  'task.cjs': "Object.defineProperty(exports, '__esModule', { value: true }); exports.default = () => {}; exports.named = 1;",
  'plain.cjs': 'module.exports = () => {};',
};
const importer = `import task, { named } from './task.cjs'; import * as all from './task.cjs'; import * as plain from './plain.cjs';
  ${report('[typeof task, named, typeof all.default, all.named, typeof plain.default]')}`;

test('in an .mjs file the default import of CommonJS is module.exports', () => {
  assertAsNode({ ...compiled, 'a.mjs': importer }, 'a.mjs');
});

test('so it is in a package of type module', () => {
  assertAsNode({ ...compiled, 'a.js': importer, 'package.json': '{ "type": "module" }' }, 'a.js');
});

test('import() wraps CommonJS in a namespace', () => {
  const source = `import('./plain.cjs').then((all) => { ${report('[typeof all, typeof all.default]')} });`;
  assertAsNode({ ...compiled, 'a.cjs': source }, 'a.cjs');
});

test('TypeScript follows Node only where Node links it', () => {
  const source = `import task from './task.cjs'; ${report('typeof task')}`;
  const nodenext = { 'package.json': '{ "type": "module" }', 'tsconfig.json': '{ "compilerOptions": { "module": "nodenext" } }' };
  assert.equal(predicted({ ...compiled, 'a.ts': source }), '=function');
  const bundled = { ...nodenext, 'tsconfig.json': '{ "compilerOptions": { "module": "esnext" } }' };
  assert.equal(predicted({ ...compiled, ...bundled, 'a.ts': source }), '=function');
  assert.equal(predicted({ ...compiled, 'a.mts': source }), '=object');
  assert.equal(predicted({ ...compiled, ...nodenext, 'a.ts': source }), '=object');
});

test('after an ES module, promise jobs run before nextTick', () => {
  const source = `const order = []; process.nextTick(() => order.push('tick')); queueMicrotask(() => order.push('job'));
    setTimeout(() => { ${report('order')} });`;
  assertAsNode({ 'a.mjs': source }, 'a.mjs');
});

test('a function gives its source text', () => {
  const source = `\ufeff// é
    export class A { static make(a) { return "é"; } async *b() {} }
    export default async function c(d = 1) {}
    ${report('[A, A.make, A.prototype.b, c, (x) => x, class extends A {}].join("|")')}`;
  assertAsNode({ 'a.mjs': source }, 'a.mjs');
});

test('`module.require` is the module\'s `require`', () => {
  assertAsNode({ 'a.cjs': report("[module.require('util').types.isMap(new Map()), module.require('util') === require('util')]") }, 'a.cjs');
});

test('`process.versions` lists the parts of Node, and no other host', () => {
  const names = ['node', 'v8', 'uv', 'modules', 'napi', 'ares', 'electron', 'bun', 'deno', 'nw'];
  assertAsNode({ 'a.cjs': report(`[${names.map((name) => `!process.versions.${name}`)}]`) }, 'a.cjs');
});

test('a minifier\'s comparison of `typeof` with "u" asks whether a global is there', () => {
  const tests = ['"a"', '"function"', '"object"', '"u"', '"undefined"', '"z"']
    .flatMap((limit) => ['<', '<=', '>', '>='].flatMap((operator) => [`typeof $ ${operator} ${limit}`, `${limit} ${operator} typeof $`]))
    .map((comparison, i) => comparison.replace('$', `missing${i}`));
  assertAsNode({ 'a.cjs': report(`[${tests}]`) }, 'a.cjs');
});
