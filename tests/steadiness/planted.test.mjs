// The size of a project does not decide which of its faults are found.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { exec, run, scratch } from '../support/shapelint.mjs';

const SOURCE = fs.readFileSync(new URL('fixtures/planted.js', import.meta.url), 'utf8');
// With 32, the large packages take minutes.
const SAMPLES = process.env.PLANTED_SAMPLES ?? '4';
const EXPORTS = 'sellTickets, meanReading, weighParcels, rankRunners, countHinges, signLeases, publishPosts, readGauges, readValves, sumRanks';
const PLANTED = SOURCE.split('\n').flatMap((text, i) => [...text.matchAll(/\/\/ ([a-z]+-[a-z-]+)$/g)].map((mark) => `${mark[1]}:${i + 1}`));

// Exports the faults from the package's entry point, and gives the warnings about them.
function plantIn(entry, isModule) {
  const folder = path.dirname(entry);
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ name: 'planted', main: path.basename(entry) }));
  fs.writeFileSync(path.join(folder, 'planted.js'), `${SOURCE}${isModule ? 'export' : 'module.exports ='} { ${EXPORTS} };\n`);
  fs.appendFileSync(entry, isModule ? `\nexport * from './planted.js';\n` : `\nmodule.exports = { ...module.exports, ...require('./planted.js') };\n`);
  const { findings } = JSON.parse(run(['--format', 'json', '--samples', SAMPLES, '.'], { cwd: folder }).stdout);
  return findings.filter(({ file, level }) => file === 'planted.js' && level !== 'note').map(({ rule, line }) => `${rule}:${line}`);
}

test('all ten faults are found in a tiny package', () => {
  assert.equal(PLANTED.length, 10);
  assert.deepEqual(plantIn(path.join(scratch({ 'index.js': '' }), 'index.js'), true), PLANTED);
});

test('and inside three.js, ESLint and webpack', { skip: !process.env.SLOW_TESTS }, () => {
  const trees = scratch();
  assert.equal(exec('scripts/bench-trees', [trees]).status, 0);
  for (const [entry, isModule] of [['three/src/Three.js', true], ['eslint/lib/api.js', false], ['webpack/lib/index.js', false]]) {
    assert.deepEqual(plantIn(path.join(trees, 'js', entry), isModule), PLANTED, entry);
  }
});
