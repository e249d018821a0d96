// Runs the program on input of any kind, and tells a fault of its own from an answer.
import { spawnSync } from 'node:child_process';

const FAULT = /^.*(?:internal error|out of memory|ERROR: \w+Sanitizer|: runtime error: |Assertion .* failed).*$/m;
// Processor time, so that a busy machine makes no hang. The clock only ends a program that waits for ever.
const WAIT_FACTOR = 20;

/**
 * @param {string} program
 * @param {string[]} args
 * @param {{cwd: string, seconds: number}} options `seconds` of processor time count as a hang.
 * @returns {{fault: string | undefined, status: number | null, stdout: string, stderr: string}}
 */
export function runWatched(program, args, { cwd, seconds }) {
  const limited = ['-c', `ulimit -c 0; ulimit -S -t ${seconds}; exec "$@"`, 'sh', program, ...args];
  const { status, signal, stdout, stderr, error } = spawnSync('sh', limited, {
    cwd,
    env: { ...process.env, ASAN_OPTIONS: 'handle_abort=1', UBSAN_OPTIONS: 'print_stacktrace=1' },
    encoding: 'utf8',
    maxBuffer: 1 << 30,
    timeout: seconds * WAIT_FACTOR * 1000,
  });
  let fault = FAULT.exec(stderr)?.[0];
  if (error) fault ??= error.message;
  if (signal) fault ??= signal === 'SIGXCPU' ? `a hang: no end in ${seconds} s` : `died of ${signal}`;
  if (status !== null && status > 2) fault ??= `exit status ${status}`;
  return { fault, status, stdout, stderr };
}
