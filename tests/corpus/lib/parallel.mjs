// Measures packages, their drift and their luck on every core. This file is also the program of each worker.
import { once } from 'node:events';
import os from 'node:os';
import { Worker, isMainThread, parentPort, workerData } from 'node:worker_threads';
import { drift } from './drift.mjs';
import { luck } from './luck.mjs';
import { measure } from './measure.mjs';

// Gives a Map from each package to what `measure` gives, with its `drift` and `luck` unless shapelint failed.
export async function measureAll(binary, packages) {
  const results = new Map();
  const queue = packages.values();
  async function drain() {
    for (const pkg of queue) {
      const [result] = await once(new Worker(new URL(import.meta.url), { workerData: { binary, pkg } }), 'message');
      results.set(pkg, result);
    }
  }
  await Promise.all(Array.from({ length: os.availableParallelism() }, drain));
  return results;
}

if (!isMainThread) {
  const { binary, pkg } = workerData;
  const result = measure(binary, pkg);
  parentPort.postMessage(result.failed ? result : { ...result, drift: drift(binary, pkg, result), luck: luck(binary, pkg, result.findings) });
}
