const { once, EventEmitter } = require('node:events');
const Stream = require('node:stream');
const promises = require('node:stream/promises');
const { inherits, promisify } = require('node:util');

const { Readable, Writable, Duplex, Transform, PassThrough, pipeline, finished } = Stream;

function* numbers(count) {
  for (let i = 0; i < count; i++) yield i;
}

const sum = (values) => values.reduce((total, value) => total + value, 0);
const sink = (into, later = (done) => done()) =>
  new Writable({ objectMode: true, write: (chunk, _, done) => (into.push(chunk), later(done)) });

function record(stream, events) {
  const seen = [];
  for (const event of events.split(' ')) stream.on(event, (value) => seen.push(value === undefined ? event : value));
  return seen;
}

class Counter extends Readable {
  constructor(limit) {
    super({ objectMode: true });
    this.limit = limit;
    this.next = 0;
  }
  _read() {
    this.push(this.next < this.limit ? this.next++ : null);
  }
}

function Doubler() {
  Transform.call(this, { objectMode: true });
}
inherits(Doubler, Transform);
Doubler.prototype._transform = (value, _, done) => done(null, 2 * value);
Doubler.prototype._flush = function (done) {
  this.push(-1);
  done();
};

async function reading() {
  const counter = new Counter(3);
  const seen = record(counter, 'data end close');
  check([seen.length, counter.readable, counter.readableFlowing, counter.readableObjectMode]);
  await once(counter, 'close');
  check([seen, counter.readable, counter.readableEnded, counter.destroyed]);

  const pulled = [];
  const paused = new Counter(40).on('readable', () => {
    for (let value; (value = paused.read()) !== null; ) pulled.push(value);
  });
  await promises.finished(paused);
  check([pulled.length, sum(pulled)]);

  const text = new Readable({ encoding: 'utf8', read() {} });
  text.push('a');
  text.push('b');
  check([text.readableLength, text.read(), text.read()]);

  const slow = new Readable({ objectMode: true, read() { setTimeout(() => this.push(pulled.length > 37 ? pulled.pop() : null), 1); } });
  check(await slow.toArray());
  check(await Readable.from('whole').toArray());
  check(await Readable.from([Promise.resolve(1), 2]).toArray());

  const early = Readable.from(numbers(100));
  let total = 0;
  for await (const value of early) if ((total += value) > 10) break;
  check([total, early.destroyed]);
}

async function writing() {
  const log = [];
  const writable = new Writable({
    objectMode: true,
    highWaterMark: 2,
    construct: (done) => setImmediate(() => (log.push('construct'), done())),
    write: (chunk, _, done) => (log.push(chunk), setImmediate(done)),
    final: (done) => (log.push('final'), done()),
    destroy: (error, done) => (log.push('destroy'), done(error)),
  });
  check([writable.write('a', () => log.push('wrote a')), writable.write('b'), writable.writableNeedDrain]);
  await once(writable, 'drain');
  writable.cork();
  writable.write('c');
  log.push('corked');
  writable.on('finish', () => log.push('finish')).end('d', () => log.push('ended'));
  check([writable.writable, writable.writableEnded, writable.writableFinished]);
  await promisify(finished)(writable);
  check(log);
}

async function piping() {
  const out = [];
  await once(new Counter(100).pipe(new Doubler()).pipe(new PassThrough({ objectMode: true })).pipe(sink(out, setImmediate)), 'finish');
  check([out.length, sum(out), out.at(-1)]);

  const mapped = [];
  await promises.pipeline(
    numbers(50),
    async function* (source) {
      for await (const value of source) yield value + 1;
    },
    new Doubler(),
    sink(mapped),
  );
  check([mapped.length, sum(mapped)]);
  check(await promises.pipeline(new Counter(4), async (source) => sum(await source.toArray())));

  const source = new Counter(1000);
  const failing = new Transform({ objectMode: true, transform: (value, _, done) => done(value === 5 ? 'five' : null, value) });
  const error = await new Promise((resolve) => pipeline([source, failing, sink([])], resolve));
  check([error, source.destroyed, failing.errored]);

  const cut = new Counter(1000);
  cut.destroy();
  check(await promises.finished(cut).catch((reason) => reason.code));

  const legacy = new Stream();
  const got = [];
  legacy.pipe(sink(got));
  legacy.emit('data', 'old');
  check(got);

  const echo = new Duplex({ objectMode: true, read() {}, write(chunk, _, done) { this.push(chunk); done(); }, final(done) { this.push(null); done(); } });
  echo.end('echo');
  check(await echo.toArray());
}

check([Readable, Writable, Duplex, PassThrough, Stream, EventEmitter].map((type) => new Doubler() instanceof type));
check([Stream.Stream === Stream, Stream.promises === promises, PassThrough() instanceof Transform, new Counter(1) instanceof Writable]);
reading().then(writing).then(piping);
