// How each program is run on a folder, and how that run is measured.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (name) => fileURLToPath(new URL(name, import.meta.url));

export const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true })
    .filter((name) => /\.[jt]s$/.test(name) && fs.statSync(path.join(folder, name)).isFile());

const shapelint = (name, program, ...options) => ({
  name,
  command: () => [program, '--stats', ...options, '.'],
  files: /^files +(\d+) reported/m,
});

// `files` finds the number of files that the program says it covered, so that one which skips some cannot win.
export const toolsFor = ({ program, floor, cache }) => ({
  // Its cache is empty, and serves the next.
  shapelint: { ...shapelint('shapelint', program, '--cache', cache), clears: cache },
  warm: shapelint('shapelint, warm cache', program, '--cache', cache),
  oneSample: shapelint('shapelint, `--samples 1`', program, '--samples', '1'),
  // For ratios of shapelint to itself, which take many runs.
  short: shapelint('shapelint, four samples', program, '--samples', '4'),
  shortCached: shapelint('shapelint, four samples and a cache', program, '--samples', '4', '--cache', cache),
  oneThread: shapelint('shapelint, one thread', program, '--samples', '4', '--jobs', '1'),
  twoThreads: shapelint('shapelint, two threads', program, '--samples', '4', '--jobs', '2'),
  biome: {
    name: 'Biome',
    // The native program, without the start-up of its Node launcher.
    command: () => [
      here(`node_modules/@biomejs/cli-${process.platform}-${process.arch}/biome`),
      'lint',
      '--files-max-size=20000000',
      '.',
    ],
    files: /Checked (\d+) file/,
  },
  oxlint: {
    name: 'oxlint',
    command: () => [here('node_modules/.bin/oxlint'), '--format', 'default', '.'],
    files: / on (\d+) file/,
  },
  floor: { name: 'Tree-sitter alone', command: (folder) => [floor, ...filesIn(folder)], files: /^(\d+) files/ },
  eslint: {
    name: 'ESLint',
    command: () => [here('node_modules/.bin/eslint'), '--config', here('eslint-recommended.mjs'), '-f', 'json', '.'],
    count: (output) => JSON.parse(output).length,
  },
});

/** One run: `{wall, cpu}` in seconds, and `memory`, the peak resident size in MB. */
export function measure(tool, folder, scratch) {
  if (tool.clears) fs.rmSync(tool.clears, { recursive: true, force: true });
  const [usageFile, outputFile] = ['usage', 'output'].map((name) => path.join(scratch, name));
  const output = fs.openSync(outputFile, 'w');
  const words = ['--quiet', '--format', '%U %S %M', '--output', usageFile, ...tool.command(folder)];
  const start = performance.now();
  const { status, error } = spawnSync('time', words, { cwd: folder, stdio: ['ignore', output, output] });
  const wall = (performance.now() - start) / 1000;
  fs.closeSync(output);
  if (error) throw error;

  const text = fs.readFileSync(outputFile, 'utf8');
  if (status !== 0 && status !== 1) throw new Error(`${tool.name} failed on ${folder}:\n${text.slice(-2000)}`);
  const covered = tool.count ? tool.count(text) : Number(tool.files.exec(text)?.[1]);
  const expected = filesIn(folder).length;
  if (covered !== expected) throw new Error(`${tool.name} covered ${covered} of the ${expected} files in ${folder}`);
  const [user, system, kilobytes] = fs.readFileSync(usageFile, 'utf8').split(' ').map(Number);
  return { wall, cpu: user + system, memory: (kilobytes * 1024) / 1e6 };
}
