import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { nodeEnv } from '../support/node.mjs';
import { runOn, scratch } from '../support/shapelint.mjs';

/** A file with one conditional field, whose name is its own. */
export const split = (key, more = '') => `function make(i) {
  const o = { id: i };
  if (i % 2) o.${key} = 1;
  return o;
}
for (let i = 0; i < 2000; i++) make(i).id;
${more}`;

/** A temporary folder whose name means something to a shell, to V8 and to NODE_OPTIONS. */
export function oddFolder() {
  const folder = path.join(scratch(), `a "b" $c %t 'é`);
  fs.mkdirSync(folder);
  return folder;
}

/** Runs `shapelint verify`, and checks that it leaves nothing behind. */
export function verify(files, args, env = {}) {
  const temporary = oddFolder();
  const result = runOn(files, ['verify', ...args], { env: { ...nodeEnv, TMPDIR: temporary, ...env } });
  assert.deepEqual(fs.readdirSync(temporary), []);
  assert.deepEqual(fs.readdirSync(result.cwd).filter((name) => name.endsWith('.log')), []);
  return result;
}

/** From each finding's subject to its verdict. */
export const verdicts = (stdout) => Object.fromEntries(JSON.parse(stdout).findings.map((f) => [f.subject, f.verdict]));
