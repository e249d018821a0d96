// Map, Set and their weak kinds.
const key = {};
const map = new Map([['a', 1], [key, 2], [NaN, 3]]);
map.set(-0, 'zero').set('a', 4);
check([map.size, map.get('a'), map.get(key), map.get({}), map.get(NaN), map.get(0), map.has('b'), [...map.keys()]]);
check([map.delete(key), map.delete(key), [...map], [...map.values()]]);
const visited = [];
map.forEach((value, name, all) => {
  visited.push([name, value, all === map]);
  if (name === 'a') map.set('late', 5).delete(NaN);
});
check(visited);
const finished = map.keys();
map.clear();
check([finished.next(), map.set(1, 1).size, finished.next()]);

const set = new Set('hello');
check([set.size, [...set], set.has('l'), set.add('l') === set, [...set.entries()][0], [...new Set(set)]]);
const queue = new Set([1]);
for (const n of queue) if (n < 4) queue.add(n + 1);
check([...queue]);

const weak = new WeakMap([[key, 'held']]);
check([weak.get(key), weak.has({}), new WeakSet([key]).has(key), new WeakRef(key).deref() === key, weak instanceof Map]);

class Counter extends Map {
  get(name) { return super.get(name) ?? 0; }
  add(name) { return this.set(name, this.get(name) + 1); }
}
check([...new Counter().add('a').add('a').add('b')]);
shape(new Map());
shape(map);
shape(set);
shape(weak);
shape(new Counter());
