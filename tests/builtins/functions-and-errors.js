// Function.prototype and the Error classes.
function collect(a, b, c) { return [this.tag, a, b, c]; }
const self = { tag: 't' };
check([collect.call(self, 1), collect.apply(self, [1, 2]), collect.apply(self), collect.apply(self, { length: 1, 0: 'x' })]);
const bound = collect.bind(self, 1);
check([bound(2), bound.bind(null, 5)(6), bound.length, collect.length, collect.name]);
const uncurried = Function.prototype.call.bind(Array.prototype.slice);
check(uncurried([1, 2, 3], 1));
function Point(x, y) { this.x = x; this.y = y; }
const OnAxis = Point.bind(null, 0);
check([new OnAxis(3), new OnAxis(3) instanceof Point, collect instanceof Function]);
shape(new Point(1, 2));
shape(new OnAxis(1));

const error = new RangeError('far', { cause: 7 });
check([error.name, error.message, error.cause, typeof error.stack, `${error}`, error, error instanceof Error]);
check([String(new Error()), Error('bare').message, Object.getOwnPropertyNames(error), Object.getPrototypeOf(TypeError) === Error]);
check(new AggregateError([1, 2], 'both').errors);
class Refusal extends Error {
  constructor(code) {
    super(`code ${code}`);
    this.name = 'Refusal';
    this.code = code;
  }
}
check([new Refusal(4), `${new Refusal(4)}`, new Refusal(4) instanceof Refusal]);
const plain = {};
Error.captureStackTrace(plain);
check([typeof plain.stack, plain]);
shape(new Error('a'));
shape(new Error('b'));
shape(new Error());
shape(new TypeError('a'));
shape(new Refusal(1));
shape(new Refusal(2));
