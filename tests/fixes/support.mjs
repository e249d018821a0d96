// What the tests of fixes share: programs that draw findings, fixing many at once, and running them on Node.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { exec, run, scratch } from '../support/shapelint.mjs';

/** Makes many objects with `make`, an expression in `i`, and reads `read` of each `o` in a hot loop. */
export const hotLoop = (make, read, type = '') => `
export const all${type && `: ${type}[]`} = [];
for (let i = 0; i < 200; i++) all.push(${make});
let total = 0;
for (let round = 0; round < 60; round++) for (const o of all) total += ${read};
console.log(total);
`;

/** Points from a literal meet those of `build`, which the caller defines. */
export const meetsLiteral = (type) => hotLoop('i % 2 ? build(i, 2) : { x: i, y: 3 }', 'o.x + o.y', type);

export const read = (cwd, name) => fs.readFileSync(path.join(cwd, name), 'utf8');

/** Runs the program with `args` on a new folder of `files`. The result also has `cwd`, and the `texts` afterwards. */
export function fixAll(files, args) {
  const cwd = scratch(files);
  const result = run([...args, '.'], { cwd });
  assert.ok(result.status < 2, result.stderr);
  return { ...result, cwd, texts: Object.fromEntries(Object.keys(files).map((name) => [name, read(cwd, name)])) };
}

/** The findings in a folder, by file. */
export function findingsIn(cwd, args = []) {
  const byFile = {};
  for (const finding of JSON.parse(run(['--format', 'json', ...args, '.'], { cwd }).stdout).findings) {
    (byFile[finding.file] ??= []).push(finding);
  }
  return byFile;
}

/**
 * Runs each module in turn in one Node, and gives `{name: {output, answer}}`. The answer is the value of its
 * probe, an expression in the module's export `all` that may use V8's natives.
 */
export function observe(cwd, probes) {
  const steps = Object.entries(probes).map(([name, probe]) => `{
    const output = [];
    console.log = (...values) => output.push(format(...values));
    const { all } = await import(${JSON.stringify(`./${name}`)});
    results[${JSON.stringify(name)}] = { output, answer: ${probe ?? null} };
  }`);
  const script = `import { format } from 'node:util';
    const results = {};
    const sameMap = (objects) => objects.every((object) => %HaveSameMap(object, objects[0]));
    ${steps.join('\n')}
    process.stdout.write(JSON.stringify(results));`;
  const { status, stdout, stderr } = exec(process.execPath, ['--allow-natives-syntax', '--input-type=module', '-e', script], { cwd });
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** `{name: make(item)}` for each item of `cases`, with `extension` after the name. */
export const mapCases = (cases, make, extension = '.mjs') =>
  Object.fromEntries(Object.entries(cases).map(([name, item]) => [name.replaceAll(/\W+/g, '-') + extension, make(item)]));

/** Calls `each(name, item, file)` for each case. */
export function forCases(cases, each, extension = '.mjs') {
  for (const [name, item] of Object.entries(cases)) each(name, item, name.replaceAll(/\W+/g, '-') + extension);
}
