// The build's check that dependencies between folders go one way.
import assert from 'node:assert/strict';
import test from 'node:test';
import { exec, scratch } from '../support/shapelint.mjs';

function check(header, links = '') {
  const folder = scratch({ 'deep/file.h': `#include ${header}\n` });
  return exec('cmake', [`-DFOLDER=${folder}`, '-DALLOWED=facts;base;run/interp/vm.h', `-DLINKS=${links}`, '-P', 'cmake/check-includes.cmake']);
}

test('allowed and system headers pass', () => {
  for (const header of ['"base/arena.h"', '"run/interp/vm.h"', '<sys/stat.h>', '<cjson/cJSON.h>']) assert.equal(check(header).status, 0, header);
  assert.equal(check('<tree_sitter/api.h>', 'tree_sitter').status, 0);
});

test('any other fails, however it is spelt', () => {
  for (const header of ['"ir/ir.h"', '"run/interp/state.h"', '"run/heap/heap.h"', '<rules/rule.h>', '"../ir/ir.h"', '"./ir/ir.h"', '"analyzer/ir/ir.h"', '<tree_sitter/api.h>']) {
    const { status, stderr } = check(header);
    assert.equal(status, 1, header);
    assert.match(stderr, /file\.h/);
  }
});
