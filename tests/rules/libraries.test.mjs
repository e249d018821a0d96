// Code with no `main`, where heat and evidence come from exploration alone.
import assert from 'node:assert/strict';
import test from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

const warningsOn = (source) =>
  jsonOn({ 'index.mjs': source }).findings.filter((finding) => finding.level !== 'note').map((finding) => finding.rule);

const CASES = {
  'prototypes, which have a shape each however they are built': [[], `
    function Node() { this.parent = null; this.index = 0; }
    function Leaf() {}
    Leaf.prototype = new Node();
    function Branch() {}
    Branch.prototype = new Node();
    const types = [Leaf, Branch];
    for (const Type of types) new Type();
    export let sum = 0;
    for (let i = 0; i < 9000; i++) sum += types[i % 2].prototype.index;`],
  'a split that an exported function builds and reads in a loop': [['conditional-field'], `
    function toUser(row) {
      const user = { id: row.id, visits: row.visits };
      if (row.email) user.email = row.email;
      return user;
    }
    export function visits(rows) {
      let total = 0;
      for (const user of rows.map(toUser)) total += user.visits;
      return total;
    }`],
  'a split class whose instances the caller collects': [['conditional-field'], `
    export class Task {
      constructor(cost, traced) {
        this.cost = cost;
        if (traced) this.trace = [];
      }
    }
    export function totalCost(tasks) {
      let total = 0;
      for (const task of tasks) total += task.cost;
      return total;
    }`],
  'a split in a route handler': [['conditional-field'], `
    import express from 'express';
    function context(request) {
      const result = { path: request.path };
      if (request.user) result.user = request.user;
      return result;
    }
    express().get('/', (request, response) => response.send(context(request).path));`],
  'a late field on the items of a class': [['late-field'], `
    export class Queue {
      #jobs = [];
      add(name) { this.#jobs.push({ name, attempts: 0 }); }
      run(work) {
        for (const job of this.#jobs) if (!work(job.name)) job.failed = true;
        for (const job of this.#jobs) job.attempts++;
      }
    }`],
  'a delete for each row': [['delete-property'], `
    export function publish(rows) {
      return rows.map((row) => {
        const item = { secret: row.secret, name: row.name };
        delete item.secret;
        return item;
      });
    }`],
  'a class for each item': [['class-per-call'], `
    function wrap(value) {
      class Box { value = value; }
      return new Box();
    }
    export const unwrapAll = (values) => values.map(wrap).map((box) => box.value);`],
  'a getter in a literal for each item': [['dictionary-mode'], `
    const view = (row) => ({ id: row.id, get label() { return row.label; } });
    export const ids = (rows) => rows.map(view).map((item) => item.id);`],
  'a family of tokens': [['megamorphic-site'], `
    function read(word) {
      if (word.digits) return { kind: 'number', amount: 1 };
      if (word.letters) return { kind: 'name', text: word.letters };
      if (word.quote) return { kind: 'string', raw: word.quote };
      if (word.sign) return { kind: 'operator', symbol: word.sign };
      return { kind: 'end' };
    }
    export const names = (words) => words.map(read).filter((token) => token.kind === 'name');`],
  'options that are read once for each call': [[], `
    export function connect(given) {
      const options = { port: 80 };
      if (given.host) options.host = given.host;
      if (given.secure) options.secure = true;
      return [options.port, options.host, options.secure].join();
    }`],
  'subclasses that only share a constructor': [[], `
    class Base { constructor(items) { this.total = 0; for (const item of items) this.total += item; } }
    export class A extends Base {}
    export class B extends Base {}
    export class C extends Base {}
    export class D extends Base {}
    export class E extends Base {}
    export class F extends Base {}`],
  'a property that an input had before it was known to be an array': [[], `
    function withoutMark(value) {
      if (!Object.hasOwn(value, 'mark')) return '';
      const mark = value.mark;
      value.mark = undefined;
      const text = Array.isArray(value) ? value.join() : '';
      value.mark = mark;
      return text;
    }
    export function total(lists) {
      let sum = 0;
      for (const list of lists) {
        withoutMark(list);
        for (let i = 0; i < list.length; i++) sum += list.at(i);
      }
      return sum;
    }`],
  'a setter for any key': [[], `
    export function fill(keys, value) {
      const result = {};
      for (const key of keys) if (key === '__proto__' || key === 'name') result[key] = { value };
      return result;
    }`],
};

for (const condition of ["process.platform === 'win32'", "os.platform() !== 'linux'", "os.EOL === '\\n'", "sep === '/'"]) {
  CASES[`a field that depends on the machine: ${condition}`] = [[], `
    import os from 'node:os';
    import { sep } from 'node:path';
    function entry(name) {
      const result = { name };
      if (${condition}) result.drive = 'C';
      return result;
    }
    export const list = (names) => names.map(entry).map((item) => item.name);`];
}

for (const [name, [rules, source]] of Object.entries(CASES)) {
  test(name, () => assert.deepEqual(warningsOn(source), rules));
}

test('copies that differ only by their maps are not said to differ in properties', () => {
  const code = 'let state = { count: 0, step: 1 };\nfor (let i = 0; i < 9000; i++) state = { ...state, count: i + state.step };';
  const { findings } = jsonOn({ 'a.js': code }, ['--format', 'json', '--target', 'node20']);
  const { message, help } = findings.find(({ rule }) => rule === 'megamorphic-site');
  assert.match(message, /^copies by spread, with the same properties/);
  assert.match(help, /no spread/);
});
