'use strict';
const fs = require('node:fs');
const path = require('node:path');

const manifest = require('../package.json');

const platform = `${process.platform}-${process.arch}`;
const native = path.join(__dirname, 'native');
const executable = process.platform === 'win32' ? 'bin/shapelint.exe' : 'bin/shapelint';

/**
 * The native program: the one that SHAPELINT_BINARY names, the one built into this package (from git, or by
 * `npm pack`), or the one in this platform's package (from a release).
 * @returns {string}
 */
function binaryPath() {
  if (process.env.SHAPELINT_BINARY) return path.resolve(process.env.SHAPELINT_BINARY);

  const bundled = path.join(native, platform, executable);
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
  const orElse = 'Or set SHAPELINT_BINARY to a program of your own.';
  const others = fs.existsSync(native) ? fs.readdirSync(native) : [];
  if (others.length > 0) {
    return `this copy was built for ${others.join(', ')}, and holds no program for ${platform}. ` +
      `Install it from git on this machine, or from a tarball that \`npm pack\` made on ${platform}. ${orElse}`;
  }
  // `npm rebuild` cannot help: the installed package has no sources.
  return 'the program was not built, because scripts were turned off when this copy was installed from git or packed.\n' +
    '  From git, with npm:  npm ci --ignore-scripts=false --allow-git=root\n' +
    '  From git, with pnpm: remove node_modules, then: pnpm install --ignore-scripts=false\n' +
    '  From a tarball:      make it again with npm pack --ignore-scripts=false, and install that\n' +
    `The first two also run the scripts that you allow other packages. ${orElse}`;
}

module.exports = { binaryPath };
