// Usage: rounds.mjs WORKLOAD    Runs it as often as each message says, and answers with the CPU time taken.
// With no parent to ask, it runs once.
import { pathToFileURL } from 'node:url';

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
