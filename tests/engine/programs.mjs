// Small programs whose findings depend on one another's files.

export const maker = `export function make(i) {
  const user = { id: i };
  if (i % 2) user.email = 'a';
  return user;
}
`;

export const curedMaker = `export function make(i) {
  const user = { id: i, email: null };
  if (i % 2) user.email = 'a';
  return user;
}
`;

export const reader = (from = './make') => `import { make } from '${from}';
let sum = 0;
for (let i = 0; i < 2000; i++) sum += make(i).id;
`;

/** Enough work for the cache to keep the facts of its group. */
export const busy = 'let turns = 0;\nfor (let i = 0; i < 1e6; i++) turns += i;\n';
