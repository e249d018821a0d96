const EventEmitter = require('node:events');
const util = require('util');
const assert = require('assert');

check([globalThis === global, typeof Buffer, typeof URL, typeof console.log, String(process)]);
check([assert(true), assert.strictEqual(1, 1), EventEmitter.EventEmitter === EventEmitter]);

class Job extends EventEmitter {
  constructor() {
    super();
    this.id = 1;
  }
}
const job = new Job();
const heard = [];
const always = (value) => heard.push(`always ${value}`);
job.on('done', always).once('done', (value) => heard.push(`once ${value}`));
job.prependListener('done', function () {
  heard.push(this.id);
});
check([job.listenerCount('done'), job.emit('done', 'a'), job.emit('done', 'b'), job.emit('other'), heard]);
check([job.off('done', always).listeners('done').length, job.eventNames()]);
check([job.removeAllListeners('done').emit('done'), Object.keys(job)]);

function Legacy() {
  EventEmitter.call(this);
}
util.inherits(Legacy, EventEmitter);
function Forgetful() {}
util.inherits(Forgetful, EventEmitter);
check([new Legacy() instanceof EventEmitter, Legacy.super_ === EventEmitter, Object.keys(new Legacy())]);
check(Object.keys(new Forgetful().on('a', always)));
check([util.inspect.custom === Symbol.for('nodejs.util.inspect.custom'), typeof util.deprecate(always, 'old')]);

shape(job);
shape(new Job());
shape(new EventEmitter());
shape(new Legacy());
shape(new Legacy().on('a', always));
shape(new Forgetful());
shape(new Forgetful().on('a', always));

const double = util.promisify((value, callback) => callback(null, 2 * value));
double(2).then((value) => check(value));
let ready = false;
setTimeout((first, second) => check([ready, first, second]), 0, 'a', 'b');
setImmediate((first) => check([ready, first]), 'c');
process.nextTick((first) => check([ready, first]), 'd');
queueMicrotask(() => check(ready));
ready = true;
