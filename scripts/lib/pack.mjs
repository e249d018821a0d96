// Makes the npm packages of a release.
//   pack.mjs platform FOLDER DESTINATION PLATFORM    packs a folder that holds one platform's program
//   pack.mjs main FOLDER DESTINATION PLATFORM...     fills a new folder with the launcher, and packs it
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));
const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));
const { version, license } = manifest;

/** @param {string} platform */
function platformManifest(platform) {
  const [os, cpu] = platform.split('-');
  // No `libc`: the Linux programs are static, and run on glibc and musl alike.
  return {
    name: `@shapelint/${platform}`,
    version,
    description: `The shapelint program for ${platform}`,
    license,
    os: [os],
    cpu: [cpu],
    preferUnplugged: true,
  };
}

/**
 * The checkout's manifest names no platform package, since an install from git builds its own program.
 * @param {string[]} platforms
 */
function mainManifest(platforms) {
  return {
    ...manifest,
    scripts: undefined,
    devDependencies: undefined,
    optionalDependencies: Object.fromEntries(platforms.map((platform) => [`@shapelint/${platform}`, version])),
  };
}

/** @param {string} folder */
function copyLauncher(folder) {
  const native = path.join(root, 'npm/native');
  const shipped = manifest.files.filter((/** @type {string} */ name) => !name.startsWith('npm/'));
  for (const name of ['npm', 'LICENSE', 'README.md', ...shipped]) {
    fs.cpSync(path.join(root, name), path.join(folder, name), { recursive: true, filter: (file) => file !== native });
  }
}

const [kind, folder = '', destination = '', ...platforms] = process.argv.slice(2);
if (kind === 'main') copyLauncher(folder);
const packed = kind === 'main' ? mainManifest(platforms) : platformManifest(platforms.join());
fs.writeFileSync(path.join(folder, 'package.json'), `${JSON.stringify(packed, null, 2)}\n`);
execFileSync('npm', ['pack', '--pack-destination', path.resolve(destination), '--loglevel=error'], { cwd: folder });
