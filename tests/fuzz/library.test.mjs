// A short, seeded run of the fuzzer of libraries, and the inputs that once made the program fail.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import vm from 'node:vm';
import { jsonOn, program, root, scratch } from '../support/shapelint.mjs';
import { libraryProgram } from './library-programs.mjs';
import { BATCH_SIZE, tryBatch } from './library.mjs';

const BATCHES = 5;

// Compiles the text, and does not run it. Only a flag lets Node compile a module, so one becomes an async function.
function compile(name, text) {
  const body = text.replace(/^import (\w+) from .*$/gm, 'let $1;').replace(/^export (?:default )?/gm, 'void ');
  return new vm.Script(name.endsWith('.cjs') ? `(function () {${text}})` : `'use strict'; (async () => {${body}})`);
}

test('V8 accepts the generated libraries', () => {
  for (let seed = 0; seed < 500; seed++) {
    for (const [name, text] of Object.entries(libraryProgram(seed)))
      assert.doesNotThrow(() => compile(name, text), `seed ${seed}, ${name}`);
  }
});

test('generated libraries are analysed with no fault', () => {
  const folder = scratch();
  for (let batch = 0; batch < BATCHES; batch++) assert.equal(tryBatch(program, folder, batch * BATCH_SIZE), undefined);
});

const crashes = path.join(root, 'tests/fuzz/fixtures/crashes');
for (const name of fs.readdirSync(crashes)) {
  test(`${name} is analysed`, () => {
    const files = { [name]: fs.readFileSync(path.join(crashes, name)) };
    const { skipped, summary } = jsonOn(files, ['--format', 'json', '--show-notes', '.']);
    assert.deepEqual([skipped, summary.files], [[], 1]);
  });
}
