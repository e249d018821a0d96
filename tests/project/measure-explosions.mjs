// Prints the CPU time and memory that each exploding program takes. Needs GNU time; SHAPELINT names the program.
import { exec, program, scratch } from '../support/shapelint.mjs';
import { QUICK, SLOW, projectWith } from './explosions.mjs';
import { faultyFiles } from './support.mjs';

const COMMAND = 'ulimit -v 4000000; ulimit -t 15; exec /usr/bin/time --quiet -f "%U %S %M" "$0" --format json .';

for (const [name, source] of Object.entries({ ...QUICK, ...SLOW })) {
  const { status, stdout, stderr } = exec('sh', ['-c', COMMAND, program], { cwd: scratch(projectWith(source)) });
  const [user, system, kilobytes] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  const survived = status <= 1 && faultyFiles(JSON.parse(stdout)).includes('other.js');
  const cells = [`${(user + system).toFixed(1)} s`, `${Math.round(kilobytes / 1024)} MB`, survived ? 'ok' : 'FAILED'];
  console.log(name.padEnd(32) + cells.map((cell) => cell.padStart(9)).join(''));
  if (!survived) process.exitCode = 1;
}
