// Promises and async functions.
const order = [];
Promise.resolve().then(() => order.push('first')).then(() => order.push('third'));
Promise.resolve().then(() => order.push('second'));
order.push('now');
Promise.resolve().then().then().then(() => check(order));

new Promise((resolve, reject) => { resolve(1); resolve(2); reject(3); }).then((value) => check(value));
new Promise(() => { throw 'thrown'; }).then(() => 'no').catch((reason) => check(reason));
Promise.resolve({ then(resolve) { resolve('thenable'); } }).then((value) => check(value));
Promise.resolve(1).then((n) => Promise.resolve(n + 1)).finally(() => 9).then((value) => check(value));
Promise.reject('kept').finally(() => 9).catch((reason) => check(reason));

let release;
const later = new Promise((resolve) => { release = resolve; });
Promise.all([later, 2, Promise.resolve(3)]).then((values) => { check(values); shape(values); });
Promise.race([later, Promise.resolve('fast')]).then((value) => check(value));
release(1);
Promise.all([1, Promise.reject('bad')]).catch((reason) => check(reason));
Promise.allSettled([1, Promise.reject('bad')]).then((outcomes) => check(outcomes));
Promise.any([Promise.reject(1), 2]).then((value) => check(value));
Promise.any([Promise.reject(1)]).catch((error) => check([error.name, error.errors]));
Promise.all([]).then((values) => check(values));

async function double(n) { return (await n) * 2; }
async function fail() { throw new Error('async'); }
async function* count(limit) { for (let i = 0; i < limit; i++) yield double(i); }
(async () => {
  check(await Promise.all([1, 2].map(double)));
  check(await double(1).then(double));
  try {
    await fail();
  } catch (error) {
    check(error.message);
  }
  const counted = [];
  for await (const n of count(3)) counted.push(n);
  for await (const n of [double(5), 6]) counted.push(n);
  check(counted);
  check(await count(1).next());
})();
fail().catch((error) => check(error.message));
