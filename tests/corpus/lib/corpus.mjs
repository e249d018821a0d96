// Installs a corpus into a cache folder and lists its packages.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const DEFAULT_CORPUS = fileURLToPath(new URL('../../../fixtures/corpus', import.meta.url));
export const UNSEEN_CORPUS = `${DEFAULT_CORPUS}-unseen`;
export const TRUTH_COLUMNS = ['file', 'line', 'column', 'property', 'access', 'state', 'maps', 'note'];

export const placeOf = (at) => `${at.file}:${at.line}:${at.column}`;

export const readManifest = (dir) => JSON.parse(fs.readFileSync(path.join(dir, 'manifest.json'), 'utf8'));

// `only` is a list of names, with commas between them.
export function openCorpus(dir, only) {
  const manifest = readManifest(dir);
  const names = only?.split(',') ?? Object.keys(manifest);
  for (const name of names) if (!manifest[name]) throw new Error(`no package named ${name}`);
  const cache = install(dir, manifest);
  const packages = Object.entries(manifest)
    .filter(([name]) => names.includes(name))
    .map(([name, entry]) => {
      const root = path.join(cache, 'packages', name);
      const files = [...entry.files, ...(entry.app ? ['app'] : [])].flatMap((file) => expand(root, file))
        .filter((file) => file.endsWith(entry.ending ?? ''));
      const [truth, meetings] = ['tsv', 'maps.json'].map((ending) => path.join(dir, 'truth', `${name}.${ending}`));
      return { name, root, files, tuned: Boolean(entry.tuned), truth, meetings };
    });
  return { cache, packages };
}

// Each package is copied to packages/NAME, so that it looks like a checkout: no node_modules in its own path.
// An application written on it is copied to packages/NAME/app.
function install(dir, manifest) {
  const hash = createHash('sha256').update(fs.readFileSync(path.join(dir, 'package-lock.json')));
  for (const { app } of Object.values(manifest).filter((entry) => entry.app)) {
    for (const file of list(dir, app)) hash.update(file).update(fs.readFileSync(path.join(dir, file)));
  }
  const key = hash.update(Object.keys(manifest).join()).digest('hex').slice(0, 16);
  const cache = path.join(fs.realpathSync(os.tmpdir()), `shapelint-corpus-${key}`);
  if (fs.existsSync(cache)) return cache;

  const staging = fs.mkdtempSync(`${cache}-`);
  try {
    for (const file of ['package.json', 'package-lock.json']) {
      fs.writeFileSync(path.join(staging, file), fs.readFileSync(path.join(dir, file)));
    }
    execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: staging, stdio: 'pipe' });
    for (const [name, entry] of Object.entries(manifest)) {
      fs.cpSync(path.join(staging, 'node_modules', entry.package), path.join(staging, 'packages', name), { recursive: true });
      if (entry.app) fs.cpSync(path.join(dir, entry.app), path.join(staging, 'packages', name, 'app'), { recursive: true });
    }
    fs.chmodSync(staging, 0o755);
    fs.renameSync(staging, cache);
  } catch (error) {
    fs.rmSync(staging, { recursive: true, force: true });
    if (!fs.existsSync(cache)) throw error; // Otherwise a concurrent run got there first.
  }
  return cache;
}

function list(root, file) {
  if (!fs.statSync(path.join(root, file)).isDirectory()) return [file];
  return fs.readdirSync(path.join(root, file)).sort().flatMap((child) => list(root, `${file}/${child}`));
}

function expand(root, file) {
  return list(root, file).filter((name) => /\.[cm]?js$/.test(name));
}
