// Delegation, and the closing of iterators that are left early.
const log = [];
const drain = () => log.splice(0).join();
function* guarded(name) {
  try {
    yield 1;
    yield 2;
  } catch {
    log.push('caught');
  } finally {
    log.push(name);
  }
}
const written = (name) => ({
  [Symbol.iterator]() { return this; },
  count: 0,
  next(sent) { return this.count++ < 2 ? { value: sent, done: false } : { value: 'end', done: true }; },
  return() { log.push(name); return {}; },
});

for (const item of guarded('break')) if (item) break;
for (const item of written('finished')) log.push(typeof item);
(() => { for (const item of written('return')) return item; })();
outer: for (const a of [1, 2]) for (const b of guarded(`continue${a}`)) if (b) continue outer;
check(drain());

const [first] = guarded('pattern');
const [, , third] = written('exhausted');
const [...all] = written('rest');
check([first, third, all.length, drain()]);

try {
  for (const a of written('outer')) for (const b of guarded('inner')) throw new Error(`${a}${b}`);
} catch (error) {
  log.push(error.message);
}
for (const item of written('kept')) try { throw new Error(item); } catch { log.push('inside'); }
check(drain());

(() => { for (const item of guarded('last')) try { return item; } finally { log.push('first'); } })();
check(drain());

const stopped = guarded('stopped');
stopped.next();
check([stopped.return(7), stopped.next(), guarded('unstarted').return(1), drain()]);

function* lingering() { try { yield 1; } finally { yield 'cleanup'; } }
const slow = lingering();
slow.next();
check([slow.return(5), slow.next(), slow.next()]);

function* asks() { return (yield 'a') + (yield 'b'); }
function* relays() { return [yield* asks(), yield* written('unused'), yield* [0]]; }
const relay = relays();
check([0, 1, 2, 3, 4, 5].map((sent) => relay.next(sent).value));

function* wraps() { try { yield* guarded('delegate'); } finally { log.push('wrapper'); } }
for (const item of wraps()) if (item) break;
check(drain());
