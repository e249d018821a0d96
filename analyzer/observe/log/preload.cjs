// `shapelint verify` and `measure` load this first into every Node process of the command. Node takes V8's logging flags
// only on its command line, so each process has to hand them to the next.
'use strict';
const childProcess = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');
const v8 = require('node:v8');
const { isMainThread } = require('node:worker_threads');

const LEAST_REPORT_GAP = 100; // Milliseconds.
const REPORTS_ONE_PART_IN = 30;

/** @type {{ flags: string[], dropsMapDetails: boolean, counts: boolean }} */
const { flags, dropsMapDetails, counts } = JSON.parse(fs.readFileSync(path.join(__dirname, 'settings.json'), 'utf8'));

/** For a process that was started by a full path from a shell, or by a synchronous call. */
function startAgain() {
  const args = [...flags, ...process.execArgv, '--', ...process.argv.slice(1)];
  const { status, signal, error } = childProcess.spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (error) throw error;
  if (signal) process.kill(process.pid, signal);
  process.exit(status ?? 1);
}

/** A child that gets the flags directly keeps its process id, its signals and its channel. */
function handFlagsOn() {
  /** @typedef {{ file: string, args: string[] }} SpawnOptions */
  const prototype = /** @type {{ spawn(options: SpawnOptions): number }} */ (
    /** @type {unknown} */ (childProcess.ChildProcess.prototype)
  );
  const { spawn } = prototype;
  prototype.spawn = function (options) {
    if (/^node(\.exe)?$/.test(path.basename(options.file)) || options.file === process.execPath) {
      options.args.splice(1, 0, ...flags);
    }
    return spawn.call(this, options);
  };
}

/** The `node` there, which adds the flags, has taken itself off PATH to find the real one. */
function restorePath() {
  const folder = path.join(__dirname, 'bin');
  const { PATH } = process.env;
  if (PATH && fs.existsSync(folder) && !PATH.startsWith(folder)) process.env.PATH = folder + path.delimiter + PATH;
}

/**
 * V8 logs the text of every script, so the counts of its block coverage go into this isolate's own log as one.
 * A process may be killed, so it reports as it goes, as often as takes little of its time.
 */
function logCounts() {
  const { Script } = require('node:vm');
  const { Session } = require('node:inspector');
  const [{ post }, session, later, now] = [Session.prototype, new Session(), setTimeout, Date.now];
  let isCounting = true;
  try {
    session.connect();
  } catch {
    return; // The parent process of `node --test` has no inspector.
  }
  session.post('Profiler.enable');
  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  const report = () =>
    isCounting &&
    session.post('Profiler.takePreciseCoverage', (error, coverage) => {
      for (const { scriptId, url, functions } of error ? [] : coverage.result) {
        if (!url || /^(node|shapelint):/.test(url)) continue;
        const ranges = functions.flatMap((f) => f.ranges.map((r) => `${r.startOffset} ${r.endOffset} ${r.count}`));
        new Script(`//${scriptId} ${ranges.join(' ')}`, { filename: 'shapelint:counts' });
      }
    });
  function keepReporting() {
    const start = now();
    report();
    later(keepReporting, Math.max(LEAST_REPORT_GAP, REPORTS_ONE_PART_IN * (now() - start))).unref();
  }
  later(keepReporting, LEAST_REPORT_GAP).unref();
  process.on('exit', report);
  // A test runner that takes V8's coverage needs all the counts.
  Session.prototype.post = function (/** @type {unknown[]} */ ...args) {
    if (args[0] === 'Profiler.startPreciseCoverage') isCounting = false;
    return Reflect.apply(post, this, args);
  };
}

/** Printing each map in full is slow, and only needed for those that a realm starts with, as each of Jest's does. */
function dropMapDetails() {
  const vm = require('node:vm');
  const { createContext } = vm;
  v8.setFlagsFromString('--no-log-maps-details');
  vm.createContext = (/** @type {unknown[]} */ ...args) => {
    v8.setFlagsFromString('--log-maps-details');
    try {
      return Reflect.apply(createContext, vm, args);
    } finally {
      v8.setFlagsFromString('--no-log-maps-details');
    }
  };
}

const isLogging = flags.every((flag) => process.execArgv.includes(flag));
if (!isLogging && isMainThread && !process.send) startAgain();
// A worker that is given V8's flags refuses to start.
process.execArgv = process.execArgv.filter((flag) => !flags.includes(flag));
handFlagsOn();
restorePath();
if (isLogging && dropsMapDetails) dropMapDetails();
// Taking the counts resets them, which would spoil the command's own coverage.
if (isLogging && counts && process.features.inspector && !process.env.NODE_V8_COVERAGE) logCounts();
