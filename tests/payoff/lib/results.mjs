// Usage: results.mjs WORKLOAD OUTPUT    Runs a noted workload once, and writes a digest of each call's value.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { Server } from 'node:net';
import { Stream } from 'node:stream';
import { pathToFileURL } from 'node:url';
import { types } from 'node:util';

const MOST_OBJECTS = 400; // For one value. The nearest are taken.

const Timeout = setTimeout(() => {}).constructor;

let ticks = 1;
Math.random = () => (ticks = (ticks * 48271) % 2147483647) / 2147483647;
globalThis.Date = new Proxy(Date, {
  construct: (target, values, newTarget) => Reflect.construct(target, values.length ? values : [1.7e12], newTarget),
  get: (target, key) => (key === 'now' ? () => 1.7e12 : target[key]),
});
performance.now = () => 0;

function inheritedValue(object, key) {
  const above = Object.getPrototypeOf(object);
  return above ? (Object.getOwnPropertyDescriptor(above, key) ?? { value: inheritedValue(above, key) }).value : undefined;
}

// What unsafe fixes are declared to change is left out: the order of keys, and keys that read as they would if they
// were absent.
function entriesOf(object) {
  if (types.isMap(object) || types.isSet(object)) return [...object.entries()].flat().map((item) => ['', item]);
  if (types.isNativeError(object)) return [['name', object.name], ['message', object.message]];
  if (types.isDate(object)) return [['time', object.getTime()]];
  if (ArrayBuffer.isView(object)) return [['items', Array.prototype.join.call(object)]];
  if (Array.isArray(object)) return Array.from(object, (item) => ['', item]);
  return Object.keys(object)
    .sort()
    .map((key) => [key, Object.getOwnPropertyDescriptor(object, key).value])
    .filter(([key, value]) => !Object.is(value, inheritedValue(object, key)));
}

const isOfNode = (value) => value instanceof Stream || value instanceof Server || value instanceof Timeout;

// A stack trace names the copy, and lines that an edit moves.
const withoutPlaces = (text) => text.replace(/\b(before|after)(\/package|-noted)([^\s:]*)(:\d+:\d+)?/g, 'side$2$3');

function parsedIfJson(value) {
  try {
    return typeof value === 'string' && /^[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function digest(root) {
  const hash = createHash('sha1');
  const ids = new Map();
  function describe(value) {
    if (typeof value === 'function' || types.isProxy(value) || isOfNode(value)) return 'opaque';
    if (typeof value === 'string') return `string ${withoutPlaces(value)}`;
    if (value === null || typeof value !== 'object') return `${typeof value} ${Object.is(value, -0) ? '-0' : String(value)}`;
    if (!ids.has(value) && ids.size < MOST_OBJECTS) ids.set(value, ids.size);
    return `#${ids.get(value)}`;
  }
  hash.update(describe(parsedIfJson(root)));
  for (const object of ids.keys()) hash.update(JSON.stringify(entriesOf(object).map(([key, value]) => [key, describe(value)])));
  return hash.digest('hex').slice(0, 12);
}

const [workload, output] = process.argv.slice(2);
const results = [];
const { default: run } = await import(pathToFileURL(workload));
await run((line, value) => {
  results.push(`${line} ${digest(value)}`);
  return value;
});
fs.writeFileSync(output, results.join('\n'));
