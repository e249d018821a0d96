// The two answers for a list of programs: what V8 does, and what shapelint predicts.
// An answer is `{error}` or `{maps}`, and a map is `{reads, dictionary, elements, properties}`.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { jsonOn, scratch } from '../support/shapelint.mjs';

const OBSERVER = fileURLToPath(new URL('observe.mjs', import.meta.url));

// Inline caches from the first call, as in code that is warm enough to matter; no optimiser, which starts at a
// moment that varies from run to run.
const FLAGS = ['--allow-natives-syntax', '--no-lazy-feedback-allocation', '--no-opt', '--no-maglev'];

export function targetOf(node) {
  return `node${execFileSync(node, ['--version'], { encoding: 'utf8' }).match(/\d+/)[0]}`;
}

export function observe(node, sources) {
  const folder = scratch({ 'programs.json': JSON.stringify(sources) });
  const [programs, answersFile, printed] = ['programs.json', 'answers.json', 'printed'].map((name) => path.join(folder, name));
  // V8 prints in tiny writes, which are slow through a pipe.
  const output = fs.openSync(printed, 'w');
  execFileSync(node, [...FLAGS, OBSERVER, programs, answersFile], { stdio: ['ignore', output, 'inherit'] });
  fs.closeSync(output);

  const answers = JSON.parse(fs.readFileSync(answersFile, 'utf8'));
  const kinds = [...fs.readFileSync(printed, 'latin1').matchAll(/^DebugPrint: .*\n - map: \w+ <Map[^(]*\((\w+)\)>/gm)];
  const unnamed = answers.flatMap(({ maps = [] }) => maps).filter(({ elements }) => !elements);
  assert.equal(kinds.length, unnamed.length, 'V8 printed its objects in an unknown form');
  unnamed.forEach((map, index) => (map.elements = kinds[index][1]));
  return answers;
}

function prediction(sites, mapsById) {
  const readsById = new Map();
  for (const site of sites) {
    for (const id of site.maps) readsById.set(id, [...(readsById.get(id) ?? []), site.property]);
  }
  const maps = [...readsById].map(([id, reads]) => {
    const { dictionary, elements, properties } = mapsById.get(id);
    const isNamed = (name) => /^[a-z]\w*$/.test(name) && name !== 'length';
    return { reads, dictionary, elements, properties: dictionary ? [] : properties.filter(isNamed) };
  });
  return { maps, states: new Map(sites.map(({ property, state }) => [property, state])) };
}

/** The answers also have `states`, by read. */
export function predict(target, sources) {
  const files = Object.fromEntries(sources.map((source, index) => [`${index}.js`, source]));
  const report = jsonOn(files, ['sites', '--format', 'json', '--target', target, '.']);
  const mapsById = new Map(report.maps.map((map) => [map.id, map]));
  const sites = sources.map(() => []);
  for (const site of report.sites) {
    if (site.property.startsWith('$')) sites[parseInt(site.file, 10)].push(site);
  }
  return sites.map((own) => prediction(own, mapsById));
}
