// Usage: rounds.mjs WORKLOAD    Runs it as often as each message says, and answers with the CPU time taken.
// With no parent to ask, it runs once.
import { pathToFileURL } from 'node:url';

// Waiting takes no CPU time, so a workload that mostly waits would take hours to fill its turns.
const HASTE = 50;
const wait = setTimeout;
if (process.send) globalThis.setTimeout = (callback, delay = 0, ...rest) => wait(callback, delay / HASTE, ...rest);

const { default: run } = await import(pathToFileURL(process.argv[2]));
if (process.send) {
  process.on('message', async (rounds) => {
    const start = process.cpuUsage();
    for (let round = 0; round < rounds; round++) await run();
    const { user, system } = process.cpuUsage(start);
    process.send((user + system) / 1000);
  });
} else {
  await run();
}
