// The fixes that only a measured run draws, and those that it withholds.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { measure } from '../measure/support.mjs';
import { exec, run } from '../support/shapelint.mjs';
import { read } from './support.mjs';

const counter = (name, more = '') => `exports.${name} = function (pattern, text) {
  const ${name} = {};
  for (const letter of pattern) ${name}[letter] = 1;${more}
  let count = 0;
  for (let i = 0; i < text.length; i++) count += ${name}[text[i]] | 0;
  return count;
};
`;

const files = {
  'src/plain.js': counter('plain'),
  'src/tested.js': counter('tested', "\n  if (tested.hasOwnProperty('?')) return 0;"),
  'src/printed.js': counter('printed', "\n  if (String(printed) === '') return 0;"),
  'src/shapes.js': `class Box {
  constructor(options) {
    this.id = 1;
    for (const key in options) this[key] = options[key];
  }
}
Object.assign(Box.prototype, { red: false, green: false, blue: false });
exports.Box = Box;
exports.total = (boxes) => {
  let sum = 0;
  for (let i = 0; i < boxes.length; i++) sum += boxes[i].id;
  return sum;
};
`,
  'src/idle.js': `function Job(id) { this.id = id; }
Job.prototype.fail = function () { this.error = 'e'; return this; };
exports.jobs = () => {
  let sum = 0;
  for (let i = 0; i < 5000; i++) sum += (i % 2 ? new Job(i) : new Job(i).fail()).id;
  return sum;
};
`,
  'main.js': `const { plain } = require('./src/plain.js');
const { tested } = require('./src/tested.js');
const { printed } = require('./src/printed.js');
const { Box, total } = require('./src/shapes.js');
require('./src/idle.js');
const text = 'the quick brown fox'.repeat(300);
const boxes = Array.from({ length: 4000 }, (_, i) => new Box({ ...(i & 1 && { red: true }), ...(i & 2 && { green: true }), ...(i & 4 && { blue: true }) }));
let sum = 0;
for (let i = 0; i < 400; i++) sum += plain(i % 2 ? 'fox' : 'dog', text) + tested(i % 2 ? 'fox' : 'dog', text) + printed(i % 2 ? 'fox' : 'dog', text);
for (let i = 0; i < 2400; i++) sum += total(boxes);
console.log(sum, boxes[0].red);
`,
};

const { cwd } = measure(files, ['--save', 'run.json', 'src', '--', 'node', 'main.js']);
const fix = () => run(['--fix', '--unsafe-fixes', '--run', 'run.json', 'src'], { cwd });
fix();

test('a table that is mostly looked up loses its prototype, unless it needs it', () => {
  assert.equal(read(cwd, 'src/plain.js'), files['src/plain.js'].replace('{}', 'Object.create(null)'));
  assert.equal(read(cwd, 'src/tested.js'), files['src/tested.js']);
  assert.equal(read(cwd, 'src/printed.js'), files['src/printed.js']);
});

test("a field that only V8's log shows keeps its default, and is added once", () => {
  const fixed = read(cwd, 'src/shapes.js');
  assert.deepEqual(fixed.match(/this\.\w+ = this\.\w+/g)?.sort(), ['blue', 'green', 'red'].map((key) => `this.${key} = this.${key}`));
  fix();
  assert.equal(read(cwd, 'src/shapes.js'), fixed);
});

test('code that cost the run nothing is left alone', () => {
  assert.equal(read(cwd, 'src/idle.js'), files['src/idle.js']);
});

const scanner = (name, call, start = '') => `exports.${name} = function (text) {${start}
  let sum = 0;
  for (let i = 0; i < 40; i++) sum += ${call};
  return sum;
};
`;

const costly = {
  'src/codes.js': scanner('codes', 'text.charCodeAt(i)'),
  'src/checked.js': scanner('checked', "text.indexOf('a', i)", "\n  if (typeof text !== 'string') throw new TypeError('no text');"),
  'src/either.js': scanner('either', "text.indexOf('a', i)"),
  'src/rope.js': `${scanner('rope', 'text.charAt(i).length')}exports.Rope = class { charAt() { return ''; } };\n`,
  'src/clone.js': `class Item {
  constructor() {
    Object.defineProperty(this, 'hidden', { value: 1 });
    Object.defineProperty(this, 'size', { value: 2, writable: true, enumerable: true, configurable: true });
    this.id = 3;
  }
  set size(size) { throw new Error('the setter ran'); }
  clone() {
    const copy = Object.create(Object.getPrototypeOf(this), Object.getOwnPropertyDescriptors(this));
    return copy;
  }
}
exports.item = new Item();
`,
  'main.js': `const scanners = ['codes', 'checked', 'either', 'rope'].map((name) => require(\`./src/\${name}.js\`)[name]);
const { item } = require('./src/clone.js');
const forms = (text) => [text, text + text.length, (text + text).slice(3)];
const texts = [...forms('a string that is long enough to be joined and sliced'), ...forms('a string of two bytes, \u20ac, that is also long enough')];
let sum = 0;
for (let i = 0; i < 60000; i++) {
  for (const scan of scanners) sum += scan(texts[i % 6]);
  sum += item.clone().id;
}
console.log(sum, Object.getOwnPropertyDescriptors(item.clone()));
`,
};

const second = measure(costly, ['--save', 'run.json', 'src', '--', 'node', 'main.js']).cwd;
const printed = () => exec(process.execPath, ['main.js'], { cwd: second }).stdout;
const printedBefore = printed();
const fixSecond = (...args) => run(['--fix', '--unsafe-fixes', '--run', 'run.json', ...args, 'src'], { cwd: second });
fixSecond();

test("a method is taken from `String.prototype`, unless it may be another object's", () => {
  assert.match(read(second, 'src/codes.js'), /sum \+= String\.prototype\.charCodeAt\.call\(text, i\);/);
  assert.match(read(second, 'src/checked.js'), /String\.prototype\.indexOf\.call\(text, 'a', i\)/);
  for (const name of ['src/either.js', 'src/rope.js']) assert.equal(read(second, name), costly[name]);
});

test('a copy by descriptors becomes, by choice, a loop that makes the same object', () => {
  assert.equal(read(second, 'src/clone.js'), costly['src/clone.js']);
  fixSecond('--only', 'src/clone.js:9');
  assert.match(read(second, 'src/clone.js'), /getPrototypeOf\(this\)\);\n {4}for \(const key of Reflect\.ownKeys\(this\)\) \{\n/);
  assert.match(printedBefore, /hidden/);
  assert.equal(printed(), printedBefore);
});
