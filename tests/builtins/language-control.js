// Closures, loops, labels, switch, exceptions and operators.
const perRound = [];
for (let i = 0; i < 3; i++) perRound.push(() => i);
for (var shared = 0; shared < 2; shared++) perRound.push(() => shared);
for (const name in { a: 1, b: 2 }) perRound.push(() => name);
check(perRound.map((read) => read()));

function counter() { let n = 0; return { up: () => ++n, read: () => n }; }
const [one, two] = [counter(), counter()];
one.up();
check([one.up(), one.read(), two.read(), hoisted()]);
function hoisted() { return 'hoisted'; }
check((function factorial(n) { return n ? n * factorial(n - 1) : 1; })(10));

const pairs = [];
outer: for (let i = 0; i < 4; i++) {
  for (let j = 0; j < 4; j++) {
    if (j > i) continue outer;
    if (i === 2) break outer;
    pairs.push(i * 10 + j);
  }
}
block: { pairs.push('in'); break block; }
let rounds = 0;
do rounds++; while (rounds < 3);
check([pairs, rounds]);

function classify(value) {
  let text = '';
  switch (value) {
    case 1: text += 'one';
    case 2: text += 'two'; break;
    default: text += 'other';
    case '3': text += 'three';
  }
  return text;
}
check([1, 2, 3, '3'].map(classify));

const log = [];
function overridden() { try { return 'try'; } finally { return 'finally'; } }
function nested() {
  try {
    try { throw 'inner'; } finally { log.push('cleanup'); }
  } catch (reason) {
    return reason;
  } finally {
    log.push('last');
  }
}
for (const n of [1, 2, 3]) {
  try {
    if (n === 1) continue;
    break;
  } finally {
    log.push(n);
  }
}
check([overridden(), nested(), log]);
const caught = (run) => { try { run(); } catch (error) { return error instanceof TypeError ? 'TypeError' : error; } };
check([caught(() => [1].forEach(() => { throw 'through a builtin'; })), caught(() => null.x), caught(() => ({}).f())]);

check([7 % -4, -7 % 4, 2 ** 10, 1 / 4, 0 * -1, 2147483647 + 1, 1 << 31, -1 >>> 28, -9 >> 1, ~5, 6 & 3, 6 | 3, 6 ^ 3]);
check([1 + '2', '3' * '4', [] + {}, +true, +'', -'x', null + 1, undefined + 1, { valueOf: () => 2 } * 3]);
check([null == undefined, null == 0, '1' == 1, 'a' < 'b', '10' < '9', '10' < 9, NaN >= NaN, [1] == 1, 0 === -0]);
const options = { zero: 0, none: null, call() { return this.zero; } };
options.zero ||= 1;
options.none ??= 2;
options.missing &&= 3;
check([options, options.absent?.a.b, options.call?.(), options.absent?.(), 0 ?? 1, (1, 2), void 0, 'zero' in options]);
let n = 1;
const cells = [10, 20, 30];
cells[n++] += n;
check([cells, n + (n = 5), n--, --n, delete cells[0], cells]);
const tagged = (strings, ...values) => [[...strings], strings.raw[1], values];
check([`a${1}b${[2, 3]}`, tagged`x${1}\t${2}`]);
check((function (a) { return [arguments.length, arguments[1], (() => arguments[0])(), a]; })(1, 2));
