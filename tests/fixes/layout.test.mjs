// A fix keeps what the user wrote: comments, indentation, semicolons, line ends and the BOM.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fixAll, forCases, hotLoop, mapCases, meetsLiteral, observe } from './support.mjs';

const points = meetsLiteral();
const jobs = hotLoop('i % 2 ? new Job(i) : new Job(i).fail()', 'o.id');
const users = hotLoop('make(i)', 'o.id');
const others = hotLoop('i % 3 ? (i % 2 ? { x: 1, y: i } : { x: i, y: 3 }) : build(i, 2)', 'o.x - o.y');

// The code before, the code after, and the rest of the program.
const cases = {
  'comments between stores': [
    'function build(x, y) {\n  const p = {}; // A point.\n  // Across.\n  p.x = x; // In metres.\n  /* Down. */\n  p.y = /* raw */ y; /* Last. */\n  return p;\n}\n',
    'function build(x, y) {\n  const p = { // A point.\n    // Across.\n    x, // In metres.\n    /* Down. */\n    y: /* raw */ y, /* Last. */\n  };\n  return p;\n}\n',
    points,
  ],
  'a value on several lines, with tabs': [
    'function build(x, y) {\n\tconst p = {};\n\tp.x = Math.max(\n\t\tx,\n\t\t0,\n\t);\n\tp.y = `a\n\tb`.length + y;\n\treturn p;\n}\n',
    'function build(x, y) {\n\tconst p = {\n\t\tx: Math.max(\n\t\t\tx,\n\t\t\t0,\n\t\t),\n\t\ty: `a\n\tb`.length + y,\n\t};\n\treturn p;\n}\n',
    points,
  ],
  'a next line that would run on': [
    'function build(x, y) {\n  const p = {}\n  p.x = (0, x)\n  p.y = y\n  ;[x] = [y]\n  return p\n}\n',
    'function build(x, y) {\n  const p = { x: (0, x), y }\n  ;[x] = [y]\n  return p\n}\n',
    points,
  ],
  'comments move with their entries': [
    'const build = (x, y) => ({\n    // Down.\n    y, // Second.\n    x: x // First.\n    // No more.\n});\n',
    'const build = (x, y) => ({\n    x: x, // First.\n    // Down.\n    y // Second.\n    // No more.\n});\n',
    others,
  ],
  'blank lines stay between entries that move': [
    'const build = (x, y) => ({\n  y,\n\n\n  // Across.\n\n  x,\n\n});\n',
    'const build = (x, y) => ({\n  // Across.\n\n  x,\n\n\n  y,\n\n});\n',
    others,
  ],
  'blank lines stay between stores': [
    'function build(x, y) {\n  const p = {};\n  p.x = x;\n\n  p.y = y;\n\n  return p;\n}\n',
    'function build(x, y) {\n  const p = {\n    x,\n\n    y,\n  };\n\n  return p;\n}\n',
    points,
  ],
  'entries trade places': ["const build = (x, y) => ({'y': y,\n\n  x});\n", "const build = (x, y) => ({x,\n\n  'y': y});\n", others],
  'a literal with a line for each entry': [
    "function make(id) {\n    const o = {\n        id // The key.\n    };\n    if (id % 2) o['e-mail'] = 1;\n    return o;\n}\n",
    "function make(id) {\n    const o = {\n        id, // The key.\n        \"e-mail\": undefined\n    };\n    if (id % 2) o['e-mail'] = 1;\n    return o;\n}\n",
    users,
  ],
  'a constructor with no semicolons': [
    'class Job {\n  constructor(id) {\n    this.id = id // Unique.\n  }\n  fail() {\n    this.error = 1\n    return this\n  }\n}\n',
    'class Job {\n  constructor(id) {\n    this.id = id // Unique.\n    this.error = undefined\n  }\n  fail() {\n    this.error = 1\n    return this\n  }\n}\n',
    jobs,
  ],
  'a constructor with no semicolons, in a file that has some': [
    'Math.abs(1);\nfunction Job(id) {\n  this.id = id\n}\nJob.prototype.fail = function () { this.error = 1; return this }\n',
    'Math.abs(1);\nfunction Job(id) {\n  this.id = id\n  this.error = undefined\n}\nJob.prototype.fail = function () { this.error = 1; return this }\n',
    jobs,
  ],
  'a constructor on one line': [
    'class Job { constructor(id) { this.id = id } fail() { this.error = 1; return this } }\n',
    'class Job { constructor(id) { this.id = id; this.error = undefined; } fail() { this.error = 1; return this } }\n',
    jobs,
  ],
  'a constructor that may be called without new': [
    "const Job = function (id) {\n  'use strict';\n  if (!(this instanceof Job)) return new Job(id);\n  start(this, id);\n};\nconst start = (job, id) => { job.id = id; };\nJob.prototype.fail = function () { this.error = Job(1); return this; };\n",
    "const Job = function (id) {\n  'use strict';\n  if (!(this instanceof Job)) return new Job(id);\n  this.error = undefined;\n  start(this, id);\n};\nconst start = (job, id) => { job.id = id; };\nJob.prototype.fail = function () { this.error = Job(1); return this; };\n",
    jobs,
  ],
};

const forms = {
  'as written': (text) => text,
  'with a BOM and CRLF': (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'with a hashbang and wide characters': (text) => `#!/usr/bin/env node\n/* 松 🌲 */ ${text}`,
};

for (const [form, save] of Object.entries(forms)) {
  const { cwd, texts } = fixAll(mapCases(cases, ([code, , rest]) => save(code + rest)), ['--fix', '--unsafe-fixes']);
  forCases(cases, (name, [, expected, rest], file) => test(`${name}, ${form}`, () => assert.equal(texts[file], save(expected + rest))));
  test(`all run, ${form}`, () => {
    for (const { output } of Object.values(observe(cwd, mapCases(cases, () => null)))) assert.match(output[0], /^-?\d+$/);
  });
}

test('only the script of a component changes', () => {
  const [code, expected] = cases['a constructor with no semicolons'];
  const component = (script) => `<template><p>{{ a }}</p></template>\n<script>\n${script}${jobs}</script>\n`;
  assert.equal(fixAll({ 'a.vue': component(code) }, ['--fix', '--unsafe-fixes']).texts['a.vue'], component(expected));
});
