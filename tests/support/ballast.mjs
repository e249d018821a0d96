// The size of a program decides how its rounds are split among threads.

/**
 * Code that never runs, and makes a program large enough for so many shards.
 * @param {number} shards
 */
export function ballast(shards) {
  // The lines are short enough not to pass for minified code.
  const line = `  ${'f(); '.repeat(50)}\n`;
  return `\nif (Math.PI < 3) (function ballast(f) {\n${line.repeat(shards * 160)}});\n`;
}
