// Interpreted code reads the files of its repository that git does not ignore, and no others.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { branchFrom, env, git } from '../support/git.mjs';
import { run, scratch, writeFiles } from '../support/shapelint.mjs';
import { maker } from './programs.mjs';

// Only maps can be seen from outside, so a result becomes the name of an object's one property.
const script = (body) => `
  const fs = require('node:fs');
  const path = require('node:path');
  const here = (name) => path.join(__dirname, name);
  const codeOf = (run) => { try { return run(); } catch (error) { return error.code; } };
  const show = (value) => ({ ['=' + value]: 0 });
  ${body}`;

/** What each `show(value).$name` saw; a value that is unknown is left out. */
function shown(cwd, args = ['.']) {
  const { sites, maps } = JSON.parse(run(['sites', '--format', 'json', ...args], { cwd, env }).stdout);
  const valueAt = (site) => site.maps.map((id) => maps.find((map) => map.id === id).properties.join()).join(' or ');
  const seen = sites.filter((site) => site.property?.startsWith('$')).map((site) => [site.property.slice(1), valueAt(site)]);
  return Object.fromEntries(seen.filter(([, value]) => value.startsWith('=')).map(([name, value]) => [name, value.slice(1)]));
}

test('each way of reading works', () => {
  const cwd = branchFrom({
    'data/a.txt': 'héllo',
    'data/deep/b.json': '\uFEFF{ "b": 2 }',
    'lib/unnamed.cjs': 'module.exports = 3;',
    'src/other.js': 'exports.name = "other";',
    'src/meta.mjs': `
      import { readFileSync } from 'node:fs';
      import { createRequire } from 'node:module';
      const load = createRequire(import.meta.url);
      ({ ['=' + [import.meta.dirname, readFileSync(new URL('../data/a.txt', import.meta.url)), load('../data/deep/b').b,
        createRequire(import.meta.url)('../lib/unnamed.cjs')]]: 0 }).$meta;`,
    'src/main.js': script(`
      if (!module) require('./other');
      show([fs.readFileSync(here('../data/a.txt'), 'utf8'), fs.readFileSync(here('../data/a.txt')).length]).$sync;
      show([fs.readdirSync(here('../data'), { recursive: true }), fs.readdirSync(here('../data'), { withFileTypes: true })[1].isDirectory()]).$list;
      show([fs.existsSync(__filename), fs.existsSync(here('none')), fs.statSync(here('../data/a.txt')).size]).$status;
      show([codeOf(() => fs.readFileSync(here('none'))), codeOf(() => fs.readFileSync(__dirname))]).$errors;
      show([require(here('other')).name, require(here('../data/deep/b.json')) === require('../data/' + 'deep/b')]).$required;
      fs.readFile(here('../data/a.txt'), { encoding: 'hex' }, (error, text) => show([error, text]).$callback);
      fs.promises.stat(here('none')).catch((error) => show(error.code).$promise);
      const chunks = [];
      fs.createReadStream(here('../data/a.txt'), { highWaterMark: 2, encoding: 'utf8', end: 4 })
        .on('data', (chunk) => chunks.push(chunk))
        .on('close', () => show(chunks).$stream);`),
  });
  assert.deepEqual(shown(cwd, ['src']), {
    meta: '/repository/src,héllo,2,3',
    sync: 'héllo,6',
    list: 'a.txt,deep,deep/b.json,true',
    status: 'true,false,6',
    errors: 'ENOENT,EISDIR',
    required: 'other,true',
    callback: ',68c3a96c6c6f',
    promise: 'ENOENT',
    stream: 'h,él,l',
  });
});

test('what is ignored or outside is unknown, by any way to it, and nothing is written', () => {
  const outside = scratch({ 'secret.txt': 'outside' });
  const ways = ['plain.txt', 'inner', 'forced.log', 'a.log', 'build/a.txt', 'out', 'folder/secret.txt', 'to-log', 'dangling', '.git/HEAD',
    'excluded.txt', 'dist/none.txt', `../${path.basename(outside)}/secret.txt`];
  const cwd = branchFrom({
    '.gitignore': '*.log\nbuild/\ndist/\n',
    'plain.txt': 'plain',
    'main.js': script(`
      ${ways.map((way, i) => `show(codeOf(() => fs.readFileSync(here('${way}'), 'utf8'))).$way${i};`).join('\n')}
      show(fs.readFileSync(${JSON.stringify(path.join(outside, 'secret.txt'))}, 'utf8')).$absolute;
      show(fs.readdirSync(__dirname)).$list;
      fs.writeFileSync(here('plain.txt'), 'changed');
      show(fs.readFileSync(here('plain.txt'), 'utf8')).$written;`),
  });
  writeFiles(cwd, { 'a.log': 'log', 'forced.log': 'tracked', 'build/a.txt': 'built', 'excluded.txt': 'own', '.git/info/exclude': 'excluded.txt' });
  git(cwd, 'add', '--force', 'forced.log');
  const links = { inner: 'plain.txt', out: path.join(outside, 'secret.txt'), folder: outside, 'to-log': 'a.log', dangling: '../none' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, path.join(cwd, name));
  assert.deepEqual(shown(cwd, ['main.js']), { way0: 'plain', way1: 'plain', way2: 'tracked', list: '.gitignore,forced.log,inner,main.js,plain.txt' });
  assert.equal(fs.readFileSync(path.join(cwd, 'plain.txt'), 'utf8'), 'plain');
});

test('a client runs from its package, and a library from anywhere', () => {
  const cwd = scratch({
    'package.json': '{}',
    'a.txt': 'text',
    'src/read.js': script(`show(fs.readFileSync('a.txt', 'utf8') + process.cwd()).$read;`),
    'use.js': `require('./src/read');`,
  });
  assert.deepEqual(shown(cwd, ['src']), {});
  assert.deepEqual(shown(path.join(cwd, 'src'), ['--client', '../use.js', '.']), { read: 'text/repository' });
});

test('the cache follows the files that were read', () => {
  const cwd = branchFrom({
    'main.js': script(`show(codeOf(() => fs.readFileSync(here(fs.readFileSync(here('which'), 'utf8')), 'utf8'))).$read;`),
    which: 'a',
    a: 'first',
  });
  const args = ['--cache', path.join(scratch(), 'cache'), 'main.js'];
  const steps = [[{}, 'first'], [{}, 'first'], [{ a: 'other' }, 'other'], [{ which: 'b' }, 'ENOENT'], [{ b: 'new' }, 'new'], [{ '.gitignore': 'b' }, undefined]];
  for (const [files, expected] of steps) {
    writeFiles(cwd, files);
    assert.equal(shown(cwd, args).read, expected, JSON.stringify(files));
  }
});

test('--since gives the old revision its own fixtures', () => {
  const cwd = branchFrom({
    'main.mjs': `${maker}
      import fs from 'node:fs';
      const step = Number(fs.readFileSync(new URL('step.txt', import.meta.url), 'utf8'));
      for (let i = 0; i < 2000; i++) make(i * step).id;`.replace('export ', ''),
    'step.txt': '2',
  });
  const findings = () => JSON.parse(run(['--format', 'json', '--since', 'main', '.'], { cwd, env }).stdout).findings.length;
  assert.equal(findings(), 0);
  writeFiles(cwd, { 'step.txt': '1' });
  assert.equal(findings(), 1);
});
