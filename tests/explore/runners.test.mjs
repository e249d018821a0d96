// The models of test runners, assertions, mocks and benchmark libraries. Assertions never fail under analysis, so these
// suites check themselves with `must`, which throws: a test whose check fails is not interpreted to its end.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { jsonOn } from '../support/shapelint.mjs';

const PRODUCT = `exports.must = (holds) => { if (holds !== true) throw new Error('wrong'); };
exports.read = (box) => box.value;
exports.seesRunner = () => typeof describe === 'function' && describe.each !== undefined && describe.skip.a === describe.skip;
`;
const HEAD = "const { must, read, seesRunner } = require('../src');\n";

function analyse(files, args = []) {
  const project = { 'package.json': '{ "name": "box", "main": "src/index.js" }', 'src/index.js': PRODUCT, ...files };
  return jsonOn(project, [...args, '--format', 'json', 'src']);
}

function finished(source, others = {}, name = 'test/box.test.js') {
  const { summary } = analyse({ [name]: HEAD + source, ...others });
  return `${summary.finishedTests} of ${summary.tests}`;
}

test('a test that throws, rejects or never ends costs only itself', () => {
  assert.equal(finished(`
    it('throws', () => must(false));
    it('rejects', async () => { await null; must(false); });
    it('stalls', (done) => {});
    it('spins', () => { for (;;) read({}); });
    describe('broken', () => { it('is declared first', () => {}); must(false); });
    it('passes', () => {});`), '2 of 6');
});

test('Mocha: hooks in order, a shared `this`, `done`, and skipping', () => {
  assert.equal(finished(`
    let log = '';
    before(() => { log += 'a'; });
    describe('outer', function () {
      this.timeout(50);
      beforeEach(function (done) { this.box = 1; setTimeout(() => { log += 'c'; done(); }, 9); });
      context('inner', () => {
        before(async () => { await null; log += 'b'; });
        beforeEach(() => { log += 'd'; });
        it('sees all', function () { must(log === 'abcd' && this.box === 1); }).timeout(5);
        it.only('calls back', (done) => { setImmediate(done); });
        it('skips itself', function () { this.skip(); must(false); });
        it.skip('is skipped', () => must(false));
        xit('is too', () => must(false));
        it('has no body');
      });
    });
    describe.skip('none', () => { it('never', () => must(false)); });
    suite('tdd', () => { setup(function () { this.n = 2; }); test('works', function () { must(this.n === 2); }); });
    it('leaves the product without globals', () => must(!seesRunner()));`), '5 of 5');
});

test('Jest and Vitest: tables, conditions and TypeScript', () => {
  assert.equal(finished(`
    import { describe, expect, it, test } from 'vitest';
    it.each([[1, 2], [2, 3]])('%i', (a: number, b: number, c = 5) => must(a + 1 === b && c === 5));
    it.concurrent.each([{ n: 1 }])('$n', ({ n }) => must(n === 1));
    test.for([[1, 2]])('whole', ([a, b], { expect }) => { expect(a).toBe(1); must(b === 2); });
    describe.each(['x', 'y'])('%s', (word: string) => { it('in a suite', () => must(word.length === 1)); });
    it.each\`a | b
      \${1} | \${2}\`('template', ({ a, b }) => must(a + b === 3));
    it.skipIf(true)('skipped', () => must(false));
    it.runIf(true)('run', () => { expect(1).not.toBe(1); });
    it.todo('later');`, {}, 'test/box.test.ts'), '8 of 8');
});

test('QUnit: modules with and without a body, hooks, and `async`', () => {
  assert.equal(finished(`
    let log = '';
    QUnit.module('flat', { beforeEach() { log += 'f'; } });
    QUnit.test('has its hook', (assert) => { assert.expect(1); assert.equal(1, 2); must(log === 'f'); });
    QUnit.module('next');
    QUnit.test('has none', (assert) => { const done = assert.async(); setTimeout(() => { must(log === ''); done(); }, 5); });
    QUnit.test('stalls', (assert) => { assert.async(); });
    QUnit.skip('skipped', () => must(false));
    require('qunit').module('outer', (hooks) => {
      hooks.beforeEach(() => { log += 'o'; });
      QUnit.module('inner', () => { QUnit.test('nested', () => must(log === 'o')); });
    });`), '3 of 4');
});

test('tests that a file exports run with its hooks, and its helpers do not', () => {
  assert.equal(finished(`
    let ready = false;
    exports.setUp = (done) => { ready = true; done(); };
    exports.testOne = (test) => { test.equal(1, 2); must(ready); test.done(); };
    exports.Box = { 'fails as it should': () => must(false) };
    exports.makeBox = () => must(false);`), '1 of 2');
});

test('a server under test gets no made-up request, finds localhost, and is traced by nobody', () => {
  assert.equal(finished(`
    it('idles', (done) => { require('http').createServer(() => must(false)); require('util').promisify(() => {})().then(() => done()); });
    it('looks up', (done) => require('dns').lookup('localhost', { all: true }, (error, [{ family }]) => { must(family === 4); done(); }));
    it('is not traced', () => { for (const name of 'abcdefgh') must(!require('diagnostics_channel').tracingChannel(name).hasSubscribers); });`), '3 of 3');
});

test('node:test: subtests, their hooks, `done` and mocks', () => {
  assert.equal(finished(`
    const { test, describe, it, beforeEach } = require('node:test');
    test('parent', async (t) => {
      let log = '';
      t.beforeEach(() => { log += 'h'; });
      await t.test('one', (t) => { t.assert.equal(1, 2); log += 'a'; });
      await t.test('two', (t, done) => { setTimeout(() => { log += 'b'; done(); }, 1); });
      must(log === 'hahb');
    });
    test('a failing subtest', async (t) => { await t.test('bad', () => must(false)); });
    test('skipped', { skip: true }, () => must(false));
    describe('suite', () => {
      let ready = false;
      beforeEach(() => { ready = true; });
      it('mocks', (t) => {
        const box = { twice: (n) => 2 * n };
        t.mock.method(box, 'twice');
        must(ready && box.twice(2) === 4 && box.twice.mock.callCount() === 1 && box.twice.mock.calls[0].arguments[0] === 2);
      });
    });`), '2 of 3');
});

for (const [name, head] of [['tape', "const test = require('tape');"], ['tap', "const { test } = require('tap');"]]) {
  test(`${name}: a test ends by \`end\`, its plan, its promise or its subtests`, () => {
    assert.equal(finished(`${head}
      test('end', (t) => { setTimeout(t.end, 5); });
      test('plan', (t) => { t.plan(2); t.throws(() => must(false)); setTimeout(() => t.equal(1, 2), 5); });
      test('promise', async (t) => { t.ok(false); });
      test('subtests', (t) => { t.test('inner', (t) => t.end()); t.end(); });
      test('short of its plan', (t) => { t.plan(2); t.ok(true); });
      test('bad subtest', (t) => { t.test('inner', () => must(false)); t.end(); });`), '4 of 6');
  });
}

test('AVA, uvu and lab', () => {
  assert.equal(finished(`
    const test = require('ava');
    test.beforeEach((t) => { t.context.n = 1; });
    test.serial('context', (t) => { t.is(1, 2); must(t.context.n === 1); });
    test('macro', test.macro((t, a, b) => must(a + b === 3)), 1, 2);
    test('throws', async (t) => must((await t.throwsAsync(async () => must(false))).message === 'wrong'));`), '3 of 3');
  assert.equal(finished(`
    const { suite, test } = require('uvu');
    const is = require('uvu/assert');
    const boxes = suite('boxes', { n: 1 });
    boxes.before.each((context) => { context.n++; });
    boxes('context', (context) => must(context.n === 2));
    test('plain', () => { let ran = false; is.not.throws(() => { ran = true; }); must(ran); });
    boxes.run();
    test.run();`), '2 of 2');
  assert.equal(finished(`
    const { describe, it } = exports.lab = require('@hapi/lab').script();
    const { expect } = require('@hapi/code');
    describe('box', () => {
      it('gives the error', (flags) => must(expect(() => must(false)).to.throw('x').message === 'wrong'));
      it('awaits it', async () => must((await expect(Promise.reject(7)).to.reject()) === 7));
    });`), '2 of 2');
});

test('assertions run the code that they are given, and stop nothing', () => {
  const forms = ['assert.throws(f, TypeError)', 'await assert.rejects(async () => { await null; f(); })', 'expect(f).toThrow()',
    'await expect(later()).rejects.toThrow()', 'await expect(later()).resolves.toBe(1)', 'chai.expect(f).to.not.throw().and.have.length(2)',
    'await chai.expect(later()).to.eventually.be.true', 'chai.assert.throws(f)', 'f.should.throw()', 'expect(1).toSatisfy(f)'];
  const tests = forms.map((form) => `it('runs', async () => {
    let calls = 0;
    const f = () => { calls++; read(null); };
    const later = () => new Promise((resolve) => setTimeout(resolve, 5)).then(f);
    ${form};
    assert.fail();
    must(calls === 1);
  });`);
  assert.equal(finished(`const assert = require('node:assert'), chai = require('chai');
    chai.use(require('some-plugin')).should();
    ${tests.join('\n')}`), `${forms.length} of ${forms.length}`);
});

test('mocks, spies and fake timers', () => {
  assert.equal(finished(`
    it('mocks', async () => {
      const f = jest.fn((n) => n + 1).mockReturnValueOnce(7);
      must(f(1) === 7 && f(1) === 2 && f.mock.calls.length === 2 && f.mock.results[1].value === 2);
      must((await vi.fn().mockResolvedValue(3)()) === 3);
    });
    it('spies', () => {
      const box = { get() { return this.n; }, n: 1 }, { get } = box;
      const spy = jest.spyOn(box, 'get');
      must(box.get() === 1 && spy.mock.calls.length === 1);
      spy.mockImplementation(() => 2);
      must(box.get() === 2);
      jest.restoreAllMocks();
      must(box.get === get && require('sinon').stub(box, 'get').returns(5)() === 5);
    });
    it('timers', () => {
      jest.useFakeTimers();
      let log = '';
      for (const delay of [10, 20, 30]) setTimeout(() => { log += delay; }, delay);
      jest.advanceTimersByTime(20);
      must(log === '1020');
      jest.runAllTimers();
      must(log === '102030');
    });`), '3 of 3');
});

test("the setup files that a runner's configuration names run first", () => {
  const setup = { 'tools/prepare.js': 'globalThis.answer = 41; exports.mochaHooks = { beforeEach() { answer++; } };' };
  const manifest = (fields) => ({ 'package.json': JSON.stringify({ name: 'box', main: 'src/index.js', ...fields }) });
  const source = "it('has the global', () => must(answer === 42));";
  assert.equal(finished(source, setup), '0 of 1');
  for (const files of [
    manifest({ scripts: { test: 'nyc mocha -r ts-node/register --require=./tools/prepare' } }),
    manifest({ jest: { setupFilesAfterEnv: ['<rootDir>/tools/prepare.js'] } }),
    { 'test/mocha.opts': '--ui bdd\r\n--require tools/prepare.js\r\n' },
    { '.mocharc.json': '\uFEFF{ "require": "tools/prepare.js", "spec": "src/index.js" }' },
    { '.mocharc.yml': 'require:\n  - esm\n  - tools/prepare.js\ntimeout: 5\n' },
    { 'vitest.config.ts': "export default { test: { setupFiles: [\n  resolve(__dirname, './tools/prepare.js'),\n] } };" },
  ]) assert.equal(finished(source, { ...setup, ...files }), '1 of 1', JSON.stringify(files));
});

const BENCHMARKS = {
  benchmark: "new (require('benchmark').Suite)().add('a', body).on('cycle', () => {}).run({ async: true })",
  'deferred benchmark': "require('benchmark').Suite().add('a', { defer: true, fn(deferred) { body(); deferred.resolve(); } }).run()",
  tinybench: "const bench = new (require('tinybench').Bench)({ time: 9 }); bench.add('a', async () => body()); bench.run().then(() => bench.table())",
  mitata: `const { bench, group, run } = require('mitata');
    group('g', () => { bench('a', function* (state) { must(state.get('n') === 4); yield body; }).args('n', [4]); }); run()`,
  benny: "const b = require('benny'); b.suite('s', b.add('a', () => body), b.cycle(), b.complete())",
  vitest: "require('vitest').bench('a', body)",
  nanobench: "require('nanobench')('a', (b) => { b.start(); for (let i = 0; i < 2000; i++) body(); b.end(); })",
};

for (const [library, source] of Object.entries(BENCHMARKS)) {
  test(`the body of a ${library} benchmark runs repeatedly`, () => {
    // Only from its 50th call on does it bring a second shape.
    const body = 'let calls = 0; const body = () => read(++calls < 50 ? { value: 1 } : { late: 0, value: 1 });';
    const { sites } = analyse({ 'bench/box.js': `${HEAD}${body}\n${source};` }, ['sites']);
    const site = sites.find(({ property }) => property === 'value');
    assert.equal(site.state, 'polymorphic');
    assert.ok(site.heat >= 500, `heat ${site.heat}`);
  });
}

test("a test goes on past its own TypeError, but not past the product's", () => {
  assert.equal(finished(`
    it('stumbles', () => { expect(read({}).message).toBe('x'); });
    it('catches', () => { let caught = false; try { read({}).message; } catch { caught = true; } must(caught); });
    it('fails in the product', () => { read(null); });`), '2 of 3');
});

test('`Error.prepareStackTrace` gets call sites', () => {
  const { summary } = analyse({
    'src/where.js': `exports.where = () => {
      Error.prepareStackTrace = (_, sites) => sites;
      const holder = {};
      Error.captureStackTrace(holder);
      return holder.stack[3].getFileName();
    };`,
    'test/where.js': "const { where } = require('../src/where'); it('asks', () => { where(); });",
  });
  assert.equal(summary.finishedTests, 1);
});

test('the models take any arguments', () => {
  const modules = ['node:test', 'vitest', 'tap', 'tape', 'ava', 'uvu', '@hapi/lab', 'node:assert', 'chai', 'should', 'sinon', 'benchmark',
    'tinybench', 'mitata', 'benny', 'nanobench'];
  const members = `each for skipIf macro before after describe test plan context end mock fn method spyOn stub restore getCall mockImplementation
    mockReturnValueOnce yields calls lastCall callCount throws rejects toThrow notify then satisfy expect poll tick runAllTimers next
    tickAsync useFakeTimers stubGlobal suite script Suite Bench add bench args get group timers should`.split(/\s+/);
  const tests = modules.map((name) => `it('${name}', () => poke(require('${name}'), 2));`);
  assert.match(finished(`
    const odd = [undefined, 'a', () => {}, [[1]], { fn: 1 }, Math.random() + process.env.X, Symbol()];
    let turn = 0;
    const any = () => odd[(turn = (turn * 5 + 3) % 101) % odd.length];
    function poke(model, depth) {
      for (const name of ${JSON.stringify(members)}) {
        try {
          const member = model[name], result = member.call(any() ?? model, any(), any(), any());
          if (depth > 1) poke(turn % 2 ? result : member, depth - 1);
        } catch {}
      }
    }
    ${tests.join('\n')}`), new RegExp(`of ${modules.length}$`));
});
