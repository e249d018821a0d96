// Destructuring, spread, defaults and generators.
const { a, b: { c = 3, ...inner } = {}, ['d' + 1]: d, ...rest } = { a: 1, b: { x: 1 }, d1: 4, e: 5, f: 6 };
check([a, c, inner, d, rest]);
const [first, , third = 'default', [nested] = [0], ...others] = [1, 2, undefined, [4], 5, 6];
check([first, third, nested, others]);
let left = 1;
let right = 2;
const target = {};
[left, right] = [right, left];
({ p: target.p, q: target['q'] = left } = { p: null });
check([left, right, target]);
function defaults(x, y = x + 1, { z = y * 2 } = {}, ...more) { return [x, y, z, more]; }
check([defaults(1), defaults(1, 5, { z: 0 }, 8, 9), defaults(...'ab', ...[{}], 7)]);
check([{ ...{ a: 1, b: 2 }, b: 3, ...null, ...[7], ...{ get c() { return 4; } } }, [0, ...new Set([1, 2]), ...[, 3]]]);
const entries = [];
for (const [name, { length }] of Object.entries({ one: 'x', two: 'yy' })) entries.push(name + length);
check(entries);

const log = [];
function* talk() {
  try {
    const heard = yield 'first';
    log.push(heard);
    yield* inside();
  } catch (reason) {
    yield `caught ${reason}`;
  } finally {
    log.push('closed');
  }
  return 'end';
}
function* inside() { yield* [1, 2]; return 'inside'; }
const talker = talk();
check([talker.next('lost'), talker.next('heard'), [...talker], talker.next(), log.splice(0)]);
const thrown = talk();
thrown.next();
check([thrown.throw('ball'), thrown.next(), thrown.next(), log.splice(0)]);
const stopped = inside();
check([stopped.next(), stopped.return('early'), stopped.next()]);

const range = (limit) => ({
  [Symbol.iterator]() {
    let n = 0;
    return { next: () => ({ value: n, done: n++ >= limit }) };
  },
});
const [head] = range(5);
check([head, [...range(3)], Math.max(...range(4))]);
function* walk(tree) { if (tree) { yield* walk(tree.left); yield tree.value; yield* walk(tree.right); } }
check([...walk({ value: 2, left: { value: 1 }, right: { value: 4, left: { value: 3 } } })]);
