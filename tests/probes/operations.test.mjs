// The mechanism that `sites` predicts for each kind of operation, against the feedback of the V8 that runs this test.
import assert from 'node:assert/strict';
import test from 'node:test';
import { exec, runOn } from '../support/shapelint.mjs';

const LOAD = '(a, k) => a[k]';
const STORE = '(a, k) => { a[k] = 1; }';
const IN = '(a, k) => k in a';
const FOR_IN = '(a) => { for (const k in a); }';
const CLONE = '(a) => ({ ...a })';
const SHAPES = '[{ x: 1 }, { x: 1, a: 1 }, { x: 1, b: 1 }, { x: 1, c: 1 }, { x: 1, d: 1 }]';
const TYPED = '[Int8Array, Uint8Array, Int16Array, Int32Array, Float32Array]';

const FAST = /(Keyed|CloneObject) (MONO|POLY)MORPHIC/;
const GENERIC = /(Keyed\w*|LoadProperty|CloneObject) MEGAMORPHIC/;
const ENUM_CACHE = /ForIn .*EnumKeys|ForIn .*EnumCacheKeys/;
const NO_ENUM_CACHE = /ForIn .*Any/;

// name: [the function, a call of it for each `i`, the mechanism, what V8 prints of its feedback]
const PROBES = {
  'one name': [LOAD, "probe({ x: i }, 'x')", 'cached', FAST],
  'one symbol': [LOAD, 'probe({ [Symbol.species]: i }, Symbol.species)', 'cached', FAST],
  'two names': [LOAD, "probe({ x: i, y: i }, i % 2 ? 'x' : 'y')", 'several-names', GENERIC],
  'two symbols': [LOAD, 'probe({}, i % 2 ? Symbol.species : Symbol.match)', 'several-names', GENERIC],
  'two names, stored': [STORE, "probe({ x: 0, y: 0 }, i % 2 ? 'x' : 'y')", 'several-names', GENERIC],
  'one name on five maps': [LOAD, `probe(${SHAPES}[i % 5], 'x')`, 'many-maps', GENERIC],
  'one name on four maps': [LOAD, `probe(${SHAPES}[i % 4], 'x')`, 'cached', FAST],
  'joined names': ["(a, k) => a['on' + k]", "probe({ onA: 1, onB: 2 }, 'AB'[i % 2])", 'built-key', GENERIC],
  'an object for a key': [LOAD, "probe({ x: 1 }, { toString: () => 'x' })", 'object-key', GENERIC],
  'a fraction for a key': [LOAD, 'probe({}, i + 0.5)', 'number-key', GENERIC],
  'indices': [LOAD, 'probe([1, 2], i % 2)', 'cached', FAST],
  'four kinds of array': [LOAD, `probe(new ${TYPED}[i % 4](2), 0)`, 'cached', FAST],
  'five kinds of array': [LOAD, `probe(new ${TYPED}[i % 5](2), 0)`, 'many-arrays', GENERIC],
  'one negative index': [LOAD, 'probe([1, 2], i === 20 ? -1 : 0)', 'negative-index', GENERIC],
  'a negative index of a string': [LOAD, "probe('ab', i === 20 ? -1 : 0)", 'negative-index', GENERIC],
  'a negative index, stored': [STORE, 'probe([1, 2], i === 20 ? -1 : 0)', 'negative-index', GENERIC],
  'past the end': [LOAD, 'probe([0.5, 1.5], i % 3)', 'past-end', /allow out of bounds = 1/],
  'a frozen array': [LOAD, 'probe(Object.freeze([1, 2]), 0)', 'frozen-elements', /elements kind = PACKED_FROZEN/],
  'a sealed array': [LOAD, 'probe(Object.seal([1, 2]), 0)', 'frozen-elements', /elements kind = PACKED_SEALED/],
  'mixed primitives': ['(a) => a.tag', "probe([1, 'a', true, { tag: 1 }, { tag: 1, b: 1 }][i % 5])", 'mixed-primitives', GENERIC],
  '`in`, one name': [IN, "probe({ x: i }, 'x')", 'cached', FAST],
  '`in`, two names': [IN, "probe({ x: i }, i % 2 ? 'x' : 'y')", 'several-names', GENERIC],
  '`for...in`, a literal': [FOR_IN, 'probe({ x: i })', 'cached', ENUM_CACHE],
  '`for...in`, a class': [FOR_IN, 'probe(new (globalThis.A ??= class { x = 1; m() {} })())', 'cached', ENUM_CACHE],
  '`for...in`, inherited keys': [FOR_IN, 'probe(Object.create({ x: i }))', 'inherited-keys', NO_ENUM_CACHE],
  '`for...in`, an array': [FOR_IN, 'probe([i])', 'indexed-keys', NO_ENUM_CACHE],
  '`for...in`, a dictionary': [FOR_IN, 'probe({ __proto__: null, x: i })', 'dictionary-keys', NO_ENUM_CACHE],
  'a spread of one map': [CLONE, 'probe({ x: i })', 'cached', FAST],
  'a spread of five maps': [CLONE, `probe(${SHAPES}[i % 5])`, 'copy-by-key', GENERIC],
  'a spread of a dictionary': [CLONE, 'probe({ __proto__: null, x: i })', 'copy-by-key', GENERIC],
};

const probes = Object.entries(PROBES);
const programs = probes.map(([, [code, call]]) => `const probe = ${code};\nfor (let i = 0; i < 40; i++) ${call};\n`);

const script = programs.map((program) => `{ ${program} %DebugPrint(probe); }`).join('\n');
const flags = ['--allow-natives-syntax', '--no-lazy-feedback-allocation', '--max-lazy', '--no-opt'];
const printed = exec(process.execPath, [...flags, '--eval', script]).stdout.split('DebugPrint: ').slice(1);

const files = Object.fromEntries(programs.map((program, index) => [`${index}.mjs`, program]));
const { operations } = JSON.parse(runOn(files, ['sites', '--format', 'json', '.']).stdout);

probes.forEach(([name, [, , mechanism, feedback]], index) => {
  test(name, () => {
    const predicted = operations.filter(({ file, line }) => file === `${index}.mjs` && line === 1);
    assert.deepEqual(predicted.map((operation) => operation.mechanism), [mechanism]);
    assert.match(printed[index].slice(printed[index].indexOf('- slot #')), feedback);
  });
});
