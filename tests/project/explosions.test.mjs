// Programs built to explode must end, within 4 GB, and leave the findings of other files alone.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import test from 'node:test';
import { exec, program, scratch } from '../support/shapelint.mjs';
import { QUICK, projectWith } from './explosions.mjs';
import { FAULT, faultyFiles } from './support.mjs';

// AddressSanitizer reserves more address space than any such limit allows.
const limit = fs.readFileSync(program).includes('__asan_init') ? '' : 'ulimit -v 4000000;';

function assertSurvives(files) {
  const cwd = scratch({ ...files, 'other.js': FAULT });
  const { status, stdout, stderr } = exec('sh', ['-c', `${limit} exec "$0" --format json .`, program], { cwd });
  assert.equal(status, 1, stderr);
  assert.ok(faultyFiles(JSON.parse(stdout)).includes('other.js'));
}

for (const [name, source] of Object.entries(QUICK)) test(name, () => assertSurvives(projectWith(source)));

test('a long chain of imports', () => {
  const chain = Array.from({ length: 3000 }, (_, i) => [`m${i}.js`, `export * from './m${i + 1}.js';\nexport const a${i} = 1;`]);
  assertSurvives(Object.fromEntries(chain));
});

test('deep JSON', () => {
  const deep = '['.repeat(100000);
  assertSurvives({ 'a.ts': "import './deep.json';", 'deep.json': deep, 'tsconfig.json': deep, 'package.json': deep });
});
