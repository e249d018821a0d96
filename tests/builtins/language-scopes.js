// Hoisting, the order of evaluation, and the registers that lowering shares between a variable and its value.
/* eslint-disable */
function operands(a) { return [a + (a = 10), a, a++ + a, (a = 1) + (a = 2), (a += (a = 5))]; }
check(operands(1));
function receiver(o, other) { o.x = (o = other); return o; }
const [left, right] = [{}, { y: 1 }];
receiver(left, right);
check([left, right]);
function keys(list, i) { list[i] = i = 2; list[i++] = i; return list; }
check(keys([0, 0, 0], 0));
function nests() { var x = 1; x = { previous: x }; x = [x, x]; x = `${x.length}${x.length}`; var y = { y }; return [x, y]; }
check(nests());
function chain() { for (var i = 0; i < 2; i++) var node = { next: node }; return node; }
check(chain());
function fails() { throw 0; }
function keeps(x) { try { x = 0 || fails(); } catch {} try { x = [fails()]; } catch {} x = x++; return x; }
check(keeps(3));
function swaps(a, b) { [a, b] = [b, a]; ({ a, b } = { a: { b }, b: a }); ({ a, b = 4 } = a); return [a, b]; }
check(swaps(1, 2));
function stays() { var last; for (last of [1, 2]); for (var key in { p: 1 }); return [last, key]; }
check(stays());
function fresh() { const seen = []; for (let i = 0; i < 2; i++) { let x; seen.push(x); x = i; } return seen; }
check(fresh());

function blocks() { const before = typeof inner; { function inner() { return 1; } } return [before, inner()]; }
check(blocks());
const inner = 0, Own = 0;
function strictBlocks() { 'use strict'; { function inner() {} } return typeof inner; }
check(strictBlocks());
function clashes(inner) { { function inner() {} } return inner; }
check(clashes(1));
const outside = 'outside';
function defaults(a = outside, b = () => a, { c } = { c: a }) { let outside = 1; var a; return [a, b(), c, outside]; }
check([defaults(), defaults.length, ((a, b, c = 1, d) => 0).length]);
function shadows(exports) { return (function () { var exports; return exports; })(); }
check(shadows(1));
check((function self() { self = 1; return typeof self; })());
check((function self() { var self; return typeof self; })());
check((function () { return (() => [arguments.length, this.x, new.target])(); }).call({ x: 1 }, 1, 2));
function caught() { try { throw 1; } catch (e) { var e = 2; } return e; }
check(caught());
let Renamed = class Own { static self() { return typeof Own; } };
class Declared { static self() { return typeof Declared; } }
const kept = Declared;
Declared = 0;
check([Renamed.self(), kept.self(), typeof Own]);

function routes(way) {
  const trail = [];
  out: for (let i = 0; i < 2; i++) {
    try {
      try {
        if (way === 0) continue;
        if (way === 1) break out;
        if (way === 2) return trail;
        if (way === 3) throw 'thrown';
      } finally { trail.push('inner'); }
      trail.push('after');
    } catch (error) { trail.push(error); } finally { trail.push('outer'); }
  }
  trail.push('end');
  return trail;
}
check([0, 1, 2, 3, 4].map((way) => routes(way).join()));
check((() => { let x = 1; try { return x; } finally { x = 2; } })());

const nothing = null;
const counter = { n: 1, get() { return this.n; } };
check([nothing?.a.b(fails()), (counter?.get)(), counter.missing?.(), delete nothing?.a, counter?.['get']()]);
check([0b11, 0o17, 017, 019, 0xff, 1_000, .5e1, -0, '\x41\u{42}\103\u0044\
E', '\ud83d\ude00' === '😀', Object.keys({ 1e21: 0, 0x10: 0, 1.50: 0, 1e-7: 0, 123456789012345680000: 0 })]);
const arrow = () => {}
(counter.n = 2)
check([typeof arrow, counter.n]);

shape({ a: 1, b: 2, c: 3 });
shape({ a: 1, b: 2, a: 3 });
shape({ a: 1, b: 2 });
shape({ a: 1, 0: 0, b: 2 });
shape({ 0: 0, ['a']: 1, b: 2 });
shape({ ['a']: 1, b: 2 });
shape({ a: 1, ['b']: 2, a: 3 });
