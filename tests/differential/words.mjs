// The small vocabulary of generated programs. It is small so that objects often meet in one map.

export const KEYS = ['a', 'b', 'c', 'd', 'e', 'f'];

export const key = (random) => KEYS[Math.floor(random.next() ** 1.5 * KEYS.length)];

/** Up to `most` different keys, usually in the usual order. */
export function keys(random, least, most) {
  const chosen = KEYS.slice(0, random.between(least, most));
  if (random.chance(0.2)) chosen.reverse();
  return chosen;
}

export const numbered = (count) => Array.from({ length: count }, (_, index) => `k${index}`);

export const smi = (random) => random.pick(['0', '1', '7', '-3', '2147483647']);
export const double = (random) => random.pick(['0.5', '-1.25', '-0', '2147483648', '2147483647 + 1', 'NaN', '1 / 3']);
export const other = (random) => random.pick(["'text'", 'null', 'undefined', 'true', '{}']);
export const value = (random) => random.weighted([[6, smi], [2, double], [2, other]])(random);

export const entries = (random, names) => names.map((name) => `${name}: ${value(random)}`);
export const literal = (parts) => (parts.length ? `{ ${parts.join(', ')} }` : '{}');

/** A statement after which later ones may throw. */
export const restricting = (text) => ({ text, restricts: true });
