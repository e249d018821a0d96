// Headless Neovim, set up exactly as docs/editors.md says. Run by scripts/test-editors.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { exec, program, root, scratch } from '../../support/shapelint.mjs';
import { CLEAN } from '../projects.mjs';

const [version, major, minor] = /NVIM v(\d+)\.(\d+)\S*/.exec(exec('nvim', ['--version']).stdout);
const [recent, old] = fs.readFileSync(path.join(root, 'docs/editors.md'), 'utf8').match(/(?<=```lua\n)[^]*?(?=```)/g);
const setUp = major > 0 || minor >= 11 ? recent : old;

test(version, () => {
  const home = scratch({ 'init.lua': setUp });
  const cwd = scratch({ ...CLEAN, 'package.json': '{"type": "module"}' });
  const env = {
    PATH: `${path.dirname(program)}:${process.env.PATH}`,
    XDG_CACHE_HOME: home,
    XDG_STATE_HOME: home,
    XDG_DATA_HOME: home,
  };
  const script = path.join(root, 'tests/lsp/editors/neovim.lua');
  const { status, stdout, stderr } = exec(
    'nvim',
    ['--headless', '-n', '-u', path.join(home, 'init.lua'), '-c', `luafile ${script}`],
    { cwd, env },
  );
  assert.equal(status, 0, stderr);
  const seen = JSON.parse(stdout);
  assert.equal(seen.clients, 1);
  assert.match(seen.hover_before, /monomorphic/);
  assert.deepEqual(seen.diagnostic, { code: 'conditional-field', is_warning: true, code_under_it: 'this.trace = []' });
  assert.match(seen.hover_after, /polymorphic[^]*trace/);
  assert.deepEqual(seen.hints, ['2 shapes']);
  assert.match(seen.suppressed, /\/\/ shapelint-disable-next-line conditional-field/);
  assert.equal(fs.readFileSync(path.join(cwd, 'task.js'), 'utf8'), CLEAN['task.js'], 'nothing was saved');
});
