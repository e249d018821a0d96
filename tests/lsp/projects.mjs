// The programs that the protocol tests edit.

export const CONDITIONAL = 'if (traced) this.trace = [];';
export const ALWAYS = 'this.trace = traced ? [] : null;';

export const taskWith = (store) => `export class Task {
  constructor(cost, traced) {
    this.cost = cost;
    ${store}
    this.done = false;
  }
}
`;

const WORK = `const tasks = Array.from({ length: 100 }, (_, i) => new Task(i, i % 2 === 0));
let total = 0;
for (let round = 0; round < 200; round++) {
  for (const task of tasks) total += task.cost;
}
`;

export const MAIN = `import { Task } from './task.js';\n\n${WORK}`;

export const FAULTY = { 'task.js': taskWith(CONDITIONAL), 'main.js': MAIN };
export const CLEAN = { 'task.js': taskWith(ALWAYS), 'main.js': MAIN };

/** One file that holds both the cause and the access. */
export const wholeWith = (store) => `${taskWith(store)}\n${WORK}`;

/** Enough further files that the server takes a project for a large one. */
export const PADDING = Object.fromEntries(
  Array.from({ length: 70 }, (_, i) => [`padding/${i}.js`, `export const n = ${i};\n`]),
);
