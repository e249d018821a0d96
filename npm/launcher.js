#!/usr/bin/env node
// Runs the native program, and ends the way it ends.
'use strict';
const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { binaryPath } = require('./binary.js');

/** @type {NodeJS.Signals[]} */
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/** @param {string} message */
function fail(message) {
  console.error(`shapelint: ${message}`);
  process.exitCode = 2;
}

/** @param {NodeJS.Signals} signal */
function dieOf(signal) {
  // The status is for the signals that Node ignores, such as SIGPIPE.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

/** @param {string} binary */
function launch(binary) {
  for (const signal of FORWARDED) process.on(signal, () => child.kill(signal));
  const child = spawn(binary, process.argv.slice(2), { stdio: 'inherit' });
  child.on('error', (error) => fail(`cannot run ${binary}: ${error.message}`));
  child.on('exit', (status, signal) => {
    if (signal) dieOf(signal);
    else process.exitCode = status ?? 2;
  });
}

try {
  launch(binaryPath());
} catch (error) {
  fail(/** @type {Error} */ (error).message);
}
