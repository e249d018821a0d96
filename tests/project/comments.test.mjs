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
