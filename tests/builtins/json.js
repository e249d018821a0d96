check(JSON.parse(' {"a": [1, 2.5, -0, true, null], "b": {"c": "\\u00e9\\n"}, "1": 0, "a": 3} '));
check([JSON.parse('1e3'), JSON.parse('"a"'), JSON.parse(null), Object.keys(JSON.parse('{"__proto__": 1}'))]);
check(JSON.parse('{"a": 1, "b": [2, 3], "c": 4}', (key, value) => (key === 'c' ? undefined : value === 2 ? key : value)));

function thrown(action) {
  try {
    return action();
  } catch (error) {
    return error.name;
  }
}
check(['', '{', '[1,]', '{} x', "'a'", '{a: 1}'].map((text) => thrown(() => JSON.parse(text))));

check(JSON.stringify({ a: [1, undefined, () => 0, NaN], b: undefined, c: Symbol(), 2: new Number(1), d: null }));
check([JSON.stringify('"\\\n\u0001\ud800😀'), JSON.stringify(undefined), JSON.stringify(-0), JSON.stringify(new Map())]);
check([2, '--', 20, 0].map((space) => JSON.stringify({ a: [1, {}], b: [] }, null, space)));
check(JSON.stringify({ a: 1, b: { a: 2, c: 3 }, c: 4 }, ['b', 'a', 'a']));
check(JSON.stringify({ a: 1, b: [2] }, (key, value) => (typeof value === 'number' ? key + value : value)));
check(JSON.stringify({ a: { toJSON: (key) => `${key}!` } }));
const cycle = { list: [] };
cycle.list.push(cycle);
check(thrown(() => JSON.stringify(cycle)));

shape(JSON.parse('{"x": 1, "y": 2}'));
shape({ x: 1, y: 2 });
shape(JSON.parse('{"y": 1, "x": 2}'));
shape(JSON.parse('{}'));
shape({});
shape(JSON.parse('[]'));
shape(JSON.parse('[1, 2]'));
shape(JSON.parse('[1, 2.5]'));
shape(JSON.parse('[1, "a"]'));
shape(JSON.parse(JSON.stringify(Object.fromEntries(Array.from({ length: 130 }, (_, i) => [`k${i}`, i])))));
