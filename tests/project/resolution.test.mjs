// tests/unit/project/resolve_test.c has the fine points; here each route is followed through the whole program.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { scratch } from '../support/shapelint.mjs';
import { FAULT, SHAPES, faultyFiles, reader, report, sites, stateOfX } from './support.mjs';

const json = JSON.stringify;
const member = { 'packages/lib/src/index.ts': SHAPES, 'packages/lib/package.json': json({ name: '@acme/lib', main: 'dist/index.js' }) };

const routes = {
  'no extension': ['../shapes', { 'shapes.js': SHAPES }],
  'a folder': ['../shapes', { 'shapes/index.ts': SHAPES }],
  '.js for .ts': ['../shapes.js', { 'shapes.ts': SHAPES, 'shapes.js': 'export const all = [];' }],
  'a component': ['../S.vue', { 'S.vue': `<script>${SHAPES}</script>` }],
  main: ['p', { 'node_modules/p/package.json': json({ main: 'lib/p' }), 'node_modules/p/lib/p.js': SHAPES }],
  exports: ['p/a', { 'node_modules/p/package.json': json({ exports: { './*': { import: './m/*.mjs' } } }), 'node_modules/p/m/a.mjs': SHAPES }],
  imports: ['#shapes', { 'package.json': json({ imports: { '#shapes': './s.js' } }), 's.js': SHAPES }],
  "SvelteKit's alias": ['$lib/s', { 'package.json': '{}', 'src/lib/s.js': SHAPES }],
  "a bundler's alias": ['@/s', { 'package.json': '{}', 'src/s.js': SHAPES }],
  "Nuxt's alias": ['~~/shared/s', { 'package.json': '{}', 'shared/s.ts': SHAPES }],
  baseUrl: ['s', { 'tsconfig.json': json({ compilerOptions: { baseUrl: 'lib' } }), 'lib/s.ts': SHAPES }],
  'paths through extends': [
    '@/s',
    {
      'tsconfig.json': '\uFEFF{\r\n  // Shared.\r\n  "extends": "./config/base",\r\n}',
      'config/base.json': '{ "compilerOptions": { "paths": { "@/*": ["../lib/*",], /* all */ } } }',
      'lib/s.ts': SHAPES,
    },
  ],
  'paths through references': [
    '@/s',
    {
      'tsconfig.json': json({ files: [], references: [{ path: './tsconfig.node.json' }, { path: './tsconfig.app.json' }] }),
      'tsconfig.node.json': json({ include: ['vite.config.ts'] }),
      'tsconfig.app.json': json({ include: ['app/**/*.ts'], compilerOptions: { paths: { '@/*': ['./lib/*'] } } }),
      'lib/s.ts': SHAPES,
    },
  ],
  're-exports in a cycle': [
    '../a',
    { 'a.js': "export * from './b';", 'b.js': "import './a';\nexport { all } from './c';", 'c.js': `import './b';\n${SHAPES}` },
  ],
  'an npm workspace': ['@acme/lib', { 'package.json': json({ workspaces: ['packages/*'] }), ...member }],
  'a Yarn workspace': ['@acme/lib', { 'package.json': json({ workspaces: { packages: ['./packages/**'] } }), ...member }],
  'a pnpm workspace': ['@acme/lib', { 'pnpm-workspace.yaml': "packages:\n  - 'packages/*'\n", ...member }],
  JSON: ['../data.cjs', { 'data.cjs': "exports.all = require('./data');", 'data.json': '\uFEFF[{"x": 1}, {"y": 1, "x": 2}]' }],
};

for (const [name, [specifier, files]] of Object.entries(routes)) {
  test(`an import is followed by ${name}`, () => {
    assert.equal(stateOfX({ ...files, 'app/main.ts': reader(specifier) }, 'app/main.ts'), 'polymorphic');
  });
}

test('an import that leads nowhere is unknown, and no error', () => {
  const files = { 'a.js': `import './style.css';\nimport 'node:fs';\n${reader('absent')}`, 'style.css': 'a {}' };
  assert.equal(stateOfX(files, 'a.js'), 'unknown');
  assert.deepEqual(report(files).skipped, []);
});

test('a linked package is one module, however it is reached', () => {
  const cwd = scratch({
    'lib/index.js': 'export class P { x = 1; }',
    'app/a.js': "import { P } from 'lib';\nimport { P as Q } from '../lib/index.js';\nfor (const o of [new P(), new Q()]) o.x;",
  });
  fs.mkdirSync(path.join(cwd, 'node_modules'));
  fs.symlinkSync('../lib', path.join(cwd, 'node_modules/lib'));
  assert.equal(stateOfX(cwd, 'app/a.js'), 'monomorphic');
});

test('imported files are analysed but not reported, and unimported dependencies are never read', () => {
  const cwd = scratch({
    'a.js': `import './b.js';\nimport 'used';\n${FAULT}`,
    'b.js': FAULT,
    'node_modules/used/index.js': `${FAULT}let = = 1;`,
    'node_modules/unused/index.js': 'let = = 1;',
  });
  const result = report(cwd, ['a.js']);
  assert.deepEqual(faultyFiles(result), ['a.js']);
  assert.deepEqual(result.skipped, []);
  assert.deepEqual([...new Set(sites(cwd, ['a.js']).sites.map(({ file }) => file))], ['a.js']);
});

test('trees that share only a dependency do not affect each other', () => {
  const user = (literal) => `import { all } from 'list';\nall.push(${literal});\nfor (const o of all) o.x;`;
  const found = sites({ 'a.js': user('{ x: 1 }'), 'b.js': user('{ y: 1, x: 1 }'), 'node_modules/list/index.js': 'export const all = [];' });
  assert.deepEqual(found.sites.filter(({ property }) => property === 'x').map(({ state }) => state), ['monomorphic', 'monomorphic']);
});

test('a dependency past its budget is unknown, unless the user names a file of it', () => {
  const cwd = scratch({
    'a.js': reader('big'),
    'node_modules/big/index.js': SHAPES + '// Padding.\n'.repeat(100000),
    'node_modules/big/own.js': reader('./index.js'),
  });
  assert.equal(stateOfX(cwd, 'a.js'), 'unknown');
  assert.equal(stateOfX(cwd, 'node_modules/big/own.js'), 'polymorphic');
});

test('each file follows its own tsconfig.json', () => {
  const source = 'class A { o?: number; x = 1; }\nnew A().x;';
  const config = (target) => json({ compilerOptions: { target } });
  const found = sites({ 'tsconfig.json': config('ES2022'), 'a.ts': source, 'old/tsconfig.json': config('ES2020'), 'old/a.ts': source });
  assert.deepEqual(found.sites.map(({ maps }) => found.maps.find(({ id }) => id === maps[0]).properties), [['o', 'x'], ['x']]);
});

test('a broken tsconfig.json or package.json is named, and the rest goes on', () => {
  const result = report({
    'a/tsconfig.json': '{\n  "compilerOptions": { "target": ES2020 }\n}',
    'b/tsconfig.json': '{ "extends": "@absent/config" }',
    'c/tsconfig.json': '{ "extends": "./tsconfig.json" }',
    'd/package.json': Buffer.from('\uFEFF{}', 'utf16le'),
    ...Object.fromEntries(['a', 'b', 'c', 'd'].map((folder) => [`${folder}/x.ts`, FAULT])),
  });
  assert.equal(faultyFiles(result).length, 4);
  assert.deepEqual(result.skipped.map(({ file, reason }) => `${file}: ${reason}`), [
    'a/tsconfig.json: 2:34: not valid JSON',
    'b/tsconfig.json: 1:14: `@absent/config` was not found, so its options do not apply',
    'c/tsconfig.json: 1:14: `./tsconfig.json` leads into a cycle, so its options do not apply',
    'd/package.json: UTF-16 text: save it as UTF-8',
  ]);
});

test("nothing is said of what an installed package's tsconfig.json extends", () => {
  const installed = { 'node_modules/p/index.js': SHAPES, 'node_modules/p/tsconfig.json': '{ "extends": "@absent/config" }' };
  assert.deepEqual(report({ ...installed, 'a.js': reader('p') }).skipped, []);
});

test('rootDirs join folders, from the file that gives them', () => {
  const files = { 'src/views/a.ts': reader('./m.js'), 'gen/views/m.ts': SHAPES, 'tsconfig.json': '{"extends": "./config/base.json"}' };
  const base = (rootDirs) => ({ ...files, 'config/base.json': JSON.stringify({ compilerOptions: { rootDirs } }) });
  assert.equal(stateOfX(base(['../src', '../gen']), 'src/views/a.ts'), 'polymorphic');
  assert.equal(stateOfX(base(['../gen']), 'src/views/a.ts'), 'unknown');
});

test('customConditions pick among exports and imports', () => {
  const target = { '@r/source': './feature/x.ts', default: './built.js' };
  const files = {
    'a.ts': reader('l/x'),
    'b.ts': reader('#x'),
    'package.json': JSON.stringify({ imports: { '#x': target } }),
    'feature/x.ts': SHAPES,
    'node_modules/l/package.json': JSON.stringify({ exports: { './x': target } }),
    'node_modules/l/feature/x.ts': SHAPES,
  };
  for (const [customConditions, state] of [[['@r/source'], 'polymorphic'], [['other'], 'unknown']]) {
    const project = { ...files, 'tsconfig.json': JSON.stringify({ compilerOptions: { customConditions } }) };
    assert.deepEqual([stateOfX(project, 'a.ts'), stateOfX(project, 'b.ts')], [state, state]);
  }
});
