check([Number(), Number(' 12 '), Number('0x1f'), Number('1e3'), Number('a'), Number(null), Number([5])]);
check([parseInt(' -12px'), parseInt('0x1F'), parseInt('z', 36), parseInt('12', 2), parseInt(''), parseInt('1', 1)]);
check([parseInt('-0'), parseInt('123456789012345678901234'), parseInt(1.9), Number.parseInt === parseInt]);
check([parseFloat('1.5e2x'), parseFloat('.5.5'), parseFloat('-Infinity!'), parseFloat('0x10'), parseFloat('e')]);
check([isNaN('a'), Number.isNaN('a'), isFinite('1'), Number.isFinite('1'), Number.isFinite(Infinity)]);
check([Number.isInteger(2 ** 60), Number.isSafeInteger(2 ** 53), Number.isInteger(0.5), Number.isInteger(Infinity)]);
check([Number.EPSILON, Number.MAX_SAFE_INTEGER, Number.MAX_VALUE, Number.MIN_VALUE > 0, Number.NEGATIVE_INFINITY]);

check([(255).toString(16), (-5).toString(2), (0).toString(36), (1.5).toString(), NaN.toString(2)]);
check([0.5, 2.5, -1.5, 0, -0, 0.04, 99.99, 1e21].map((number) => number.toFixed()));
check([1.005, 1.125, 0.001, 0.006, -0.001, 9.999, 0, 123456.789].map((number) => number.toFixed(2)));
check([0, 1.25, 99.9, 123456, 0.00001234, 1e-7].map((number) => number.toPrecision(2)));
check([0, 1.25, 99.9, -123456].map((number) => [number.toExponential(), number.toExponential(1)]));

check([typeof new Number(1), new Number(1) + 1, new Boolean(false).valueOf(), Boolean(''), true.toString()]);
check([typeof BigInt(1), typeof NaN, typeof globalThis.Infinity]);

check([-2.5, -0.2, 0.49999999999999994, 2.5, NaN].map(Math.round));
check([Math.floor(-0.5), Math.ceil(-0.5), Math.trunc(1.9), Math.sign(-3), Math.abs(-2), Math.sqrt(16)]);
check([Math.max(), Math.min(), Math.max(1, '3', 2), Math.min(0, -0), Math.max(-0, 0), Math.max(1, NaN)]);
check([Math.pow(2, 10), Math.pow(1, Infinity), Math.hypot(3, 4), Math.imul(2 ** 31, 3), Math.clz32(1), Math.fround(0.1)]);
check([Math.PI, Math.E, Math.LN2, Math.LN10, Math.LOG2E, Math.LOG10E, Math.SQRT2, Math.SQRT1_2]);
check([Math.random() < 1, Math.random() !== Math.random(), String(Math)]);

const symbol = Symbol('name');
check([symbol.description, symbol.toString(), Symbol().description, symbol === Symbol('name')]);
check([Symbol.for('a') === Symbol.for('a'), Symbol.keyFor(Symbol.for('a')), Symbol.keyFor(symbol)]);
check([Symbol.iterator.description, String(Symbol.species), Object(symbol).valueOf() === symbol]);

shape([Math.floor(1.5)]);
shape([Math.random()]);
shape([Date.now()]);
