// Compares the states predicted from a package's TypeScript sources with those predicted from the JavaScript that
// it ships. The package's own source maps pair the accesses.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { SourceMap } from 'node:module';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { openCorpus } from '../corpus/lib/corpus.mjs';

const PACKAGES = fileURLToPath(new URL('../../fixtures/compiled-packages', import.meta.url));
const USAGE = 'usage: agreement.mjs SHAPELINT [--only NAME] [--misses] [--min SHARE]';

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const keyOf = ({ file, line, column, access, property }) => `${file}:${line}:${column} ${access} .${property}`;

// Each side is analysed in a copy with no `main` or `exports`, which would name entry points for only one of them.
function sitesOf(binary, pkg, folder, extension, compilerOptions) {
  const cwd = fs.mkdtempSync(`${pkg.root}-`);
  try {
    const filter = (file) => fs.statSync(file).isDirectory() || file.endsWith(extension) || /(?<!tsconfig.*)\.json$/.test(file);
    fs.cpSync(path.join(pkg.root, folder), path.join(cwd, folder), { recursive: true, filter });
    fs.writeFileSync(path.join(cwd, 'package.json'), '{}');
    fs.writeFileSync(path.join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    return JSON.parse(execFileSync(binary, ['sites', '--format', 'json', folder], { cwd, maxBuffer: 2 ** 30 })).sites;
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}

function placeInSources(pkg, sourceMaps, site) {
  if (!sourceMaps.has(site.file)) sourceMaps.set(site.file, new SourceMap(readJson(path.join(pkg.root, `${site.file}.map`))));
  const { originalSource = '', originalLine, originalColumn } = sourceMaps.get(site.file).findEntry(site.line - 1, site.column - 1);
  const file = path.posix.join(path.posix.dirname(site.file), originalSource);
  return { ...site, file, line: originalLine + 1, column: originalColumn + 1 };
}

function pairsOf(binary, pkg, { sources, files: [output], compilerOptions }) {
  const sourceMaps = new Map();
  const compiled = new Map(sitesOf(binary, pkg, output, '.js').map((site) => [keyOf(placeInSources(pkg, sourceMaps, site)), site.state]));
  const written = sitesOf(binary, pkg, sources, '.ts', compilerOptions);
  const pairs = written.map((site) => ({ key: keyOf(site), source: site.state, output: compiled.get(keyOf(site)) }));
  return { name: pkg.name, written: written.length, pairs: pairs.filter((pair) => pair.output) };
}

const agreement = (pairs) => pairs.filter(({ source, output }) => source === output).length / pairs.length;
const answered = (pairs) => pairs.filter(({ source, output }) => source !== 'unknown' && output !== 'unknown');
const printRow = (label, ...cells) => console.log(label.padEnd(14) + cells.map((cell) => String(cell).padStart(14)).join(''));

function main() {
  const options = { only: { type: 'string' }, misses: { type: 'boolean' }, min: { type: 'string', default: '0' } };
  const { values, positionals: [binary] } = parseArgs({ allowPositionals: true, options });
  if (!binary) throw new Error(USAGE);
  const manifest = readJson(path.join(PACKAGES, 'manifest.json'));
  const results = openCorpus(PACKAGES, values.only).packages.map((pkg) => pairsOf(path.resolve(binary), pkg, manifest[pkg.name]));

  for (const { name, pairs } of values.misses ? results : []) {
    for (const { key, source, output } of pairs) {
      if (source !== output) console.log(`${name}/${key}: ${source} from the sources, ${output} from the output`);
    }
  }
  printRow('package', 'in sources', 'in both', 'agree', 'both answer', 'agree there');
  for (const { name, written, pairs } of results) {
    printRow(name, written, pairs.length, agreement(pairs).toFixed(3), answered(pairs).length, agreement(answered(pairs)).toFixed(3));
  }
  return results.every(({ pairs }) => agreement(pairs) >= Number(values.min)) ? 0 : 1;
}

process.exitCode = main();
