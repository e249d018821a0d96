// Closed programs that build, copy, reshape and read objects and arrays.
//
// A program follows a few recipes, each several times with small changes, so that its objects end in equal or
// nearly equal maps. A read is `receiver.$name`, and the object does not change after it. Each line is one
// statement or brace, for the shrinker to drop.
import { arrays } from './arrays.mjs';
import { constructors } from './constructors.mjs';
import { objects } from './objects.mjs';
import { Random } from './random.mjs';
import { KEYS, literal } from './words.mjs';

const PRELUDE = [
  `const names = ${literal(KEYS.map((name) => `${name}: '${name}'`))};`,
  "const symbol = Symbol('tag');",
  'const base = { greet() {} };',
  'const mixin = { wave() {} };',
  'function getter() { return 1; }',
  'function setter(v) {}',
];

const isRepeatable = ({ kind, origin, steps }) => ![kind, origin, ...steps].some(({ once }) => once);

class Writer {
  constructor(random) {
    this.random = random;
    this.isStrict = random.chance(0.2);
    this.scope = { constructors: constructors(random), finished: [] };
    this.lines = [...(this.isStrict ? ["'use strict';"] : []), ...PRELUDE];
    this.lines.push(...this.scope.constructors.map(({ line }) => line));
    this.lateReads = [];
    this.count = 0;
  }

  step(table) {
    const step = this.random.weighted(table)(this.random, this.scope);
    return typeof step === 'string' ? { text: step } : step;
  }

  recipe(kind) {
    return { kind, origin: this.step(kind.origins), steps: this.random.several(0, 5, () => this.step(kind.operations)) };
  }

  vary({ kind, origin, steps }) {
    const changed = [...steps];
    const at = this.random.between(0, Math.max(0, steps.length - 1));
    const change = this.random.pick(['nothing', 'origin', 'drop', 'insert', 'swap', 'cut']);
    if (change === 'drop') changed.splice(at, 1);
    if (change === 'cut') changed.splice(at);
    if (change === 'insert') changed.splice(this.random.between(0, steps.length), 0, this.step(kind.operations));
    if (change === 'swap') changed.splice(at, 0, ...changed.splice(at, 2).reverse());
    return { kind, origin: change === 'origin' ? this.step(kind.origins) : origin, steps: changed };
  }

  /** The recipe's statements on `variable`; `guard` may wrap each. */
  statements({ origin, steps }, variable, guard = (text) => text) {
    let mayThrow = origin.restricts;
    const lines = steps.map(({ text, restricts }) => {
      const statement = guard(text.replaceAll('@', variable));
      const line = mayThrow ? `try { ${statement} } catch {}` : statement;
      mayThrow ||= restricts;
      return line;
    });
    return [`let ${variable} = ${origin.text};`, ...lines];
  }

  read(line) {
    (this.random.chance(0.5) ? this.lines : this.lateReads).push(line);
  }

  finish(variable, kind) {
    this.read(`${variable}.$${variable};`);
    if (kind === objects) this.scope.finished.push(variable);
  }

  inline(recipe) {
    const variable = `v${this.count++}`;
    this.lines.push(...this.statements(recipe, variable));
    this.finish(variable, recipe.kind);
  }

  /** Declares a function that follows the recipe, some steps only if its argument says so. */
  factory(recipe) {
    const name = `make${this.count++}`;
    const guard = (text) => (this.random.chance(0.3) ? `if (${this.random.pick(['', '!'])}flag) { ${text} }` : text);
    const body = this.statements(recipe, 'o', guard).map((line) => `  ${line}`);
    this.lines.push(`function ${name}(flag) {`, ...body, '  return o;', '}');
    return name;
  }

  calls(recipe) {
    const factory = this.factory(recipe);
    for (let left = isRepeatable(recipe) ? this.random.between(1, 3) : 1; left > 0; left--) {
      const variable = `v${this.count++}`;
      this.lines.push(`const ${variable} = ${factory}(${this.random.chance(0.5)});`);
      this.finish(variable, recipe.kind);
    }
  }

  /** Up to nine objects, which is past the end of slack tracking, through one read. */
  loop(recipe) {
    const factory = this.factory(recipe);
    const list = `list${this.count++}`;
    const count = this.random.pick([2, 3, 4, 9]);
    this.lines.push(`const ${list} = [];`, `for (let n = 0; n < ${count}; n++) ${list}.push(${factory}(n % 2 === 0));`);
    this.read(`for (const item of ${list}) item.$${list};`);
  }

  follow(recipe) {
    const ways = [[6, this.inline], [2, this.calls], [isRepeatable(recipe) ? 1 : 0, this.loop]];
    this.random.weighted(ways).call(this, recipe);
  }
}

/** The lines of program `number` of a seed. */
export function generate(seed, number) {
  const random = new Random(seed, number);
  const writer = new Writer(random);
  for (let recipes = random.between(2, 3); recipes > 0; recipes--) {
    let recipe = writer.recipe(random.chance(0.7) ? objects : arrays);
    for (let times = random.between(2, 4); times > 0; times--) {
      writer.follow(recipe);
      recipe = writer.vary(recipe);
    }
  }
  return [...writer.lines, ...writer.lateReads];
}
