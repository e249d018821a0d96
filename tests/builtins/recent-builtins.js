// node >= 22
function* naturals() { for (let n = 0; ; n++) yield n; }
check(naturals().drop(1).filter((n) => n % 2).map((n, i) => n * 10 + i).take(3).toArray());
check([...[1, 2].values().flatMap((n) => [n, -n])]);
check([naturals().find((n) => n > 2), naturals().some((n) => n > 2), naturals().every((n) => n < 2)]);
check(new Set([1, 2, 3]).values().reduce((a, b) => a + b));
let left = 2;
check(Iterator.from({ next: () => ({ value: left, done: left-- === 0 }) }).toArray());

check([Object.groupBy([1, 2, 3], (n) => (n % 2 ? 'odd' : 'even')), [...Map.groupBy([1, 2, 3], (n) => n > 1)]]);
const small = new Set([3, 1]);
const large = new Set([1, 2, 3, 4]);
check([small.union(large), large.intersection(small), large.difference(small), small.symmetricDifference(large)].map((s) => [...s]));
check([small.isSubsetOf(large), small.isSupersetOf(large), small.isDisjointFrom(new Map([[2, 0]]))]);

const deferred = Promise.withResolvers();
shape(deferred);
shape({ promise: 0, resolve: 0, reject: 0 });
deferred.promise.then((value) => check(value));
deferred.resolve('done');
Array.fromAsync([Promise.resolve(1), 2], (n) => n * 2).then((values) => check(values));
