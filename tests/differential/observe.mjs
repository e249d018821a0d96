// Runs inside the Node under test, with --allow-natives-syntax: `observe.mjs PROGRAMS.json ANSWERS.json`.
//
// Each program runs in a fresh realm, so on a fresh transition tree. Its answer is `{error}`, or `{maps}`: for each
// map that a read saw, the names of those reads and what the map is like.
import fs from 'node:fs';
import vm from 'node:vm';

const READ = /(\w+)\.(\$\w+)/g;

const native = (name, parameters = 'o') => new Function(parameters, `return %${name}(${parameters});`);
const haveSameMap = native('HaveSameMap', 'a, b');
const hasFastProperties = native('HasFastProperties');
const hasHoleyElements = native('HasHoleyElements');
const hasDictionaryElements = native('HasDictionaryElements');
const debugPrint = native('DebugPrint');
const WIDTHS = [
  [native('HasSmiElements'), 'SMI_ELEMENTS'],
  [native('HasDoubleElements'), 'DOUBLE_ELEMENTS'],
  [native('HasObjectElements'), 'ELEMENTS'],
];

/** No native tells the sealed and frozen kinds apart. For those this gives null, and V8 prints the object. */
function elementsKind(object) {
  if (hasDictionaryElements(object)) return 'DICTIONARY_ELEMENTS';
  const width = WIDTHS.find(([has]) => has(object));
  if (width) return `${hasHoleyElements(object) ? 'HOLEY' : 'PACKED'}_${width[1]}`;
  debugPrint(object);
  return null;
}

function describe(object) {
  const dictionary = !hasFastProperties(object);
  const isNamed = (name) => /^[a-z]/.test(name) && name !== 'length';
  const properties = dictionary ? [] : Object.getOwnPropertyNames(object).filter(isNamed);
  return { dictionary, elements: elementsKind(object), properties };
}

function observe(source) {
  const reads = [];
  // A load that misses its cache moves the object off a deprecated map, so each object gets a load of its own.
  const migrations = (count) => Array.from({ length: count }, (_, index) => `all[${index}].$migrate${index};`);
  const realm = vm.createContext();
  const run = (body, parameter, argument) => vm.runInContext(`(function (${parameter}) {${body}\n})`, realm)(argument);
  try {
    run(source.replace(READ, 'probe($1, "$2", $1.$2)'), 'probe', (object, name) => {
      reads.push({ object, name, wasFast: hasFastProperties(object) });
    });
  } catch (error) {
    return { error: String(error) };
  }
  run(migrations(reads.length).join(''), 'all', reads.map(({ object }) => object));

  // Moving can also make a dictionary. The map that was read then has no successor to be compared by.
  const lost = new Set(reads.filter(({ object, wasFast }) => wasFast && !hasFastProperties(object)).map(({ name }) => name));
  const groups = [];
  for (const { object, name } of reads.filter((read) => !lost.has(read.name))) {
    const group = groups.find((candidate) => haveSameMap(candidate.object, object));
    if (group) group.names.add(name);
    else groups.push({ object, names: new Set([name]) });
  }
  return { maps: groups.map(({ object, names }) => ({ reads: [...names], ...describe(object) })) };
}

const [programs, answers] = process.argv.slice(2);
fs.writeFileSync(answers, JSON.stringify(JSON.parse(fs.readFileSync(programs, 'utf8')).map(observe)));
