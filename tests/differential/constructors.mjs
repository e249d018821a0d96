// The constructors and classes that a generated program declares, a line each.
import { key, keys, numbered, value } from './words.mjs';

function stores(random) {
  const names = random.chance(0.1) ? numbered(random.between(5, 16)) : keys(random, 0, 4);
  const lines = names.map((name) => `this.${name} = ${random.chance(0.4) ? 'x' : value(random)};`);
  if (random.chance(0.25)) lines.push(`if (x) this.${key(random)} = ${value(random)};`);
  return lines.join(' ');
}

function members(random) {
  const member = () =>
    random.weighted([
      [4, `${key(random)} = ${value(random)};`],
      [1, `${key(random)};`],
      [1, `[symbol] = ${value(random)};`],
      [1, 'method() {}'],
      [0.5, `set ${key(random)}(v) {}`],
      [0.5, 'static count = 0;'],
    ]);
  const privates = [random.chance(0.3) && `#secret = ${value(random)};`, random.chance(0.1) && '#hidden() {}'];
  return [...privates.filter(Boolean), ...random.several(0, 3, member)].join(' ');
}

function declaration(random, name, earlier) {
  const functions = earlier.filter(({ isClass }) => !isClass);
  if (random.chance(0.55)) {
    const parent = earlier.length && random.chance(0.5) ? random.pick(earlier).name : null;
    const body = `constructor(x) { ${parent ? 'super(x); ' : ''}${stores(random)} }`;
    const head = parent ? `class ${name} extends ${parent}` : `class ${name}`;
    return { name, isClass: true, line: `${head} { ${members(random)} ${random.chance(0.75) ? body : ''} }` };
  }
  if (functions.length && random.chance(0.5)) {
    const parent = random.pick(functions).name;
    const inherit = `${name}.prototype = Object.create(${parent}.prototype);`;
    return { name, line: `function ${name}(x) { ${parent}.call(this, x); ${stores(random)} } ${inherit}` };
  }
  return { name, line: `function ${name}(x) { ${stores(random)} }` };
}

/** `{name, isClass, line}` for each; later ones may inherit from earlier ones. */
export function constructors(random) {
  const made = [];
  for (const name of ['A', 'B', 'C'].slice(0, random.between(1, 3))) made.push(declaration(random, name, made));
  return made;
}
