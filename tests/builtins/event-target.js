const { once } = require('node:events');
const timers = require('node:timers/promises');

class Bus extends EventTarget {
  id = 1;
}
class Ping extends Event {
  constructor(count) {
    super('ping', { cancelable: true });
    this.count = count;
  }
}
const bus = new Bus();
const heard = [];
const always = (event) => heard.push(`always ${event.count}`);
const controller = new AbortController();
bus.addEventListener('ping', always);
bus.addEventListener('ping', always);
bus.addEventListener('ping', (event) => heard.push(`once ${event.target.id}`), { once: true });
bus.addEventListener('ping', { name: 'object', handleEvent() { heard.push(this.name); } }, { signal: controller.signal });
bus.addEventListener('ping', (event) => event.count === 3 && (event.preventDefault(), event.stopImmediatePropagation()));
bus.addEventListener('ping', function () { heard.push(this === bus); });
bus.addEventListener('other', () => heard.push('other'));
const results = [bus.dispatchEvent(new Ping(1))];
controller.abort();
results.push(bus.dispatchEvent(new Ping(2)));
bus.removeEventListener('ping', always);
results.push(bus.dispatchEvent(new Ping(3)));
check([results, heard]);

const custom = new CustomEvent('user', { detail: { id: 1 }, bubbles: true });
custom.preventDefault();
check([custom.type, custom.detail, custom.bubbles, custom.defaultPrevented, custom.target, new CustomEvent('a').detail]);
check([custom instanceof Event, controller.signal instanceof EventTarget, Object.keys(bus), Object.keys(new Ping(1))]);
check([bus, custom, controller, controller.signal].map((value) => Object.prototype.toString.call(value)));
shape(new Ping(1));
shape(new Ping(2));
shape(custom);
shape(new Event('a'));

const first = new AbortController();
const either = AbortSignal.any([first.signal, new AbortController().signal]);
const aborts = [];
first.signal.onabort = (event) => aborts.push(event.type);
check([either.aborted, either.reason, either.throwIfAborted()]);
first.abort('why');
first.abort('again');
check([aborts, either.aborted, either.reason, controller.signal.reason.name, AbortSignal.abort(1).reason]);

(async () => {
  const signal = AbortSignal.timeout(1);
  const outcome = timers.setTimeout(5000, 'late', { signal }).catch((error) => error.name);
  const [event] = await once(signal, 'abort');
  check([event.type, signal.reason.name, await outcome]);
})();
