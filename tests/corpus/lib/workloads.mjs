// Runs a corpus's workloads on real Node.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

// Workloads run from a folder beside packages/, which is how their imports resolve. The caller removes it.
export function stageWorkloads(dir, cache) {
  const folder = fs.mkdtempSync(path.join(cache, 'run-'));
  for (const file of fs.readdirSync(path.join(dir, 'workloads'))) {
    fs.writeFileSync(path.join(folder, file), fs.readFileSync(path.join(dir, 'workloads', file)));
  }
  return folder;
}

export function runWorkload(folder, pkg, flags, env) {
  const options = { cwd: folder, env: { TZ: 'UTC', ...env }, stdio: ['ignore', 'ignore', 'inherit'] };
  execFileSync(process.execPath, ['--no-warnings', ...flags, `${pkg.name}.mjs`], options);
}

// Block coverage per file, innermost ranges first.
export function coverWorkload(folder, pkg) {
  const out = fs.mkdtempSync(path.join(folder, 'coverage-'));
  runWorkload(folder, pkg, [], { NODE_V8_COVERAGE: out });
  const { result } = JSON.parse(fs.readFileSync(path.join(out, fs.readdirSync(out)[0]), 'utf8'));
  const size = (range) => range.endOffset - range.startOffset;
  return new Map(result.map((script) => [
    script.url.split(`${pkg.root}/`)[1],
    script.functions.flatMap((fn) => fn.ranges).sort((a, b) => size(a) - size(b)),
  ]));
}
