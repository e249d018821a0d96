// How a generated array is born, and what then happens to it. `@` stands for the variable that holds it.
import { lock } from './objects.mjs';
import { double, key, smi, value } from './words.mjs';

/** Mostly numbers, or nearly every array would end up in the widest kind. */
function items(random, least, most) {
  const item = random.weighted([[4, smi], [2, (r) => r.pick([smi, double])(r)], [2, value]]);
  return random.several(least, most, () => item(random)).join(', ');
}

const packed = (random) => `[${items(random, 0, 4)}]`;
const holey = (random) => `[${items(random, 1, 2)}, , ${items(random, 1, 2)}]`;
const array = (random) => (random.chance(0.8) ? packed : holey)(random);

const origins = [
  [8, array],
  [2, (random) => `${random.pick(['new ', ''])}Array(${random.pick(['', 0, 1, 3, 20])})`],
  [1, (random) => `new Array(${items(random, 2, 4)})`],
  [1, (random) => `Array.of(${items(random, 0, 3)})`],
  [1, (random) => `Array.from({ length: ${random.between(0, 3)} }, () => ${value(random)})`],
  [1, (random) => `JSON.parse('[${random.several(0, 3, () => random.pick(['1', '2', '0.5', 'null'])).join(',')}]')`],
  [0.5, (random) => `((...rest) => rest)(${items(random, 0, 3)})`],
  [0.5, (random) => `Object.${random.pick(['keys', 'values', 'entries'])}({ a: 1, b: ${value(random)} })`],
];

const store = (random) =>
  random.weighted([
    [4, `@[${random.between(0, 5)}] = ${value(random)};`],
    [2, `@[@.length] = ${value(random)};`],
    [1, `@[${random.pick([30, 1000, 1030, 1100, 3000])}] = ${value(random)};`],
    [1, `for (let i = 0; i < ${random.between(1, 20)}; i++) @[i] = ${random.pick(['i', value(random)])};`],
    [0.5, `for (let i = ${random.between(0, 5)}; i >= 0; i--) @[i] = i;`],
  ]);

const inPlace = (random) =>
  random.weighted([
    [5, `@.push(${items(random, 1, 2)});`],
    [1, `@.unshift(${items(random, 1, 2)});`],
    [1, '@.pop();'],
    [1, '@.shift();'],
    [0.5, '@.reverse();'],
    [1, `@.splice(${random.between(0, 2)}, ${random.between(0, 2)}, ${items(random, 0, 2)});`],
    [2, `@.fill(${value(random)});`],
    [1, `@.fill(${value(random)}, 1);`],
    [2, `@.length = ${random.pick([0, 1, 2, 6, 40])};`],
    [1, `delete @[${random.between(0, 3)}];`],
  ]);

// A whole number that is read from an array of doubles is boxed or not by tier, so this makes it a Smi.
const SAME_VALUE = '(x) => (Object.is(x, x | 0) ? x | 0 : x)';

const copy = (random) =>
  random.weighted([
    [2, `@ = @.slice(${random.pick(['', '1', '0, 2'])});`],
    [2, `@ = @.concat(${random.pick([array(random), array(random), value(random), ''])});`],
    [1, `@ = ${array(random)}.concat(@);`],
    [2, '@ = [...@];'],
    [1, `@ = [${value(random)}, ...@];`],
    [1, `@ = [...@, ${value(random)}];`],
    [1, '@ = Array.from(@);'],
    [0.5, '@ = [...@.values()];'],
    [1, `@ = @.map(${random.pick([SAME_VALUE, `() => ${value(random)}`])});`],
    [1, `@ = @.filter(${random.pick(['() => true', '(x, i) => i > 0'])});`],
  ]);

const operations = [
  [5, store],
  [8, inPlace],
  [5, copy],
  [0.7, (random) => `@.${key(random)} = ${value(random)};`],
  [0.7, lock],
];

// Code that makes or widens an array twice learns from the first time, so each statement gets one array.
export const arrays = { origins, operations, once: true };
