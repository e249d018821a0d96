// Usage: time.mjs CASE slow|fast    Prints the nanoseconds of CPU time for one operation: the least of many samples.
import { CASES, SIZE } from './cases.mjs';

const SAMPLE_MICROSECONDS = 1500;
const SAMPLES = 15;

const [name, side] = process.argv.slice(2);
const run = CASES[name](side === 'slow');

function time(rounds) {
  const start = process.cpuUsage();
  for (let round = 0; round < rounds; round++) globalThis.result = run();
  const { user, system } = process.cpuUsage(start);
  return user + system;
}

// A sample grows as the code is optimised, and only the later half of them count.
let rounds = 1;
let least = Infinity;
for (let sample = 0; sample < 2 * SAMPLES; sample++) {
  let spent = time(rounds);
  while (spent < SAMPLE_MICROSECONDS) spent = time((rounds *= 2));
  if (sample >= SAMPLES) least = Math.min(least, (1000 * spent) / (rounds * SIZE));
}
console.log(least);
