import assert from 'node:assert/strict';
import test from 'node:test';
import { FAULT, fault, levels, report } from './support.mjs';

const findingsOf = (source, files = {}) => report({ 'a.js': source, ...files }).findings;
const rulesOf = (source, files) => findingsOf(source, files).map(({ rule, line }) => `${rule}:${line}`);

test('each form of suppression silences the finding', () => {
  const sources = [
    fault({ before: '// shapelint-disable-next-line delete-property -- the key must go' }),
    fault({ before: '//shapelint-disable-next-line' }),
    fault({ before: '/* shapelint-disable-next-line\n   * delete-property */' }),
    fault({ before: '// shapelint-disable-next-line delete-property — as a word processor has it' }),
    fault({ after: '// shapelint-disable-line delete-property' }),
    fault({ before: '/* shapelint-disable delete-property */', after: '/* shapelint-enable delete-property */' }),
    `/** shapelint-disable */\n${FAULT}`,
  ];
  for (const source of sources) {
    assert.deepEqual(rulesOf(source), [], source);
    assert.deepEqual(rulesOf(source.replaceAll('\n', '\r\n')), [], source);
  }
});

test('a suppression reaches no further than it says', () => {
  const both = ['unused-suppression:1', 'delete-property:4'];
  assert.deepEqual(rulesOf(`// shapelint-disable-next-line delete-property\n${FAULT}`), both);
  assert.deepEqual(rulesOf(`/* shapelint-disable late-field */\n${FAULT}`), both);
  assert.deepEqual(rulesOf(`/* shapelint-disable */\n${fault({ before: '// shapelint-enable' })}`), both);
  assert.deepEqual(rulesOf(`/* shapelint-disable */\n${fault({ before: '// shapelint-enable delete-property' })}`), both);
});

test('strings and prose are not directives', () => {
  assert.deepEqual(rulesOf(fault({ before: '"// shapelint-disable-next-line";' })), ['delete-property:3']);
  assert.deepEqual(rulesOf(fault({ before: '// Never write shapelint-disable here.' })), ['delete-property:3']);
  assert.deepEqual(rulesOf('// shapelint-friendly code follows.'), []);
});

test('of several rules, the unused one is pointed at', () => {
  const [finding, ...rest] = findingsOf(fault({ before: '// shapelint-disable-next-line delete-property, late-field' }));
  assert.deepEqual([finding.rule, finding.line, finding.column, finding.endColumn, rest], ['unused-suppression', 2, 51, 61, []]);
});

test('trailing spaces are no part of a comment', () => {
  assert.deepEqual(findingsOf('// shapelint-disable-line  \r\n'), findingsOf('// shapelint-disable-line\n'));
});

test('a misspelt rule or comment gets the nearest name', () => {
  assert.match(JSON.stringify(findingsOf('// shapelint-disable-line late-feild')), /did you mean `late-field`/);
  assert.match(JSON.stringify(findingsOf('// shapelint-disable-nextline')), /did you mean `shapelint-disable-next-line`/);
});

test('a suppression is not called unused when that cannot be known, or is not wanted', () => {
  const source = '// shapelint-disable-next-line late-field\nlet a;\n';
  const config = (rule) => ({ 'shapelint.json': JSON.stringify({ rules: { [rule]: 'off' } }) });
  assert.deepEqual(rulesOf(source), ['unused-suppression:1']);
  assert.deepEqual(rulesOf(source, config('late-field')), []);
  assert.deepEqual(rulesOf(source, config('unused-suppression')), []);
  assert.deepEqual(rulesOf(`${source}let = = 1;`), []);
  assert.deepEqual(rulesOf(`/* shapelint-disable unused-suppression */\n${source}`), []);
});

test('shapelint-hot makes a function or loop hot, and nothing else', () => {
  const body = '{ const o = { a: 1, b: 2, c: 3 }; delete o.a; o.b; }';
  const result = report({
    'arrow.js': `// shapelint-hot\n/** Doc. */\nexport const f =\n  () => ${body};\nf();`,
    'function.js': `// shapelint-hot -- called per frame\nfunction f() ${body}\nf();`,
    'loop.js': `// shapelint-hot\nfor (let i = 0; i < 1; i++)\n${body}`,
    'method.ts': `class A {\n  // shapelint-hot\n  m(): void ${body}\n}\nnew A().m();`,
    'other.js': `// shapelint-hot\nfunction g() {}\nfunction f() ${body}\nf();`,
  });
  assert.deepEqual(levels(result), { 'arrow.js': 'warning', 'function.js': 'warning', 'loop.js': 'warning', 'method.ts': 'warning', 'other.js': 'note' });
  assert.deepEqual(rulesOf('// shapelint-hot\nconst a = 1;\nfunction f() {}'), ['unused-suppression:1']);
});

test('a comment on each store of a merged finding is not unused', () => {
  const off = '// shapelint-disable-line conditional-field';
  const code = `function make(id) {
    const user = { id };
    if (id % 2) user.email = 'e'; ${off}
    if (id % 4 === 1) user.phone = 'p'; ${off}
    return user;
  }
  for (let i = 0; i < 9000; i++) make(i).id;`;
  assert.deepEqual(findingsOf(code), []);
});

const KEYS = ['trace', 'secret', 'b', 'c'];
/** Four stores that merge into one finding, on lines 4 to 7, with a comment on those of `hidden`. */
const tasks = (hidden) => `class Task {
  constructor(i) {
    this.cost = i;
${KEYS.map((key, index) => `    if (i % ${[2, 3, 5, 7][index]} === 0) this.${key} = 's';${hidden.includes(key) ? ' // shapelint-disable-line conditional-field' : ''}`).join('\n')}
  }
}
const all = [];
for (let i = 0; i < 5000; i++) all.push(new Task(i));
for (const task of all) task.cost;
`;

test('a comment hides its own store and no other, wherever it stands', () => {
  for (const hidden of [...KEYS.map((key) => [key]), ['trace', 'secret', 'b'], ['secret', 'c']]) {
    const shown = KEYS.filter((key) => !hidden.includes(key));
    const [finding, ...rest] = findingsOf(tasks(hidden));
    assert.deepEqual([finding.rule, finding.level, rest], ['conditional-field', 'warning', []]);
    const stores = [finding, ...finding.related.filter(({ kind }) => kind === 'cause')];
    assert.deepEqual(stores.map(({ line }) => KEYS[line - 4]).sort(), shown.toSorted());
    assert.deepEqual(KEYS.filter((key) => finding.message.includes(`\`${key}\``)), shown);
  }
  assert.deepEqual(findingsOf(tasks(KEYS)), []);
});

test('a comment on one store of a property leaves another store of it', () => {
  const off = '// shapelint-disable-line late-field';
  const jobs = (first, second) => `class Job { id = 1;
    fail() { this.error = 1; } ${first}
    abort() { this.error = 2; } ${second}
  }
  const all = [];
  for (let i = 0; i < 6000; i++) all.push(new Job());
  all.forEach((job, i) => (i % 2 ? job.fail() : i % 8 || job.abort()));
  for (const job of all) job.id;`;
  assert.equal(rulesOf(jobs('', '')).length, 1);
  assert.deepEqual([jobs(off, ''), jobs('', off), jobs(off, off)].map((source) => rulesOf(source)), [['late-field:3'], ['late-field:2'], []]);
});

test('a comment on one function leaves another that makes the same map', () => {
  const bodies = {
    'conditional-field': 'const o = { x: i, y: 0 }; if (i % 2) o.tag = 1; return o;',
    'order-divergence': 'return { y: 0, x: i };',
    'construction-divergence': 'const o = {}; o.x = i; o.y = 0; return o;',
  };
  for (const [rule, body] of Object.entries(bodies)) {
    const off = `// shapelint-disable-line ${rule}`;
    const source = (first, second) => `function first(i) { ${body} } ${first}
      function second(i) { ${body} } ${second}
      const all = [];
      for (let i = 0; i < 9000; i++) all.push(i % 9 === 0 ? first(i) : i % 9 === 1 ? second(i) : { x: i, y: 0 });
      for (const o of all) o.x;`;
    assert.equal(rulesOf(source('', '')).length, 1);
    assert.deepEqual([source(off, ''), source('', off), source(off, off)].map((text) => rulesOf(text)), [[`${rule}:2`], [`${rule}:1`], []]);
  }
});

test('a comment on one delete leaves the next', () => {
  const source = (first, second) => `function strip(record, i) {
    if (i % 2) delete record.a; ${first}
    else delete record.b; ${second}
    return record.c;
  }
  for (let i = 0; i < 5000; i++) strip({ a: i, b: 2, c: 3 }, i);`;
  const off = '// shapelint-disable-line delete-property';
  assert.deepEqual([rulesOf(source(off, '')), rulesOf(source('', off))], [['delete-property:3'], ['delete-property:2']]);
});

test('a file that is off, or only imported, takes no store of another file with it', () => {
  const setter = (name) => `export function ${name}(o) { o.tag = 1; }`;
  const files = {
    'a.js': setter('a'),
    'b.js': setter('b'),
    'main.js': `import { a } from './a.js';\nimport { b } from './b.js';
      const all = [];
      for (let i = 0; i < 6000; i++) { const o = { id: i }; if (i % 3 === 1) a(o); if (i % 3 === 2) b(o); all.push(o); }
      for (const o of all) o.id;`,
  };
  const warned = (config) => report({ ...files, 'shapelint.json': JSON.stringify(config) }).findings.map(({ file }) => file);
  assert.equal(warned({}).length, 1);
  for (const [hidden, shown] of [['a.js', 'b.js'], ['b.js', 'a.js']]) {
    assert.deepEqual(warned({ ignore: [hidden] }), [shown]);
    assert.deepEqual(warned({ overrides: [{ files: [hidden], rules: { 'conditional-field': 'off', 'late-field': 'off' } }] }), [shown]);
  }
});

test('a comment is not called unused in a file that is checked without its callers', () => {
  const comment = '// shapelint-disable-next-line late-field\n';
  const files = { 'a.js': `${comment}export const a = 1;`, 'b.js': `${comment}module.exports = 1;`, 'c.js': `${comment}let c;`, 'd.js': `${comment}exports.d = 1;` };
  const unused = (args) => report(files, args).findings.map(({ file }) => file);
  assert.deepEqual(unused(Object.keys(files)), ['c.js']);
  assert.deepEqual(unused(['.']), Object.keys(files));
});

test('a comment on one `delete` does not hide the next', () => {
  const comment = '// shapelint-disable-line delete-property';
  const program = (second) => `function make(id) {\n  const o = { a: 1, b: 2, id };\n  delete o.a; ${comment}\n  delete o.b; ${second}\n  return o;\n}
for (let i = 0; i < 5000; i++) make(i).id;`;
  assert.deepEqual(rulesOf(program('')), ['delete-property:4']);
  assert.deepEqual(rulesOf(program(comment)), []);
});
