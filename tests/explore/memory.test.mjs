// Nothing is collected during an episode, so its memory has a limit.
import assert from 'node:assert/strict';
import test from 'node:test';
import { exec, program, scratch } from '../support/shapelint.mjs';

const limitsOn = (source) => exec(program, ['--stats', '--samples', '1', '.'], { cwd: scratch({ 'index.js': source }) }).stderr;

test('a made-up call that allocates tens of megabytes is stopped', () => {
  assert.match(limitsOn('exports.run = () => { for (let i = 0; i < 4; i++) for (let j = 0; j < 100; j++) [][4000] = 1; };'), /limit reached +memory/);
});

test('it may change all the large tables that start-up has built', () => {
  const stats = limitsOn(`const tables = Array.from({ length: 40 }, () => new Array(100000).fill(0));
    exports.run = () => { for (const table of tables) table[0] = 1; };`);
  assert.match(stats, /[1-9]\d* episodes/);
  assert.doesNotMatch(stats, /limit reached +memory/);
});
