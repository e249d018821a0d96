// Runs each program in this folder on real Node and in the analyzer, and compares what they computed.
//
//   check(value)  The value must be the same, compared in depth.
//   shape(value)  Its elements kind and dictionary mode must be the same, and so must the set of earlier
//                 `shape` values that share its map.
//
// Each call must run exactly once. A program whose first line is `// node >= 22` is skipped on older versions.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { exec, jsonOn, root, scratch } from '../support/shapelint.mjs';

const folder = path.join(root, 'tests/builtins');
const major = Number(process.versions.node.split('.')[0]);
const target = `node${Math.min(26, major - (major % 2))}`;

// It uses as few builtins as it can, since the analyzer has to run it too.
const DESCRIBE = `
function $describe(value, depth) {
  if (typeof value === 'string') return '"' + value + '"';
  if (typeof value === 'function' || typeof value === 'symbol' || typeof value === 'bigint') return typeof value;
  if (typeof value !== 'object' || value === null) return value === 0 && 1 / value < 0 ? '-0' : '' + value;
  if (depth === 5) return '...';
  const keys = Object.keys(value);
  let text = Array.isArray(value) ? 'Array(' + value.length + '){' : '{';
  for (let i = 0; i < keys.length; i++) text += (i ? ', ' : '') + keys[i] + ': ' + $describe(value[keys[i]], depth + 1);
  return text + '}';
}`;

// Only maps can be seen from outside, so a result becomes the name of an object's one property.
const IN_ANALYZER = `
function check(read, value) { read({ ['=' + $describe(value, 0)]: 0 }); }
function shape(read, value) { read(value); }`;

const ON_NODE = `
function $report(id, result) { require('node:fs').writeSync(1, JSON.stringify({ id, ...result }) + '\\n'); }
function check(id, value) { $report(id, { text: $describe(value, 0) }); }
function $elements(array) {
  if (%HasDictionaryElements(array)) return 'DICTIONARY_ELEMENTS';
  const values = %HasSmiElements(array) ? 'SMI_' : %HasDoubleElements(array) ? 'DOUBLE_' : '';
  return (%HasHoleyElements(array) ? 'HOLEY_' : 'PACKED_') + values + 'ELEMENTS';
}
function shape(id, value) {
  const seen = (shape.seen ??= []);
  seen.push(value);
  const elements = Array.isArray(value) && Object.isExtensible(value) ? $elements(value) : undefined;
  const map = seen.findIndex((other) => %HaveSameMap(other, value));
  $report(id, { map, elements, dictionary: !%HasFastProperties(value) });
}`;

const CALL = /(?<![\w$.])(check|shape)\(/g;

/** Gives each call a first argument, made from its number. */
function numberCalls(source, firstArgument) {
  let id = 0;
  return source.replace(CALL, (call) => `${call}${firstArgument(id++)}, `);
}

function runOnNode(source) {
  const cwd = scratch({ 'program.cjs': `${numberCalls(source, String)}\n${DESCRIBE}${ON_NODE}` });
  const { status, stdout, stderr } = exec(process.execPath, ['--allow-natives-syntax', 'program.cjs'], { cwd });
  assert.equal(status, 0, stderr);
  const reports = stdout.split('\n').filter((line) => line.startsWith('{"id":'));
  return reports.map((line) => JSON.parse(line));
}

/** For each call, the maps that the analyzer saw there. */
function predict(source) {
  const text = `${numberCalls(source, (id) => `(($) => $.$call${id})`)}\n${DESCRIBE}${IN_ANALYZER}`;
  const { sites, maps } = jsonOn({ 'program.cjs': text }, ['sites', '--format', 'json', '--target', target, '.']);
  const mapsAt = (site) => site.maps.map((id) => maps.find((map) => map.id === id));
  return new Map(sites.map((site) => [site.property, mapsAt(site)]));
}

function describeShape({ elements, dictionary }, firstLine) {
  return [elements, dictionary ? 'dictionary' : 'fast', `map of line ${firstLine}`].filter(Boolean).join(', ');
}

function disagreements(source) {
  const lines = [...source.matchAll(CALL)].map((call) => source.slice(0, call.index).split('\n').length);
  const reports = runOnNode(source);
  const ran = reports.map((report) => report.id).sort((left, right) => left - right);
  assert.ok(lines.length > 0, 'the program checks nothing');
  assert.deepEqual(ran, [...lines.keys()], 'each check must run exactly once');

  const predictions = predict(source);
  const realLines = new Map();
  const predictedLines = new Map();
  const firstLine = (seen, map, line) => seen.get(map) ?? seen.set(map, line).get(map);
  return reports.flatMap((report) => {
    const line = lines[report.id];
    const maps = predictions.get(`$call${report.id}`) ?? [];
    const isShape = report.text === undefined;
    const real = isShape ? describeShape(report, firstLine(realLines, report.map, line)) : report.text;
    const predicted = maps.map((map) => {
      if (!isShape) return map.properties.join().slice(1);
      const elements = report.elements && map.elements;
      return describeShape({ ...map, elements }, firstLine(predictedLines, map.id, line));
    });
    if (predicted.length === 1 && predicted[0] === real) return [];
    return [`line ${line}: Node has ${real}; predicted ${predicted.join(' or ') || 'unknown'}`];
  });
}

for (const name of fs.readdirSync(folder).filter((file) => file.endsWith('.js'))) {
  const source = fs.readFileSync(path.join(folder, name), 'utf8');
  const needed = Number(/^\/\/ node >= (\d+)/.exec(source)?.[1] ?? 0);
  test(name, { skip: major < needed && `needs Node ${needed}` }, () => {
    const found = disagreements(source);
    assert.ok(found.length === 0, `${name}\n${found.join('\n')}`);
  });
}
