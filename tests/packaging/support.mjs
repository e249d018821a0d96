// What the packaging tests share: a project with a known fault, and stand-ins for the program.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { exec, root, run, scratch } from '../support/shapelint.mjs';

export const manifest = JSON.parse(fs.readFileSync(path.join(root, 'package.json'), 'utf8'));

export const FAULTY = `export function makeUser(id) {
  const user = { id };
  if (id % 2) user.odd = true;
  if (id % 3) user.third = true;
  if (id % 5) user.fifth = true;
  user.name = 'user';
  return user;
}

export function total(users) {
  let sum = 0;
  for (const user of users) sum += user.id + user.name.length;
  return sum;
}

const users = [];
for (let id = 0; id < 1000; id++) users.push(makeUser(id));
for (let round = 0; round < 1000; round++) total(users);
`;

export const CLEAN = 'export const origin = { x: 0, y: 0 };\n';

export const faultyProject = (files = {}) =>
  scratch({ 'package.json': '{ "private": true }', 'src/users.mjs': FAULTY, 'src/origin.mjs': CLEAN, ...files });

/** As `exec`, for a command that must succeed; returns its output. */
export function succeed(command, args, options) {
  const { status, stdout, stderr } = exec(command, args, options);
  assert.equal(status, 0, `${command} ${args.join(' ')}\n${stdout}\n${stderr}`);
  return stdout;
}

/** A shell script to run in place of the program. */
export function standIn(body) {
  const file = path.join(scratch(), 'shapelint');
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

/** Checks that a command reports on a `faultyProject` just as the built program does. */
export function assertDoesTheMainJob(cwd, command, ...args) {
  const { status, stdout, stderr } = exec(command, [...args, 'src/'], { cwd });
  assert.equal(status, 1, stderr);
  assert.match(stdout, /conditional-field/);
  assert.equal(stdout, run(['src/'], { cwd }).stdout);
}
