// truth/NAME.maps.json: the real maps that met at each unstable access, and the lines that added their properties.
import fs from 'node:fs';

const VERSION = 1;

// Numbers things in the order of first use, so that the file holds no addresses.
function numbering() {
  const ids = new Map();
  const idOf = (thing) => ids.get(thing) ?? ids.set(thing, ids.size).get(thing);
  return Object.assign(idOf, { ids });
}

// `meetings` has a Set of maps for each place. A deprecated map and its successor are described alike, and become one.
export function writeMeetings(file, meetings, additions) {
  const [rootId, prototypeId, mapId] = [numbering(), numbering(), numbering()];
  const describe = ({ root, name, keys, traits, dictionary }) => JSON.stringify({
    root: rootId(root), prototype: prototypeId(root.prototype ?? root), name, keys, traits: traits || undefined, dictionary: dictionary || undefined,
  });
  const idsOf = (maps) => [...new Set([...maps].filter((map) => !map.string).map((map) => mapId(describe(map))))].sort((a, b) => a - b);
  const met = [...Map.groupBy(meetings.keys(), (place) => idsOf(meetings.get(place)).join())]
    .map(([ids, at]) => `{"maps":[${ids}],"at":${JSON.stringify(at)}}`);

  const mapsByRoot = Map.groupBy([...mapId.ids.keys()].map((text) => JSON.parse(text)), (map) => map.root);
  const relevant = additions.filter(({ root, key }) => mapsByRoot.get(rootId.ids.get(root))?.some((map) => map.keys.includes(key)));
  const added = [...Map.groupBy(relevant, ({ file: source, line, key }) => JSON.stringify({ file: source, line, key }))]
    .map(([store, all]) => JSON.stringify({ ...JSON.parse(store), roots: [...new Set(all.map(({ root }) => rootId(root)))] }));
  const list = (rows) => `[\n${rows.join(',\n')}\n]`;
  fs.writeFileSync(file, `{"version":${VERSION},"maps":${list([...mapId.ids.keys()])},"meetings":${list(met)},"additions":${list(added)}}\n`);
}

export function readMeetings(file) {
  const { version, maps, meetings, additions } = JSON.parse(fs.readFileSync(file, 'utf8'));
  if (version !== VERSION) throw new Error(`${file} has version ${version}, not ${VERSION}: record it again`);
  const mapsAt = new Map(meetings.flatMap((meeting) => meeting.at.map((place) => [place, meeting.maps.map((id) => maps[id])])));
  return { mapsAt, additions };
}
