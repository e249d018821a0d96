// Generated programs run on real V8, and shapelint must predict the maps at every read.
//
//   DIFFERENTIAL_NODE=/path/to/node DIFFERENTIAL_SEED=7 DIFFERENTIAL_COUNT=5000 node --test THIS_FILE
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { difference, judge, shrink } from './compare.mjs';
import { generate } from './generate.mjs';
import { observe, predict, targetOf } from './judges.mjs';

const TARGETS = ['node20', 'node22', 'node24', 'node26'];

const node = process.env.DIFFERENTIAL_NODE ?? process.execPath;
const seed = Number(process.env.DIFFERENTIAL_SEED ?? 1);
const count = Number(process.env.DIFFERENTIAL_COUNT ?? 1000);
const engine = { node, target: targetOf(node) };
const skip = !TARGETS.includes(engine.target) && `${engine.target} is not modelled`;

test(`${count} programs of seed ${seed} get the predicted maps on ${engine.target}`, { skip }, () => {
  assert.ok(Number.isInteger(seed) && count > 0, 'the seed and the count must be whole numbers');
  const programs = Array.from({ length: count }, (_, number) => generate(seed, number));
  const { disagreements, broken } = judge(engine, programs);
  if (broken.length) assert.fail(`program ${broken[0].index} throws ${broken[0].error}\n${broken[0].lines.join('\n')}`);
  if (!disagreements.length) return;
  const { lines, text } = shrink(engine, disagreements[0]);
  const headline = `${disagreements.length} of ${count} disagree. Program ${disagreements[0].index}, shrunk:`;
  assert.fail(`${headline}\n\n${lines.join('\n')}\n\n${text}`);
});

test('the comparison notices a wrong partition, mode or elements kind', { skip }, () => {
  const program = (first, second) => `const x = ${first}, y = ${second}; x.$x; y.$y;`;
  const same = program('{ a: 1 }', '{ a: 2 }');
  const pairs = [
    [same, program('{ a: 1 }', 'Object.assign({}, { a: 2 })')],
    [program('{}', '[]'), program('Object.create(null)', '[]')],
    [program('{}', 'Object.freeze([1])'), program('{}', 'Object.seal([1])')],
  ];
  const observed = observe(node, pairs.map(([real]) => real));
  const predicted = predict(engine.target, [...pairs.map(([, claimed]) => claimed), same]);
  pairs.forEach((pair, index) => assert.ok(difference(observed[index], predicted[index]), pair.join(' against ')));
  assert.equal(difference(observed[0], predicted.at(-1)), null);
});
