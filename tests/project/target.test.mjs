// The target is the project's own Node.
import assert from 'node:assert/strict';
import test from 'node:test';
import { run, runOn, scratch, writeFiles } from '../support/shapelint.mjs';
import { report, sites } from './support.mjs';

const engines = (node) => JSON.stringify({ engines: { node } });

function chosen(files, args = ['.']) {
  const { target, targetSource } = report({ 'a.js': '', ...files }, args).summary;
  return targetSource ? `${target} ${targetSource}` : target;
}

test('a version file, as people write it', () => {
  const texts = { '20': 20, 'v20.11.0\n': 20, 'lts/iron': 20, 'lts/Jod\r\n': 22, '\uFEFF# ours\r\n\r\n 22.3 # pinned\r\n': 22, 'a=b\n26.x': 26, '18': 20, '23.1.0': 22 };
  for (const [text, major] of Object.entries(texts)) assert.equal(chosen({ '.nvmrc': text }), `node${major} .nvmrc`, text);
  for (const text of ['', 'lts/*', 'node', 'system', '# 20', '20abc']) assert.equal(chosen({ '.nvmrc': text }), 'node24', text);
});

test('an engines range that allows one modelled version', () => {
  const ranges = {
    '20.x': 20, '^20.11.0': 20, '~22.1': 22, '=v22.1.0': 22, '>=18 <21': 20, '>= 22.0.0 < 23.0.0': 22, '18 || 20': 20, '18 - 20': 20,
    '>20 <24': 22, '<=20': 20, '<22.0.0': 20, '>24': 26, '^22.0.0-rc.1': 22, '21.0.0 - 23.x': 22,
    '18.x': 20, '^16 || ^18': 20, '23': 22, '>=27': 26,
  };
  for (const [range, major] of Object.entries(ranges)) assert.equal(chosen({ 'package.json': engines(range) }), `node${major} package.json`, range);
  for (const range of ['>=20', '20 || 22', '*', '', '21 || 23', '<22.0.1', '>20.1 <24', '20 - 22', 'twenty', '20 |', 20]) {
    assert.equal(chosen({ 'package.json': engines(range) }), 'node24', range);
  }
});

test('the flag wins, then the configuration, then the nearest statement', () => {
  const files = { 'package.json': engines('26'), '.node-version': '22' };
  assert.equal(chosen(files), 'node22 .node-version');
  assert.equal(chosen({ ...files, '.nvmrc': 'lts/*' }), 'node22 .node-version');
  assert.equal(chosen({ ...files, '.nvmrc': '20' }), 'node20 .nvmrc');
  assert.equal(chosen({ ...files, 'shapelint.json': '{"target": "node20"}' }), 'node20 shapelint.json');
  assert.equal(chosen(files, ['--target', 'node24']), 'node24 --target');
  assert.equal(chosen({ ...files, 'p/b.js': '', 'p/package.json': engines('20') }, ['p']), 'node20 p/package.json');
  assert.equal(chosen({ ...files, 'p/b.js': '', 'p/package.json': engines('>=18') }, ['p']), 'node22 .node-version');
  assert.equal(chosen({ ...files, 'p/b.js': '', 'p/.git/HEAD': '' }, ['p']), 'node24');
  assert.equal(chosen({ ...files, 'node_modules/p/b.js': '', 'node_modules/p/.nvmrc': '20' }, ['node_modules/p']), 'node22 .node-version');
});

// Node 20 gives each of these copies a map of its own.
const COPIES = `const state = { count: 0, name: 'a' }, items = [];
for (let i = 0; i < 5000; i++) items.push({ ...state, id: i });
for (const item of items) item.count;`;
const states = (project, args) => sites(project, args).sites.filter(({ property }) => property === 'count').map(({ state }) => state);

test('each package of a monorepo has its own, and the summary names them', () => {
  const files = { 'new/a.js': COPIES, 'new/b.js': '', 'old/a.js': COPIES, 'old/.nvmrc': '18' };
  assert.deepEqual(states(files), ['monomorphic', 'megamorphic']);
  assert.match(runOn(files, []).stdout.replaceAll('\n', ' '), /Modelled node24 and node20 \(for Node 18 in old\/\.nvmrc\)/);
  assert.deepEqual(report(files).summary.targets, [{ target: 'node24', files: 2 }, { target: 'node20', source: 'old/.nvmrc', nearestTo: 18, files: 1 }]);
});

test('the cache follows it', () => {
  const cwd = scratch({ 'a.js': COPIES });
  const args = ['--cache', scratch(), '.'];
  assert.deepEqual(states(cwd, args), ['monomorphic']);
  writeFiles(cwd, { '.nvmrc': '20' });
  assert.deepEqual(states(cwd, args), ['megamorphic']);
  assert.match(run(args, { cwd }).stdout, /node20 \(from \.nvmrc\)/);
});
