// Seeded random patterns, some of them invalid, on random subjects.
let state = 1;
function draw(count) {
  state = (Math.imul(state, 1103515245) + 12345) >>> 0;
  return (state >>> 8) % count;
}
const pick = (choices) => choices[draw(choices.length)];

const ATOMS = String.raw`a a a b b . . A \w \W \d \s [ab] [^a] [a-c] [\w-] [] [^] ^ $ \b \B \1 \2 \n \x61 \141 { ]`;
const atoms = ATOMS.split(' ');
const openers = ['(', '(', '(', '(?:', '(?=', '(?!', '(?<=', '(?<!'];
const repeats = ['*', '+', '?', '{2}', '{0,2}', '*?', '+?', '??'];

function pattern(depth) {
  let source = '';
  for (let terms = 1 + draw(3); terms > 0; terms--) {
    source += depth > 0 && draw(3) === 0 ? `${pick(openers)}${pattern(depth - 1)})` : pick(atoms);
    if (draw(4) === 0) source += pick(repeats);
  }
  return depth > 0 && draw(4) === 0 ? `${source}|${pattern(depth - 1)}` : source;
}

function outcome() {
  const source = pattern(2);
  const flags = pick(['', '', 'i', 'm', 's', 'u', 'y']);
  let subject = '';
  for (let length = draw(8); length > 0; length--) subject += pick('aaabbcA \n1-');
  try {
    const found = new RegExp(source, flags).exec(subject);
    return JSON.stringify([source, flags, subject, found?.index, found]);
  } catch {
    return `${source} is invalid with '${flags}'`;
  }
}

const batch = () => Array.from({ length: 100 }, outcome);
check(batch());
check(batch());
check(batch());
check(batch());
check(batch());
