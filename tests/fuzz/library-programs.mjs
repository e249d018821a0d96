// Writes valid programs in the style of a library, from a seed. They are analysed, and never run.
import { ballast } from '../support/ballast.mjs';
import * as grammar from './library-grammar.mjs';

const MAX_DEPTH = 4;
const SHARDED_ONE_IN = 10;

/**
 * @typedef {object} Scope
 * @property {string[]} values
 * @property {string[]} variables Those of `values` that can be assigned.
 * @property {string[]} functions
 * @property {string[]} classes
 * @property {(keyof typeof grammar.inContext)[]} contexts
 * @property {number} depth
 */

/** @param {unknown} holder */
function functionsOf(holder) {
  return Object.entries(Object.getOwnPropertyDescriptors(holder ?? {}))
    .filter(([, { value }]) => typeof value === 'function')
    .map(([name]) => name)
    .sort();
}

const staticFunctions = grammar.builtinHolders
  .map((holder) => functionsOf(Reflect.get(globalThis, holder)).map((name) => `${holder}.${name}`))
  .concat([grammar.otherFunctions])
  .filter((names) => names.length > 0);
// Arrays have the most to go wrong, so they count thrice.
const prototypes = [...grammar.builtinHolders, 'Array', 'Array']
  .map((holder) => ({ holder, methods: functionsOf(Reflect.get(globalThis, holder).prototype) }))
  .filter(({ methods }) => methods.length > 0);

/**
 * @param {Scope} scope
 * @returns {Scope}
 */
function nested({ values, variables, functions, classes, contexts, depth }) {
  const names = { values: [...values], variables: [...variables], functions: [...functions], classes: [...classes] };
  return { ...names, contexts, depth: depth + 1 };
}

class Writer {
  #state;
  #names = 0;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = Math.imul(seed, 0x2c1b3c6d);
  }

  /** @param {number} limit */
  below(limit) {
    this.#state = (this.#state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % limit;
  }

  /**
   * @template T
   * @param {T[]} items
   */
  pick(items) {
    return /** @type {T} */ (items[this.below(items.length)]);
  }

  /**
   * The newest names are the likeliest, so that one statement uses what the last made.
   * @param {string[]} names
   */
  recent(names) {
    return this.pick(this.below(2) ? names.slice(-3) : names);
  }

  /**
   * @param {number} least
   * @param {number} most
   * @param {() => string} write
   */
  several(least, most, write) {
    return Array.from({ length: least + this.below(most - least + 1) }, write);
  }

  /** @param {Scope} scope */
  expression(scope) {
    if (scope.depth < MAX_DEPTH && this.below(2)) return this.expand(this.pick(grammar.expressions), nested(scope));
    return this.below(3) ? this.recent(scope.values) : this.pick(grammar.constants);
  }

  /** @param {Scope} scope */
  statement(scope) {
    if (scope.depth >= MAX_DEPTH) return this.expand('$O.$K = $E;', scope);
    const special = scope.contexts.flatMap((context) => grammar.inContext[context]);
    const choice = this.below(5);
    if (choice === 0) return this.expand(this.pick(grammar.declarations), scope);
    return this.expand(this.pick(choice === 1 && special.length > 0 ? special : grammar.statements), scope);
  }

  /** @param {Scope} scope */
  block(scope) {
    return this.several(1, 3, () => this.statement(scope)).join(' ');
  }

  /**
   * A parameter may be anything, so it is also called and constructed.
   * @param {Scope} scope
   */
  parameters(scope) {
    const names = this.several(0, 3, () => `p${this.#names++}`);
    for (const list of [scope.values, scope.variables, scope.functions]) list.push(...names);
    if (this.below(4) === 0) scope.classes.push(...names);
    const last = names.pop();
    if (last) names.push(this.pick([last, last, last, `...${last}`, `${last} = {}`, `{ a: ${last} }`]));
    return names.join(', ');
  }

  /** @param {Scope} scope */
  members(scope) {
    const inner = { ...nested(scope), contexts: [] };
    inner.values = [...inner.values.filter((name) => name !== 'arguments'), 'this'];
    const written = this.several(1, 3, () => this.expand(this.pick(grammar.members), inner));
    if (this.below(4) === 0) written.push(this.expand('#own = $E; own($P) { this.#own = $E; return $O.#own; }', inner));
    return written.join(' ');
  }

  /**
   * @param {string} hole
   * @param {Scope} scope
   * @returns {string}
   */
  fill(hole, scope) {
    switch (hole) {
      case 'E': return this.expression(scope);
      case 'A': return this.several(1, 3, () => (this.below(12) ? '' : '...') + this.expression(scope)).join(', ');
      case 'O': return this.recent(scope.values);
      case 'V': return this.recent(scope.variables);
      case 'K': return this.pick(this.below(8) ? grammar.keys : grammar.specialKeys);
      case 'N': return this.pick(grammar.keys);
      case 'F': return this.expand(this.pick(grammar.functions), scope);
      case 'R': return scope.depth < MAX_DEPTH && !this.below(4) ? this.fill('F', scope) : this.recent(scope.functions);
      case 'C': return this.below(4) ? this.recent(scope.classes) : this.pick(grammar.builtinClasses);
      case 'M': return this.pick(this.pick(prototypes).methods);
      case 'H': {
        const { holder, methods } = this.pick(prototypes);
        return `${holder}.prototype.${this.pick(methods)}`;
      }
      case 'I': {
        const [instance = '', ...methods] = this.pick(grammar.instances);
        return `${this.expand(instance, scope)}.${this.pick(methods)}`;
      }
      case 'G': return this.pick(this.pick(staticFunctions));
      case 'S': return this.block(nested(scope));
      case 'L': return this.block({ ...nested(scope), contexts: [...scope.contexts, 'loop'] });
      case 'X': return this.members(scope);
      case 'P': return this.parameters(scope);
      case 'B': return `${this.block(scope)} ${this.below(2) ? `return ${this.expression(scope)};` : ''}`;
      default: throw new Error(`the grammar has an unknown hole, $${hole}`);
    }
  }

  /**
   * @param {string} template
   * @param {Scope} outer
   * @returns {string}
   */
  expand(template, outer) {
    /** @type {[string, string][]} */
    const declared = [];
    // The variable of a loop or a `catch` belongs to its body.
    const isHead = /^(?:for|try)/.test(template);
    let scope = isHead ? { ...nested(outer), depth: outer.depth } : outer;
    const text = template.replace(/\$([A-Za-z])/g, (_, hole, offset) => {
      if ('vfc'.includes(hole)) {
        const name = `${hole}${this.#names++}`;
        declared.push([hole, name]);
        return name;
      }
      if (hole === 'P') scope = functionScope(scope, template.slice(0, offset));
      if (isHead && 'SL'.includes(hole)) for (const [kind, name] of declared.splice(0)) declare(scope, kind, name);
      return this.fill(hole, scope);
    });
    if (!isHead) for (const [kind, name] of declared) declare(outer, kind, name);
    return text;
  }
}

/**
 * @param {Scope} scope
 * @param {string} kind
 * @param {string} name
 */
function declare(scope, kind, name) {
  scope.values.push(name);
  (kind === 'v' ? scope.variables : kind === 'f' ? scope.functions : scope.classes).push(name);
}

/**
 * @param {Scope} outer
 * @param {string} head The template, up to the parameters.
 */
function functionScope(outer, head) {
  const scope = nested(outer);
  scope.contexts = ['function'];
  if (head.includes('async ')) scope.contexts.push('async');
  if (head.includes('*')) scope.contexts.push('generator');
  if (head.includes('function')) scope.values.push('arguments', 'this');
  return scope;
}

/**
 * @param {Writer} writer
 * @param {boolean} isModule
 * @param {string} neighbour The file that it imports.
 */
function writeFile(writer, isModule, neighbour) {
  /** @type {[string, string][]} */
  const imports = [['util', 'node:util'], ['Emitter', 'node:events'], ['missing', 'not-installed'], ['other', neighbour]];
  const lines = imports.map(([name, from]) =>
    isModule ? `import ${name} from '${from}';` : `const ${name} = require('${from}');`,
  );
  lines.push('let state = {};');
  /** @type {Scope} */
  const scope = {
    values: ['missing', 'other', 'state'],
    variables: ['state'],
    functions: ['missing', 'other.a'],
    classes: ['Emitter', 'missing.Base'],
    contexts: isModule && writer.below(4) === 0 ? ['async'] : [],
    depth: 0,
  };
  const exportForms = isModule
    ? ['export { NAME };']
    : ['exports.NAME = NAME;', 'module.exports.$N = NAME;', 'module.exports = { ...module.exports, NAME };'];
  const parts = writer.several(2, 9, () => {
    // Most statements that throw are caught, so that the rest of the module runs.
    if (writer.below(3) === 0) return writer.below(4) ? writer.expand('try { $S } catch {}', scope) : writer.statement(scope);
    const declaration = writer.expand(writer.pick(grammar.declarations), scope);
    const exported = writer.expand(writer.pick(exportForms), scope).replaceAll('NAME', scope.values.at(-1) ?? '');
    return writer.below(4) ? `${declaration}\n${exported}` : declaration;
  });
  if (writer.below(2)) parts.push(writer.expand(isModule ? 'export default $E;' : 'module.exports.a = $R;', scope));
  return `${[...lines, ...parts].join('\n')}\n`;
}

/**
 * A library of two files, with a statement on each line. The builtins that it calls are those of the running Node.
 * @param {number} seed
 * @returns {Record<string, string>}
 */
export function libraryProgram(seed) {
  const writer = new Writer(seed);
  const main = writer.pick(['index.mjs', 'index.mjs', 'index.cjs', 'index.cjs', 'index.mts']);
  const isModule = main !== 'index.cjs';
  return {
    [main]: writeFile(writer, isModule, './helper.cjs') + (seed % SHARDED_ONE_IN === 0 ? ballast(2) : ''),
    'helper.cjs': writeFile(writer, false, isModule ? 'node:stream' : './index.cjs'),
  };
}
