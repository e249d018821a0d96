// The JavaScript API, which index.d.ts documents.
'use strict';
const { execFile, spawnSync } = require('node:child_process');
const { isAbsolute } = require('node:path');
const { binaryPath } = require('./binary.js');

/** @import * as api from './index.d.ts' */

/**
 * @param {string | readonly string[]} paths
 * @param {api.Options} options
 */
function commandLine(paths, { target, args = [] }) {
  // With `./`, no path is taken for a flag or a command.
  const operands = [paths].flat().map((path) => (isAbsolute(path) ? path : `./${path}`));
  return ['--format', 'json', ...(target ? ['--target', target] : []), ...args, ...operands];
}

/**
 * @param {{status: number | null, signal?: string | null, stdout: string, stderr: string}} ending
 * @returns {any}
 */
function parseReport({ status, signal, stdout, stderr }) {
  if (status === 0 || status === 1) return JSON.parse(stdout);
  if (signal) throw new Error(`shapelint died of ${signal}\n${stderr}`.trim());
  throw new Error(stderr.trim() || `shapelint ended with status ${status}`);
}

/**
 * @param {string[]} args
 * @param {api.AsyncOptions} options
 */
function run(args, { cwd, signal }) {
  return new Promise((resolve, reject) => {
    const child = execFile(binaryPath(), args, { cwd, signal, maxBuffer: Infinity }, (error, stdout, stderr) => {
      // A code that is text means that the program could not start, or was aborted.
      if (typeof error?.code === 'string') reject(error);
      else resolve({ status: child.exitCode, signal: child.signalCode, stdout, stderr });
    });
    child.stdin?.end();
  }).then(parseReport);
}

/** @type {typeof api.lint} */
function lint(paths, options = {}) {
  return run(commandLine(paths, options), options);
}

/** @type {typeof api.lintSync} */
function lintSync(paths, options = {}) {
  const ending = spawnSync(binaryPath(), commandLine(paths, options), { cwd: options.cwd, encoding: 'utf8', maxBuffer: Infinity });
  if (ending.error) throw ending.error;
  return parseReport(ending);
}

/** @type {typeof api.sites} */
function sites(paths, options = {}) {
  return run(['sites', ...commandLine(paths, options)], options);
}

module.exports = { binaryPath, lint, lintSync, sites };
