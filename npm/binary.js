'use strict';
const fs = require('node:fs');
const path = require('node:path');

const manifest = require('../package.json');

const platform = `${process.platform}-${process.arch}`;
const executable = process.platform === 'win32' ? 'bin/shapelint.exe' : 'bin/shapelint';

/**
 * The native program: the one that SHAPELINT_BINARY names, the one built into this package (from git, or by
 * `npm pack`), or the one in this platform's package (from a release).
 * @returns {string}
 */
function binaryPath() {
  if (process.env.SHAPELINT_BINARY) return path.resolve(process.env.SHAPELINT_BINARY);

  const bundled = path.join(__dirname, 'native', platform, executable);
  if (fs.existsSync(bundled)) return bundled;

  const name = `@shapelint/${platform}`;
  try {
    return require.resolve(`${name}/${executable}`);
  } catch (cause) {
    throw new Error(whyMissing(name), { cause });
  }
}

/** @param {string} name This platform's package. */
function whyMissing(name) {
  const { optionalDependencies = {} } = /** @type {{optionalDependencies?: object}} */ (manifest);
  if (name in optionalDependencies) {
    return `the package ${name}, which holds the program for this platform, is not installed. ` +
      'It is an optional dependency: a lock file made on another platform, or --omit=optional, leaves it out. ' +
      `Run: npm install --save-optional --save-exact ${name}@${manifest.version}`;
  }
  return `this copy holds no program for ${platform}, and the package ${name} is not installed. ` +
    'Install shapelint from git with scripts allowed, which builds it, or set SHAPELINT_BINARY to a program of your own.';
}

module.exports = { binaryPath };
