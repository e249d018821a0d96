import assert from 'node:assert/strict';
import { test } from 'node:test';
import { node, nodeMajor } from '../support/node.mjs';
import { assertSnapshot, exec, jsonOn, runOn, scratch } from '../support/shapelint.mjs';

const USERS = {
  'user.js': `export class User {
  constructor(id, email) {
    this.id = id;
    if (email) this.email = email;
  }
  fail(error) {
    this.error = error;
  }
}
`,
  'main.js': `import { User } from './user.js';
let sum = 0;
for (let i = 0; i < 5000; i++) {
  const user = new User(i, i % 4 ? 'a@b' : '');
  if (i % 7 === 0) user.fail(0.5);
  sum += user.id + String(i).length;
}
`,
};

const explain = (files, ...args) => jsonOn(files, ['explain', '--format', 'json', ...args]).explanations;
const conditionsOf = ({ tree }) =>
  Object.fromEntries(tree.map((edge) => [edge.label, edge.origins.flatMap((o) => o.conditions.map((c) => c.message))]));

/** A program whose last line reads `id` from what `make(i)` gives. */
const reading = (make) => ({ 'a.js': `${make}\nfor (let i = 0; i < 2000; i++) make(i).id;\n` });
const explainReading = (make) => explain(reading(make), `a.js:${make.split('\n').length + 1}`)[0];

test('the text shows the tree, where it parts and the layouts', () => {
  const { status, stdout } = runOn(USERS, ['explain', 'main.js:6']);
  assert.equal(status, 0);
  assertSnapshot(stdout, new URL('snapshots/users.txt', import.meta.url));
});

test('a column picks one access, and a BOM or CRLF moves nothing', () => {
  const saved = { ...USERS, 'main.js': `\uFEFF${USERS['main.js'].replaceAll('\n', '\r\n')}` };
  assert.deepEqual(explain(saved, 'main.js:6:15'), explain(USERS, 'main.js:6:16'));
  assert.deepEqual(explain(USERS, 'main.js:6:31:').map((e) => e.message), ['the read of `length` is monomorphic: 1 map reaches it']);
});

test('at a finding it explains the access that suffers, with callers from the working directory', () => {
  const [first] = explain(USERS, 'user.js:4');
  assert.deepEqual([first.file, first.state], ['main.js', 'polymorphic']);
});

test('at a class it gives the maps that its objects end with', () => {
  const [{ subject, maps }] = explain(USERS, 'user.js:1:14');
  assert.equal(subject, 'creation');
  assert.deepEqual(maps.map((map) => map.fields.map((field) => field.name).join()).sort(), ['id', 'id,email', 'id,email,error', 'id,error']);
});

test('each kind of test is named as the condition of its edge', () => {
  const conditions = conditionsOf(explainReading(`function make(i) {
  const o = { id: i };
  const kind = i % 8;
  if (kind === 0) o.a = 1;
  else if (kind === 1) o.b = 1;
  kind !== 2 || (o.c = 1);
  switch (kind) { case 3: case 4: o.d = 1; }
  try { if (kind === 5) null.x; } catch { o.e = 1; }
  if (kind !== 6) return o;
  o.f = 1;
  return o;
}`));
  assert.deepEqual(conditions['+a'], ['if `kind === 0`']);
  assert.deepEqual(conditions['+b'], ['unless `kind === 0`', 'if `kind === 1`']);
  assert.deepEqual(conditions['+c'], ['unless `kind !== 2`']);
  assert.deepEqual(conditions['+d'], ['in `case 3: case 4`']);
  assert.deepEqual(conditions['+e'], ['after an exception']);
  assert.deepEqual(conditions['+f'], ['unless `kind !== 6`']);
});

test('a test that the creation also stands under is no condition of the store', () => {
  const conditions = conditionsOf(explainReading('function make(i) { if (i >= 0) { const o = {}; o.id = i; return o; } }'));
  assert.deepEqual(conditions, { 'literal, 4 slots': ['if `i >= 0`'], '+id': [] });
});

test('roots, dictionaries and classes made per call are told in words', () => {
  const partings = (make) => explainReading(make).partings.map((parting) => parting.message).join('\n');
  assert.match(partings('const make = (i) => (i % 3 ? { id: i } : Object.assign({}, { id: i }));'), /A starts as `literal, 1 slot`; B starts as `literal, 4 slots`/);
  assert.match(partings('function make(i) { class Box { id = i; } return new Box(); }'), /`Box` is made anew/);
  const deleted = explainReading('function make(i) { const o = { x: 1, id: i }; delete o.x; return o; }');
  assert.equal(deleted.tree.at(-1).label, 'delete x (to dictionary)');
  assert.equal(deleted.maps[0].dictionary, true);
});

test('the layout is the one that V8 prints, and a hot field out of object is named', () => {
  const make = `function make(i) {
  const o = {};
  o.smi = 1; o.double = 0.5; o.object = 'text'; o.mixed = i % 2 ? 1 : null; o.spilt = 2; o.id = i;
  return o;
}`;
  const files = reading(make);
  const [{ maps, notes }] = explain(files, 'a.js:6', '--target', `node${nodeMajor}`);
  const cwd = scratch({ 'a.js': `${files['a.js']} %DebugPrint(make(1)); ` });
  const printed = exec(node, ['--allow-natives-syntax', 'a.js'], { cwd }).stdout;
  const real = [...printed.matchAll(/#(\w+): .*data field \d+.*location: (in-object|properties\[\d+\])/g)];
  assert.deepEqual(
    maps[0].fields.map(({ name, storage, slot }) => [name, storage === 'in-object' ? storage : `properties[${slot}]`]),
    real.map((match) => match.slice(1)),
  );
  assert.deepEqual(maps[0].fields.map((field) => field.representation), ['Smi', 'double', 'heap object', 'tagged', 'Smi', 'Smi']);
  assert.match(notes[0].message, /^`id` is hot and sits out of object/);
});

test('an access that cannot be told says why', () => {
  const [unknown] = explain({ 'a.js': 'outside().x;\n' }, 'a.js:1');
  assert.equal(unknown.state, 'unknown');
  assert.match(unknown.message, /only values from outside/);
});

test('a bad place gets a clear error', () => {
  for (const [args, error] of [
    [[], /needs FILE:LINE/],
    [['main.js'], /needs FILE:LINE or FILE:LINE:COLUMN, not `main.js`/],
    [['main.js:0'], /count from 1/],
    [['main.js:8'], /main.js has only 7 lines/],
    [['main.js:2'], /main.js:2 has no property access/],
    [['gone.js:1'], /gone.js: no such file/],
    [['.:1'], /is a folder/],
    [['main.js:6', '--format', 'sarif'], /writes text, json, html or markdown/],
  ]) {
    const { status, stdout, stderr } = runOn(USERS, ['explain', ...args]);
    assert.deepEqual([status, stdout], [2, ''], args.join(' '));
    assert.match(stderr, error);
  }
});
