// What the methods of Array compute.
const list = [1, 2, 3];
check([list.push(4, 5), list.pop(), list.shift(), list.unshift('a', 'b'), list]);
check([list.splice(1, 2, 'x'), list.splice(-1), list.splice(1, 0, 7, 8, 9), list.splice(), list]);
check([[].pop(), [].shift(), [, 1].shift(), [1, , 3].reverse()]);
check([[1, 2, 3, 4].fill(0, 1, -1), [1, 2, 3, 4, 5].copyWithin(0, 3), [1, 2, 3, 4, 5].copyWithin(1, 0, 3)]);
check([[1, 2, 3].slice(1), [1, 2, 3].slice(-2, -1), [1, , 3].slice(), [1].slice(5)]);
check([1].concat(2, [3, , 5], [[6]], 'x'));
check([[1, [2, [3, [4]]], , 5].flat(), [1, [2, [3, [4]]]].flat(Infinity), [1, 2].flatMap((n, i) => [n, [i]])]);
check([[1, , 3].toReversed(), [3, 1, 2].toSorted(), [1, 2, 3].toSpliced(1, 1, 'a', 'b'), [1, 2, 3].with(-1, 0)]);
check([[1, null, undefined, [2, 3]].join('-'), [].join(), `${[1, [2, 3]]}`]);
check([[1, 2, 3].at(-1), [1].at(1), [1, 2, 1].indexOf(1, 1), [1, 2, 1].lastIndexOf(1), [1, 2, 1].lastIndexOf(1, -2)]);
check([[NaN].includes(NaN), [NaN].indexOf(NaN), [, 1].includes(undefined), [, 1].indexOf(undefined), [-0].includes(0)]);
check(['a', 'bc'].indexOf('b' + 'c'.repeat(1)));

check([1, , 3].map((n, i, all) => n * 10 + i + all.length));
check([1, 2, 3, 4].filter(function (n) { return n % this.by === 0; }, { by: 2 }));
check([[1, 2].some((n) => n > 1), [1, 2].every((n) => n > 1), [].some(() => true), [].every(() => false)]);
check([[1, 2, 3].find((n) => n > 1), [1, 2, 3].findLast((n) => n < 3), [1].findIndex(() => 0), [1, 1].findLastIndex(() => 1)]);
check([['a', 'b', 'c'].reduce((text, s, i) => text + s + i), ['a', 'b'].reduceRight((text, s) => text + s, '>')]);

check([[10, 9, 1, undefined, , 2].sort(), [10, 9, 1].sort((a, b) => a - b), ['b', 'B', 'a'].sort()]);
const rows = [3, 1, 2, 1, 3, 2, 1].map((rank, id) => ({ rank, id }));
check(rows.sort((a, b) => a.rank - b.rank).map((row) => row.id));

check([Array(3), Array(1, 2), Array('3'), new Array(), Array.of(3), Array.isArray([]), Array.isArray({ length: 0 })]);
check([Array.from('ab'), Array.from({ length: 2, 0: 'x' }), Array.from(new Set([1, 1, 2]), (n, i) => n + i)]);
check([[...['a', 'b'].keys()], [...['a', , 'c'].entries()], [1].values().next(), [][Symbol.iterator] === [].values]);

const like = { length: 2, 0: 'a', 1: 'b' };
Array.prototype.push.call(like, 'c');
check([Array.prototype.shift.call(like), like, Array.prototype.map.call('xy', (s) => s + s)]);
check((function () { return [[].slice.call(arguments, 1), Array.from(arguments)]; })(1, 2, 3));

const shrinking = [1, 2, 3, 4];
const seen = [];
shrinking.forEach((n) => { seen.push(n); shrinking.pop(); });
check(seen);
const growing = [1, 2];
check([growing.map((n) => growing.push(n)), growing]);
const emptied = [3, 2, 1];
check(emptied.sort((a, b) => { emptied.length = 0; return a - b; }));
const cyclic = [1];
cyclic.push(cyclic, 2);
check(cyclic.join());

class Stack extends Array {
  top() { return this[this.length - 1]; }
}
const stack = Stack.from([1, 2, 3]);
check([stack.top(), stack.map((n) => n * 2).top(), stack.filter(() => true) instanceof Stack, new Stack(4, 5).top()]);

const failure = (run) => { try { run(); } catch (error) { return error.name; } };
check([failure(() => new Array(-1)), failure(() => [].reduce(() => 0)), failure(() => Object.freeze([]).push(1))]);
check(new Array(200000).fill(0).length);

const spreadable = { length: 2, 0: 'a', 1: 'b', [Symbol.isConcatSpreadable]: true };
check([1].concat(spreadable, Object.assign([2], { [Symbol.isConcatSpreadable]: false })));
