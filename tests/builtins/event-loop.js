const timers = require('node:timers/promises');
const { promisify } = require('node:util');

const order = [];
const note = (name) => () => order.push(name);

setTimeout(note('timeout 60'), 60);
setTimeout(note('timeout 20, first'), 20);
setTimeout(() => {
  order.push('timeout 20, second');
  setTimeout(note('inner timeout'), 5);
  setImmediate(note('inner immediate'));
  Promise.resolve().then(note('inner job'));
  process.nextTick(note('inner tick'));
}, 20);
Promise.resolve().then(() => {
  order.push('job 1');
  process.nextTick(note('tick from job'));
  queueMicrotask(note('job from job'));
});
queueMicrotask(note('job 2'));
process.nextTick(() => {
  order.push('tick 1');
  process.nextTick(note('tick from tick'));
});
clearTimeout(setTimeout(note('cleared'), 1));
clearTimeout(+setTimeout(note('cleared by id'), 1));
clearImmediate(setImmediate(note('cleared immediate')));
setTimeout(note('closed'), 1).close().refresh();

async function turns() {
  const seen = [];
  const count = async (name, times) => {
    for (let i = 0; i < times; i++) seen.push(name + (await i));
  };
  const adopted = new Promise((resolve) => resolve(Promise.resolve())).then(() => seen.push('adopted'));
  const thenable = Promise.resolve({ then: (resolve) => resolve(seen.push('then')) });
  seen.push('sync');
  await Promise.all([count('a', 4), count('b', 2), adopted, thenable]);
  return seen;
}

async function manyTurns() {
  let last = '';
  let changes = 0;
  const work = async (name) => {
    for (let i = 0; i < 300; i++) {
      await null;
      if (last !== name) changes++;
      last = name;
    }
  };
  await Promise.all([work('a'), work('b')]);
  return changes;
}

function countTo(limit) {
  return new Promise((resolve) => {
    let rounds = 0;
    const interval = setInterval(function () {
      if (++rounds < limit) return;
      clearInterval(interval);
      setTimeout(() => resolve([rounds, this === interval]), 5);
    }, 1);
  });
}

async function refreshed() {
  let runs = 0;
  const timer = setTimeout(() => runs++, 1);
  await timers.setTimeout(5);
  timer.refresh().refresh();
  await timers.setTimeout(5);
  return [runs, timer.hasRef(), timer.unref().hasRef(), timer.ref().hasRef()];
}

async function besideEndlessWork() {
  let isDone = false;
  const spin = () => isDone || setImmediate(spin);
  spin();
  setInterval(() => {}, 1).unref();
  const start = Date.now();
  await timers.setTimeout(30);
  isDone = true;
  return Date.now() - start >= 25;
}

async function main() {
  await timers.setTimeout(100);
  check(order.filter((name) => name !== 'inner timeout'));
  check(order.indexOf('inner immediate') < order.indexOf('inner timeout'));
  check(await turns());
  check(await manyTurns());
  check(await countTo(30));
  check(await refreshed());
  check(await besideEndlessWork());
  check(await Promise.race([timers.setTimeout(40, 'slow'), timers.setTimeout(2, 'fast')]));
  check([await timers.setImmediate('now'), await promisify(setTimeout)(1, 'later')]);
  check(await promisify((value, done) => setTimeout(done, 1, null, value))('called back'));
  const beats = [];
  for await (const beat of timers.setInterval(1, 'beat')) if (beats.push(beat) === 3) break;
  check(beats);
}
main();
