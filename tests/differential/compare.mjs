// Finds the programs on which V8 and shapelint disagree, and makes one of them small.
import { observe, predict } from './judges.mjs';

const MEGAMORPHIC = 5;

// V8 finds dictionary maps in a small cache under a hash that varies by run, and a collection empties it. Chance
// can so split a map in one run, but not in each of several.
const RUNS_TO_CONVICT = 4;

function statesOf(maps) {
  const counts = new Map();
  for (const read of maps.flatMap(({ reads }) => reads)) counts.set(read, (counts.get(read) ?? 0) + 1);
  const state = (count) => (count >= MEGAMORPHIC ? 'megamorphic' : count > 1 ? 'polymorphic' : 'monomorphic');
  return new Map([...counts].map(([read, count]) => [read, state(count)]));
}

/** Lines that are equal for equal answers, however the maps are numbered. A megamorphic read need not list its maps. */
function summary({ maps, states = statesOf(maps) }, executed) {
  const isListed = (read) => executed.has(read) && states.get(read) !== 'megamorphic';
  const mapLines = maps
    .map((map) => ({ ...map, reads: map.reads.filter(isListed).sort() }))
    .filter(({ reads }) => reads.length)
    .map(({ reads, dictionary, elements, properties }) =>
      `${reads.join(' ')}: ${dictionary ? 'dictionary' : `{${properties.join(', ')}}`} ${elements}`);
  const stateLines = [...executed].filter((read) => states.get(read) !== 'monomorphic');
  return [...mapLines, ...stateLines.map((read) => `${read} is ${states.get(read)}`)].sort();
}

/** Both answers as text if they differ, else null. */
export function difference(observed, predicted) {
  const executed = new Set(observed.maps.flatMap(({ reads }) => reads));
  const [real, claimed] = [observed, predicted].map((answer) => summary(answer, executed).join('\n  '));
  return real === claimed ? null : `V8:\n  ${real}\nshapelint:\n  ${claimed}`;
}

/** `{index, lines, text}` for each program with a disagreement, and `{index, error}` for each that throws. */
export function judge({ node, target }, programs, runs = RUNS_TO_CONVICT) {
  const sources = programs.map((lines) => `${lines.join('\n')}\n`);
  const observed = observe(node, sources);
  const all = programs.map((lines, index) => ({ index, lines, error: observed[index].error }));
  let suspects = all.filter(({ error }) => !error);
  const broken = all.filter(({ error }) => error);
  if (!suspects.length) return { disagreements: [], broken };

  const predictions = predict(target, suspects.map(({ index }) => sources[index]));
  suspects = suspects.map((suspect, at) => ({ ...suspect, predicted: predictions[at] }));
  for (let run = 0; run < runs && suspects.length; run++) {
    const indices = suspects.map(({ index }) => index);
    const answers = run ? observe(node, indices.map((index) => sources[index])) : indices.map((index) => observed[index]);
    suspects = suspects
      .map((suspect, at) => ({ ...suspect, text: difference(answers[at], suspect.predicted) }))
      .filter(({ text }) => text);
  }
  return { disagreements: suspects, broken };
}

/** Every way to drop a run of 1, 2, 4... lines, the shortest results first. */
function smaller(lines) {
  const candidates = [];
  for (let size = 2 ** Math.floor(Math.log2(lines.length)); size >= 1; size /= 2) {
    for (let at = 0; at < lines.length; at += Math.ceil(size / 4)) candidates.push(lines.toSpliced(at, size));
  }
  // A function goes only with all its lines, which need not be a power of two.
  lines.forEach((line, at) => {
    if (line.endsWith('{')) candidates.push(lines.toSpliced(at, lines.indexOf('}', at) - at + 1));
  });
  return candidates.sort((a, b) => a.length - b.length);
}

/** A `try` hides the use of a name whose declaration was dropped, and the two would then disagree on that. */
export function declaresItsNames(lines) {
  const text = lines.join('\n');
  const names = text.match(/\b(v\d+|o|[ABC]|names|symbol|base|mixin|getter|setter)\b/g) ?? [];
  const isDeclared = (name) => new RegExp(`(let|const|function|class) ${name}\\b`).test(text);
  const lacksItsObject = (line, at) => line.endsWith('{') && !lines[at + 1]?.includes('let o');
  return [...new Set(names)].every(isDeclared) && !lines.some(lacksItsObject);
}

/** Drops lines while the program still runs and the two still disagree. */
export function shrink(engine, disagreement) {
  for (let best = disagreement; ; ) {
    const [next] = judge(engine, smaller(best.lines).filter(declaresItsNames)).disagreements;
    if (!next) return best;
    best = next;
  }
}
