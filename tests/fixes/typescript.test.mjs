// TypeScript that type-checked before a fix does so after it, by the real compiler.
import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import ts from 'typescript';
import { scratch } from '../support/shapelint.mjs';
import { findingsIn, fixAll, forCases, hotLoop, mapCases, meetsLiteral } from './support.mjs';

const job = (field, store = "this.error = 'e'") =>
  `class Job {\n  ${field}\n  constructor(public id: number) {}\n  fail() { ${store}; return this; }\n}\n${hotLoop('i % 2 ? new Job(i) : new Job(i).fail()', 'o.id', 'Job')}`;
const user = (types, literal, store = "o.email = 'a'") =>
  `${types}\nfunction make(id: number) {\n  ${literal};\n  if (id % 2) ${store};\n  return o;\n}\n${hotLoop('make(i)', 'o.id', '{ id: number }')}`;
const point = (body) => `interface Point { x: number; y: number }\nfunction build(x: number, y: number) {\n${body}\n}\n${meetsLiteral('Point')}`;
const removal = (type) =>
  `function make(id: number) {\n  const o: ${type} = { tmp: 1, id };\n  delete o.tmp;\n  return o;\n}\n${hotLoop('make(i)', 'o.id', 'any')}`;
const repeated = (value) => `export let total = 0;\nfor (let i = 0; i < 6000; i++) total += ${value};\n`;
const listing = (type) =>
  `const base = { inherited: 1 };\nfunction sum(o: ${type}) {\n  let n = 0;\n  for (const key in o) if (Object.prototype.hasOwnProperty.call(o, key)) n += Number(o[key]);\n  return n;\n}\n${repeated('sum(Object.assign(Object.create(base), { a: i }))')}`;

// The code, and what it must hold afterwards; under `exactOptionalPropertyTypes`, the third if there is one.
const cases = {
  'an optional field': [job('error?: string;'), 'error?: string = undefined;', 'error?: string = undefined!;'],
  'a field that takes undefined': [job('private error: string | undefined;'), 'error: string | undefined = undefined;'],
  'a definite field': [job('error!: string;'), '  error: string = undefined!;'],
  'a declared field': [job('declare error: (() => void) | string;'), '  error: (() => void) | string = undefined!;'],
  'a field whose error is expected': [job('// @ts-expect-error\n  error: string;'), '  error: string;'],
  'a store whose error is ignored': [point('  const p = {} as Point;\n  p.x = x;\n  // @ts-ignore\n  p.y = String(y);\n  return p;'), '  p.y = String(y);'],
  'an inferred type': [`const make = (id: number) => { return { id, ...(id % 2 > 0 && { tags: [1] }) }; };\nexport const plain: ReturnType<typeof make> = { id: 0 };\n${hotLoop('make(i)', 'o.id', '{ id: number }')}`, '{ id, ...('],
  'a type between the stores': [point('  const p: any = {};\n  p.x = x;\n  type Y = number;\n  p.y = y as Y;\n  return p;'), '  type Y = number;\n  p.y = y as Y;'],
  'a field that the class lacks': [job('', "(this as any).error = 'e'"), 'constructor(public id: number) {}'],
  'a default on the prototype': [job('declare error: string;').replace('export const', "Job.prototype.error = '';\nexport const"), 'this.error = this.error;', 'declare error: string;'],
  'a default from a mixin': [`interface Failing { error: string }\ninterface Job extends Failing {}\nconst failing: Partial<Job> = {\n  error: '',\n};\nclass Job {\n  constructor(public id: number) {}\n}\nObject.assign(Job.prototype, failing);\nconst fail = (job: Job) => { job.error = 'e'; return job; };\n${hotLoop('i % 2 ? new Job(i) : fail(new Job(i))', 'o.id', 'Job')}`, 'this.error = this.error;', '(public id: number) {}'],
  'a default from a mixin that another interface declares': [`declare namespace Mixins { interface Job { error: string } }\ninterface Job extends Mixins.Job {}\nclass Job {\n  constructor(public id: number) {}\n}\nObject.assign(Job.prototype, { error: '' });\nconst fail = (job: Job) => { job.error = 'e'; return job; };\n${hotLoop('i % 2 ? new Job(i) : fail(new Job(i))', 'o.id', 'Job')}`, 'this.error = this.error;', '(public id: number) {}'],
  'a guarded `for...in` over a record': [listing('Record<string, number>'), 'of Object.keys(o || {})'],
  'a guarded `for...in` over a type parameter': [listing('T').replace('sum(o', 'sum<T extends object>(o'), 'for (const key in o)'],
  'a table': [`const seen: Record<string, number> = {};\nfunction visit(x: number) {\n  const key = x + ':';\n  if (seen[key] === undefined) seen[key] = x;\n  return seen[key] + 1;\n}\n${repeated('visit(i % 50)')}`, "seen: Map<string, number> = new Map();\nfunction visit(x: number) {\n  const key = x + ':';\n  if (seen.get(key) === undefined) seen.set(key, x);\n  return seen.get(key)! + 1;"],
  'a negative index': [`const stacks = [[], [1]];\nconst top = (stack: number[]): number => stack[stack.length - 1];\n${repeated('top(stacks[i % 2])')}`, '[stack.length - 1] : undefined!;'],
  'a class that uses a type parameter': [`function make<T>(x: T) {\n  class Box {\n    constructor(public x: T) {}\n  }\n  return new Box(x);\n}\n${repeated('make(i).x')}`, '(x: T) {\n  class Box'],
  'an interface': [user('interface Base { email?: string }\ninterface User extends Base { id: number }', 'const o: User = { id }'), '{ id, email: undefined }', '{ id, email: undefined! }'],
  'an index signature': [user('', 'const o: Record<string, number> = { id }', 'o.email = 1').replace('{ id: number }[]', 'any[]'), '{ id, email: undefined! }'],
  'an assertion': [user('type User = { id: number; email: string };', 'const o = { id } as User'), '{ id, email: undefined! } as User'],
  'a type that lacks the key': [user('interface User { id: number }', 'const o: User = { id }', "(o as any).email = 'a'"), 'const o: User = { id };'],
  'an object built under an assertion': [point('  const p = {} as Point;\n  p.x = x;\n  p.y = y as number;\n  p.x.toFixed();\n  return p;'), 'const p = { x, y: y as number } as Point;'],
  'an object built as any': [point('  const p: any = {};\n  p.x = x;\n  p.y = y;\n  return p;'), 'const p: any = { x, y };'],
  'a store that narrows': [point('  const p: Partial<Point> = {};\n  p.x = x;\n  p.y = y;\n  p.y.toFixed();\n  return p as Point;'), '  p.y = y;\n  p.y.toFixed();'],
  'a delete of an optional key': [removal('{ tmp?: number; id: number }'), 'o.tmp = undefined;', 'o.tmp = undefined!;'],
  'a delete from a record': [removal('Record<string, number>'), 'o.tmp = undefined!;'],
  'a union that starts with undefined': [job('error: undefined | string;'), 'error: undefined | string = undefined;'],
  'a function or undefined': [job('error: (() => void)|undefined;', 'this.error = () => {}'), '|undefined = undefined;'],
  'an alias that takes undefined': [`type Maybe<T> = T | undefined;\n${job('error: Maybe<string>;')}`, 'error: Maybe<string> = undefined;'],
  'a list of what may be undefined': [`type Maybe = string | undefined;\n${job('error!: Maybe[];', 'this.error = []')}`, 'error: Maybe[] = undefined!;'],
  'a delete from a record that takes undefined': [removal('Record<string, number | undefined>'), 'o.tmp = undefined;'],
};

const library = new Map(); // The compiler's own declarations, parsed once.

function errorsIn(cwd, files, compilerOptions) {
  const { options } = ts.convertCompilerOptionsFromJson(compilerOptions, cwd);
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (name, ...rest) => library.get(name) ?? library.set(name, getSourceFile(name, ...rest)).get(name);
  const program = ts.createProgram(Object.keys(files).map((name) => path.join(cwd, name)), options, host);
  return ts.getPreEmitDiagnostics(program).map((error) => ts.formatDiagnostic(error, host));
}

const documented = (doc, literal = 'const o = { id }', store = "o.email = 'a'") =>
  `/** @param {number} id */\nfunction make(id) {\n  ${doc}\n  ${literal};\n  if (id % 2) ${store};\n  return o;\n}\n/** @type {{ id: number }[]} */${hotLoop('make(i)', 'o.id')}`;
const forced = "/** @type {any} */ (o).email = 'a'";
const typedef = (name, property) => `/**\n * @typedef {object} ${name}\n * @property {number} id\n * @property ${property}\n */\n`;
const documentedJob = (type) =>
  `class Job {\n  /** @param {number} id */\n  constructor(id) { this.id = id; }\n  fail() {\n    /** @type {${type}} */\n    this.error = 'e';\n    return this;\n  }\n}\n/** @type {Job[]} */${hotLoop('i % 2 ? new Job(i) : new Job(i).fail()', 'o.id')}`;

// The code, and whether it is fixed.
const jsdoc = {
  'a type that lacks the key': [documented('/** @type {{ id: number }} */', undefined, forced), false],
  'an optional key': [documented('/** @type {{ id: number, email?: string }} */'), true],
  'a cast': [documented('', 'const o = /** @type {{ id: number, email: string }} */ ({ id })'), false],
  'an inferred type': [documented('', undefined, forced), false],
  'a typedef with the key': [typedef('User', '{string} [email]') + documented('/** @type {User} */'), true],
  'a typedef without it': [typedef('Guest', '{string} [name]') + documented('/** @type {Guest} */', undefined, forced), false],
  'a record of strings': [documented('/** @type {Record<string, string | number>} */').replace('{ id: number }[]', 'any[]'), false],
  'a field that excludes undefined': [documentedJob('string'), false],
  'a field that takes it': [documentedJob('string | undefined'), true],
};

{
  const compilerOptions = { strict: true, checkJs: true, allowJs: true, target: 'es2020', lib: ['es2015'], types: [], skipLibCheck: true, noEmit: true };
  const files = { ...mapCases(jsdoc, ([code]) => code), 'console.d.ts': 'declare const console: { log(value: unknown): void };' };
  const project = { ...files, 'tsconfig.json': JSON.stringify({ compilerOptions }) };
  const original = scratch(project);
  const found = findingsIn(original);
  const { cwd, texts } = fixAll(project, ['--fix', '--unsafe-fixes']);
  test('JSDoc: all type-check, before and after', () => {
    assert.deepEqual(errorsIn(original, files, compilerOptions), []);
    assert.deepEqual(errorsIn(cwd, files, compilerOptions), []);
  });
  forCases(jsdoc, (name, [code, isFixed], file) => {
    test(`JSDoc: ${name}`, () => {
      assert.ok(found[file], 'it draws no finding');
      assert.equal(texts[file] !== code, isFixed, texts[file]);
    });
  });
}

test('without `strictNullChecks`, no value needs a `!`', () => {
  const project = { 'a.ts': job('error!: string;'), 'tsconfig.json': '{"compilerOptions":{"target":"es2020","strict":false}}' };
  assert.match(fixAll(project, ['--fix', '--unsafe-fixes']).texts['a.ts'], /error: string = undefined;/);
});

for (const isExact of [false, true]) {
  const compilerOptions = {
    strict: true, exactOptionalPropertyTypes: isExact, target: 'es2020', lib: ['es2015'], types: [], skipLibCheck: true, noEmit: true,
  };
  const files = { ...mapCases(cases, ([code]) => code, '.ts'), 'console.d.ts': 'declare const console: { log(value: unknown): void };' };
  const project = { ...files, 'tsconfig.json': JSON.stringify({ compilerOptions }) };
  const original = scratch(project);
  const found = findingsIn(original);
  const { cwd, texts } = fixAll(project, ['--fix', '--unsafe-fixes']);
  const mode = isExact ? 'exact optionals' : 'strict';

  test(`${mode}: all type-check, before and after`, () => {
    assert.deepEqual(errorsIn(original, files, compilerOptions), []);
    assert.deepEqual(errorsIn(cwd, files, compilerOptions), []);
  });
  forCases(cases, (name, [, expected, exactly = expected], file) => {
    test(`${mode}: ${name}`, () => {
      assert.ok(found[file], 'it draws no finding');
      assert.ok(texts[file].includes(isExact ? exactly : expected), texts[file]);
    });
  }, '.ts');
}
