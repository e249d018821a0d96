// Runs a corpus workload hot.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { sample } from './stacks.mjs';

const ROUNDS = fileURLToPath(new URL('rounds.mjs', import.meta.url));

// Copies the workloads to a folder beside packages/, which is how their imports resolve. It is removed at exit.
export function stageWorkloads(dir, cache) {
  const folder = fs.mkdtempSync(path.join(cache, 'run-'));
  process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  fs.cpSync(path.join(dir, 'workloads'), folder, { recursive: true });
  return folder;
}

// The arguments with which Node repeats the workload for that much CPU time.
export function repeatWorkload(folder, name, warmMs, measuredMs) {
  // All that follows the leading imports becomes a function, to be called again and again.
  const workload = path.join(folder, `${name}.mjs`);
  const source = fs.readFileSync(workload, 'utf8').replace(/^(?:(?:import [^;]*;|\/\/.*)\s*)*/, '$&export default async function () { ');
  fs.writeFileSync(workload, `${source}\n}\n`);
  return [ROUNDS, workload, warmMs, measuredMs].map(String);
}

export function sampleWorkload(dir, cache, name, warmMs, measuredMs) {
  const folder = stageWorkloads(dir, cache);
  try {
    return sample(repeatWorkload(folder, name, warmMs, measuredMs), folder);
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
