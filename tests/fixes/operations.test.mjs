// The fixes for enumerations, tables, guards, copies and classes made on each call. On real Node, each program
// prints what it did before.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scratch } from '../support/shapelint.mjs';
import { findingsIn, fixAll, forCases, mapCases, observe } from './support.mjs';

const HOT = 'for (var round = 0; round < 6000; round++)';
const program = (definitions, value) => `${definitions}\nvar total = 0;\n${HOT} total += ${value};\nconsole.log(total);\nexport var all = [];\n`;

const listing = (loop, more = '') => program(`function Item(a) { this.a = a; this.b = 2; }
Item.prototype.show = function () { return this.a; };
function sum(o) {
  var n = 0;
${loop}
  return n;
}${more}`, 'sum(new Item(round))');

const table = (declaration, body) => program(`${declaration}\nfunction visit(x, y) {\n  const key = x + ':' + y;\n${body}\n}`, 'visit(round % 50, round % 7)');
const counting = '  if (!(key in seen)) seen[key] = x;\n  return seen[key];';
const holding = (more) => program(`class Grid {
  constructor() { this.cells = {}; }
  visit(x, y) {
    const key = \`\${x}:\${y}\`;
    if (this.cells[key] === undefined) this.cells[key] = x;
    return this.cells[key];
  }
}
const grid = new Grid();${more}`, 'grid.visit(round % 50, round % 7)');

const keying = (body) => program(`class Word {
  constructor(text) { this.text = text; }
  toString() { return this.text; }
  grow() { this.text += 's'; }
}
const seen = {};
function count(word) {
${body}
}`, "count(new Word(round % 2 ? 'a' : 'b'))");

const stacks = (body) => program(`const stacks = [[], [1], [2, 3]];\nfunction top(stack) {\n${body}\n}`, 'top(stacks[round % 3])');
const values = "const values = ['a', 1, { a: 1 }, { b: 1 }, { c: 1 }, { d: 1 }, { size: () => 2 }];";
const copying = (body, more = '') => program(`function copy(from) {\n${body}\n}${more}`, 'copy({ a: round, b: 2, c: 3 }).b');
const making = (body, more = '') => program(`${more}// Makes one.\nfunction make(x) {\n${body}\n}`, 'make(round).x');

// The rule, the program, and what it must hold afterwards.
const fixed = {
  'a guard that wraps': ['slow-enumeration', listing('  for (const key in o) {\n    if (Object.hasOwn(o, key)) {\n      // Counts it.\n      n += o[key];\n    }\n  }'),
    '  for (const key of Object.keys(o || {})) {\n    // Counts it.\n    n += o[key];\n  }'],
  'a guard that skips': ['slow-enumeration', listing('  n += o.a;\n  for (const key in o) {\n    if (!o.hasOwnProperty(key)) continue;\n    n += o[key];\n  }'),
    '  for (const key of Object.keys(o)) {\n    n += o[key];\n  }'],
  'a guard in a helper, and another test': ['slow-enumeration', listing("  for (let key in o) if (has(o, key) && key !== 'b') n += o[key];", '\nfunction has(a, b) { return Object.prototype.hasOwnProperty.call(a, b); }'),
    "for (let key of Object.keys(o || {})) if (key !== 'b') n += o[key];"],
  'a guard in a loop that deletes': ['slow-enumeration', listing('  for (const key in o) {\n    if (o.hasOwnProperty(key)) { n += o[key]; if (n === 7) delete o.b; }\n  }'),
    'of Object.keys(o || {})) {\n    if (o.hasOwnProperty(key))'],
  'a loop in ES5': ['slow-enumeration', listing('  var i = o.a;\n  for (var key in o) {\n    if (o.hasOwnProperty(key)) {\n      n += o[key] + i;\n    }\n  }'),
    '  for (var j = 0, keys = Object.keys(o); j < keys.length; j++) {\n    var key = keys[j];\n    n += o[key] + i;\n  }'],
  'a loop in ES5 with no braces': ['slow-enumeration', listing('  for (var key in o) if (o.hasOwnProperty(key)) n += o[key];', '\nconsole.log(sum(null));'),
    '  for (var i = 0, keys = Object.keys(o || {}); i < keys.length; i++) {\n    var key = keys[i];\n    n += o[key];\n  }'],

  'a table in a variable': ['keyed-site', table('const seen = {};', counting), 'new Map();', '  if (!seen.has(key)) seen.set(key, x);\n  return seen.get(key);'],
  'a table with deletes, and a key of any type': ['keyed-site', table('const seen = Object.create(null);', "  seen[key] = 1;\n  seen[x] = 2;\n  delete seen[key];\n  return seen[`${x}`];"),
    'seen.set(String(x), 2);\n  seen.delete(key);'],
  'a table in a field': ['keyed-site', holding(''), 'this.cells = new Map();', 'this.cells.set(key, x);'],
  'an object that is the key of several accesses': ['keyed-site', keying('  if (seen[word] === undefined) seen[word] = 0;\n  seen[word] += word.text.length;\n  return seen[word];'),
    '  const wordKey = String(word);\n  if (seen[wordKey] === undefined) seen[wordKey] = 0;\n  seen[wordKey] += word.text.length;'],
  'an array with negative indices': ['out-of-bounds', program('function walk(n) {\n  const best = [1];\n  for (let k = -n; k <= n; k++) best[k] = (best[k - 1] ?? 0) + 1;\n  return best[0];\n}', 'walk(2)'),
    'new Map([[0, 1]]);', 'best.set(k, (best.get(k - 1) ?? 0) + 1);'],

  'the top of an empty stack': ['out-of-bounds', stacks('  const last = stack[stack.length - 1];\n  return last ?? 0;'), 'last = stack.length > 0 ? stack[stack.length - 1] : undefined;'],
  'an index in an expression': ['out-of-bounds', stacks('  return stack[stack.length - 2] || 0;'), 'return (stack.length >= 2 ? stack[stack.length - 2] : undefined) || 0;'],
  'primitives at a test for a method': ['megamorphic-site', program(`${values}\nconst size = (v) => (typeof v.size === 'function' ? v.size() : 1);`, 'size(values[round % 7])'),
    "(typeof v !== 'string' && typeof v !== 'number' && typeof v.size === 'function' ?"],
  'primitives at `valueOf`': ['megamorphic-site', program(`${values}\nfunction plain(v) {\n  if (typeof v.valueOf === 'function') v = v.valueOf();\n  return v;\n}`, '(plain(values[round % 7]) === 1 ? 1 : 2)'),
    "if (typeof v === 'string' || typeof v === 'number' || typeof v.valueOf === 'function') v = typeof v === 'string' || typeof v === 'number' ? v : v.valueOf();"],

  'a rest pattern': ['slow-copy', copying('  const { a, ...rest } = from;\n  return a < 0 ? from : rest;'), '  const { a } = from;\n  const rest = { b: from.b, c: from.c };\n'],
  'a copying loop': ['slow-copy', copying('  const to = {};\n  for (const key of Object.keys(from)) to[key] = from[key];\n  return to;'), '  const to = { a: from.a, b: from.b, c: from.c };\n  return to;'],
  'a copying loop that may get null': ['slow-copy', copying('  const to = {};\n  for (const key in from) to[key] = from[key];\n  return to;'), '  const to = { ...from };\n  return to;'],
  'an assignment of known keys': ['slow-copy', copying('  const to = { id: from.a };\n  Object.assign(to, from);\n  return to;'), '  to.a = from.a;\n  to.b = from.b;\n  to.c = from.c;\n'],
  'an assignment to a new object': ['slow-copy', copying('  const to = Object.assign({}, from, { c: 4 });\n  return to;'), '{ ...from, c: 4 }'],
  'an assignment of a long literal': ['slow-copy', copying('  const to = Object.assign({}, from, {\n    c: 4,\n  });\n  return to;'), '  const to = {\n    ...from,\n    c: 4,\n  };'],

  'a class in a module with no import or export': ['class-per-call', making('  class Point {\n    constructor(x) { this.x = x; }\n  }\n  return new Point(x);').replace('export ', ''),
    '}\n\n// Makes one.'],
  'a class': ['class-per-call', making('  // A point.\n  class Point {\n    constructor(x) { this.x = x; }\n  }\n  return new Point(x);'),
    '// A point.\nclass Point {\n  constructor(x) { this.x = x; }\n}\n\n// Makes one.\nfunction make(x) {\n  return new Point(x);\n}'],
  'a constructor with methods': ['class-per-call', making('  function Point(x) { this.x = x; }\n  Point.prototype.get = function () { return this.x; };\n  return new Point(x);'),
    '\nPoint.prototype.get = function () { return this.x; };\n\n// Makes one.'],
  'a prototype': ['class-per-call', making('  const methods = { get() { return this.x; } };\n  const o = Object.create(methods);\n  o.x = x;\n  return o;'), '};\n\n// Makes one.'],
};

// The rule whose finding stays, and the program.
const withheld = {
  'a loop with no guard': ['slow-enumeration', listing('  for (const key in o) n += key.length;')],
  'a guard with an else': ['slow-enumeration', listing('  for (const key in o) {\n    if (o.hasOwnProperty(key)) n += 1; else n += 2;\n  }')],
  'a guard for another object': ['slow-enumeration', listing('  const other = { a: 1 };\n  for (const key in o) if (other.hasOwnProperty(key)) n += 1;')],
  'code after the guard': ['slow-enumeration', listing('  for (const key in o) {\n    if (o.hasOwnProperty(key)) n += 1;\n    n += 2;\n  }')],
  'an exported table': ['keyed-site', table('export const seen = {};', counting)],
  'a table that is passed on': ['keyed-site', table('const seen = {};\nexport const size = () => Object.keys(seen).length;', counting)],
  'a table that gets a symbol when it is large': ['keyed-site', `${table('const seen = {};\nconst put = (key) => { seen[key] = 1; };', counting)}put(Symbol('s'));\n`],
  'a store whose value is used': ['keyed-site', table('const seen = {};', '  return (seen[key] = x);')],
  'a key that changes between its accesses': ['keyed-site', keying('  seen[word] = 1;\n  word.grow();\n  return seen[word] ?? 2;')],
  'a key that is not always used': ['keyed-site', keying("  if (word.text === 'a') seen[word] = 1;\n  return word.text === 'a' ? seen[word] : 0;")],
  'a file with a Map of its own': ['keyed-site', table('const seen = {};\nclass Map {}\nnew Map();', counting)],
  'a field that is named elsewhere': ['keyed-site', holding("\nexport const peek = (other) => other['cells'];")],
  'a field that is printed': ['keyed-site', holding('\nconsole.log(JSON.stringify(grid));')],
  'negative indices in an array that is returned': ['out-of-bounds', program('function walk(n) {\n  const best = [1];\n  for (let k = -n; k <= n; k++) best[k] = (best[k - 1] ?? 0) + 1;\n  return best;\n}', 'walk(2)[0]')],
  'a property whose value is used': ['megamorphic-site', program(`${values}\nconst size = (v) => String(v.size).length;`, 'size(values[round % 7])')],
  'keys that callers choose': ['slow-copy', copying('  const { a, ...rest } = from;\n  return a < 0 ? from : rest;', '\nexport { copy };')],
  'a key whose text changes through another variable': ['keyed-site', program("class Ref {\n  constructor(at) { this.at = at; }\n  toString() { return 'r' + this.at.x; }\n}\nfunction move(table, key, at) {\n  const item = table[key] ?? 1;\n  at.x++;\n  table[key] = item;\n  return table.r3 ?? 0;\n}\nconst step = (at) => move({}, new Ref(at), at);", 'step({ x: round % 9 })')],
  'a method that only real strings have': ['megamorphic-site', program(`${values}\nconst can = (v) => (typeof v.link === 'function' ? 1 : 0);`, 'can(values[round % 7])')],
  'a class that is tested for': ['class-per-call', making('  class Point {\n    constructor(x) { this.x = x; }\n  }\n  return x instanceof Point ? x : new Point(x);')],
  'a class that its instances change': ['class-per-call', making('  class Point {\n    constructor(x) { this.x = this.constructor.last ?? x; }\n  }\n  return new Point(x);')],
  'a class that captures': ['class-per-call', making('  class Point {\n    constructor() { this.x = x; }\n  }\n  return new Point();')],
  'a class with state': ['class-per-call', making('  class Point {\n    static count = 0;\n    constructor() { this.x = ++Point.count; }\n  }\n  return new Point(x);')],
  'a class that is changed': ['class-per-call', making('  class Point {}\n  Point.prototype.x = x;\n  return new Point();')],
  'a prototype with state': ['class-per-call', making('  const methods = { seen: [] };\n  const o = Object.create(methods);\n  o.x = o.seen.push(x);\n  return o;')],
  'a function that is called from above': ['class-per-call', making('  class Point {\n    constructor(x) { this.x = x; }\n  }\n  return new Point(x);', 'make(1);\n')],
  'a name that is taken': ['class-per-call', making('  class Point {\n    constructor(x) { this.x = x; }\n  }\n  return new Point(x);', 'export const Point = 1;\n')],
};

const files = mapCases({ ...fixed, ...withheld }, ([, code]) => code);
const original = scratch(files);
const found = findingsIn(original);
const { cwd, texts } = fixAll(files, ['--fix', '--unsafe-fixes']);
const [before, after] = [original, cwd].map((folder) => observe(folder, Object.fromEntries(Object.keys(files).map((name) => [name]))));

forCases(fixed, (name, [rule, , ...parts], file) => {
  test(`fixed: ${name}`, () => {
    assert.ok(found[file]?.some((finding) => finding.rule === rule && finding.fix), `no ${rule} with a fix`);
    for (const part of parts) assert.ok(texts[file].includes(part), texts[file]);
    assert.deepEqual(after[file], before[file]);
  });
});

forCases(withheld, (name, [rule], file) => {
  test(`withheld: ${name}`, () => {
    assert.ok(found[file]?.some((finding) => finding.rule === rule), `no ${rule}`);
    assert.ok(texts[file] === files[file], texts[file]);
  });
});

test('a guard in a helper of another file counts, if that is all the name can mean', () => {
  const own = '(a, b) => Object.hasOwn(a, b)';
  const isFixed = (helpers, names = 'has') => {
    const main = `import { ${names} } from './helpers.mjs';\n${listing('  for (const key in o) if (has(o, key)) n += 1;')}`;
    return fixAll({ 'helpers.mjs': helpers, 'main.mjs': main }, ['--fix', '--unsafe-fixes']).texts['main.mjs'].includes('Object.keys');
  };
  const any = 'const any = (a, b) => Object.hasOwn(a, b) || b in a;';
  assert.equal(isFixed(`export const has = ${own};`), true);
  assert.equal(isFixed('export const has = (a, b) => Object.hasOwn(a, b) || b in a;'), false);
  assert.equal(isFixed(`const has = ${own};\n${any}\nexport { any as has };`), false);
  assert.equal(isFixed(`export const has = ${own};\nexport ${any}`, 'any as has'), false);
  const required = `const { has } = require('./helpers.js');\n${listing('  for (const key in o) if (has(o, key)) n += 1;').replace('export ', '')}`;
  const { texts: commonjs } = fixAll({ 'helpers.js': `const has = ${own};\nmodule.exports = { has };`, 'main.js': required }, ['--fix', '--unsafe-fixes']);
  assert.match(commonjs['main.js'], /Object\.keys/);
});

// The test is on line 3.
const nodes = (check, more = '') => program(`const element = (tag) => ({ tag, children: [] });
const nodes = Array.from({ length: 200 }, (_, i) => (i % 2 ? { text: 't' } : element('p')));
const isElement = (node) => ${check};${more}`, '(isElement(nodes[round % 200]) ? 1 : 2)');
const fixOwnTest = (source, ...args) => fixAll({ 'a.mjs': source }, ['--fix', '--unsafe-fixes', ...args]);
const chosen = (source) => fixOwnTest(source, '--only', 'a.mjs:3').texts['a.mjs'];

test('a test for an own key becomes a read only by choice, as the report says', () => {
  const source = nodes("Object.prototype.hasOwnProperty.call(node, 'tag')");
  const { texts: unchosen, stdout } = fixOwnTest(source, '--show-notes');
  assert.equal(unchosen['a.mjs'], source);
  assert.match(stdout, /--unsafe-fixes\s+--only\s+a\.mjs:3/);
  assert.match(chosen(source), /\(node\) => node\.tag !== undefined;/);
  assert.match(chosen(nodes("!Object.hasOwn(node, 'text') && node !== null")), /=> node\.text === undefined && node/);
});

const unreadable = {
  'holds `undefined`': ['tag', 'element();'],
  'is cleared later': ['tag', 'const clear = (node, key, value) => { node[key] = value; };\nclear(nodes[0], `tag`);'],
  'code which does not run clears': ['tag', 'if (process.env.CLEAR) nodes[0].tag = void 0;'],
  'others inherit': ['tag', 'nodes[1] = Object.create(nodes[0]);'],
  'every object inherits': ['valueOf', ''],
};

for (const [name, [key, more]] of Object.entries(unreadable)) {
  test(`withheld: an own key that ${name}`, () => {
    const source = nodes(`Object.hasOwn(node, '${key}')`, `\n${more}`);
    assert.equal(chosen(source), source);
  });
}

test('withheld: an own key that a caller\'s objects are tested for too', () => {
  const source = (more) => `export function count(rows) {
  let n = 0;
  const test = (o) => (Object.hasOwn(o, 'k') ? 1 : 0);
  for (const row of rows) n += test({ k: 1, z: n })${more};
  return n;
}\n`;
  assert.match(chosen(source('')), /o\.k !== undefined/);
  assert.equal(chosen(source(' + test(row.a)')), source(' + test(row.a)'));
});
