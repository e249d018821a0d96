// Judges findings about split maps by what V8 did. fixtures/corpus/README.md defines `confirmed` and `happened`.
import { placeOf } from './corpus.mjs';

const sameOrder = (a, b) => a.keys.length === b.keys.length && a.keys.every((key, index) => b.keys[index] === key);
const sameKeys = (a, b) => a.keys.length === b.keys.length && a.keys.every((key) => b.keys.includes(key));
const comesBefore = (map, first, second) => map.keys.indexOf(first) < map.keys.indexOf(second);

// All literals of one size share a root, so among plain objects a common root does not prove a common kind.
const sameKind = (map, other) => map.root === other.root && (map.name !== 'Object' || other.keys.length === 0 || other.keys.some((key) => map.keys.includes(key)));

function fieldSplit({ file, line, endLine, subject }, { additions, linesOf }) {
  // Where a call or spread adds the property, V8 logs only that a builtin did.
  const isNamed = linesOf(file).slice(line - 1, endLine).some((text) => text.includes(`.${subject}`));
  const isHere = (at) => (at.file ? at.file === file && line <= at.line && at.line <= endLine : !isNamed);
  const stores = additions.filter((at) => at.key === subject && isHere(at));
  const roots = new Set(stores.flatMap((at) => at.roots));
  return (a, b) => roots.has(a.root) && a.keys.includes(subject) && !b.keys.includes(subject) && sameKind(a, b);
}

const orderSplit = ({ subject }) => (a, b) =>
  a.keys.includes(subject) && sameKeys(a, b) && a.keys.some((key) => comesBefore(a, subject, key) && comesBefore(b, key, subject));

const resembles = (map, { properties }) => 2 * properties.filter((key) => map.keys.includes(key)).length >= properties.length;

const constructionSplit = ({ shapes = [] }) => (a, b) =>
  sameOrder(a, b) && (a.root !== b.root || a.traits !== b.traits) && shapes.some((shape) => resembles(a, shape));

const classSplit = ({ subject }) => (a, b) =>
  a.prototype !== b.prototype && a.name === b.name && sameOrder(a, b) && (!subject || a.name === subject);

// For each rule, the test that two real maps differ in the way that a finding says. Families name no single difference.
const SPLITS = {
  'conditional-field': fieldSplit,
  'late-field': fieldSplit,
  'order-divergence': orderSplit,
  'construction-divergence': constructionSplit,
  'class-per-call': classSplit,
  'polymorphic-site': () => (a, b) => a.root !== b.root || !sameOrder(a, b),
  'megamorphic-site': () => (a, b) => a.root !== b.root || !sameOrder(a, b),
};

function happened(finding, places, truth) {
  const differ = SPLITS[finding.rule](finding, truth);
  return places.some((place) => {
    const maps = truth.mapsAt.get(place)?.filter((map) => !map.dictionary) ?? [];
    return maps.some((a) => maps.some((b) => differ(a, b)));
  });
}

// A finding is not judged when the workload ran none of the accesses that it blames, and is wrong when it blames none.
// `truth` is what `readMeetings` gives, and `linesOf` for a file's source.
export function judge(findings, sites, truth) {
  const placesIn = (...states) => new Set(sites.filter((site) => states.includes(site.state)).map(placeOf));
  const ran = new Set(sites.map(placeOf));
  const unstable = placesIn('polymorphic', 'megamorphic');
  const megamorphic = placesIn('megamorphic');
  return findings.filter((finding) => finding.rule in SPLITS).flatMap((finding) => {
    const blamed = finding.rule.endsWith('-site') ? [finding] : (finding.related ?? []).filter((at) => at.kind === 'access');
    const seen = blamed.map(placeOf).filter((place) => ran.has(place));
    if (blamed.length > 0 && seen.length === 0) return [];
    const suffered = seen.filter((place) => unstable.has(place));
    const witnesses = finding.rule === 'megamorphic-site' ? suffered.filter((place) => megamorphic.has(place)) : suffered;
    return [{ finding, confirmed: 2 * suffered.length > seen.length, happened: happened(finding, witnesses, truth) }];
  });
}
