// Compares how shapelint reads files with how TypeScript's parser does: the whole tree that lowering consumes, then
// the named accesses, calls, awaits, yields and functions of the lowered code.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import ts from 'typescript';
import { expectedTree } from './expected-tree.mjs';

/** The name and text that TypeScript gets. A component's scripts are those that start a line, and the rest is blank. */
function scriptOf(file) {
  const text = fs.readFileSync(file, 'utf8');
  if (!/\.(vue|svelte)$/.test(file)) return { name: file, text };
  const blank = (part) => part.replace(/[^\n]+/g, (line) => ' '.repeat(Buffer.byteLength(line)));
  let [code, end, extension] = ['', 0, 'js'];
  for (const match of text.matchAll(/^(<script(?:"[^"]*"|[^">])*(?<!\/)>)([^]*?)<\/script/gm)) {
    const start = match.index + match[1].length;
    code += `${blank(text.slice(end, start))}${match[2]}\n;`;
    end = start + match[2].length + 2;
    extension = /lang=["'](tsx?)/.exec(match[1])?.[1] ?? extension;
  }
  return { name: `${file}.${extension}`, text: code };
}

function treeDifference(root, printed) {
  let next = 0;
  const describe = (label) => (label === 0 ? 'nothing more' : JSON.stringify(label.slice(0, 60)));
  const number = (label) => `NUMBER ${Number(label.slice('NUMBER '.length).replace('inf', 'Infinity'))}`;
  for (const pending = [root]; pending.length > 0; next++) {
    const { label, children, at } = pending.pop();
    const actual = printed[next] !== 0 && printed[next].startsWith('NUMBER ') ? number(printed[next]) : printed[next];
    if (actual !== label) return { at: label === 0 ? at.end : at.getStart(), message: `read ${describe(actual)} for ${describe(label)}` };
    if (label === 0) continue;
    pending.push({ label: 0, at });
    for (let i = children.length - 1; i >= 0; i--) pending.push(children[i]);
  }
  return undefined;
}

/** Whether a member is loaded, stored, both or neither, by where it stands. */
function accessesOf(parent, index) {
  const [kind] = parent.label.split(' ');
  if (parent.label === 'UNARY DELETE') return [];
  if (kind === 'UPDATE' || (kind === 'COMPOUND_ASSIGN' && index === 0)) return ['load', 'store'];
  const isTarget = ['ASSIGN', 'DEFAULT', 'FOR_EACH', 'REST'].includes(kind) ? index === 0 : kind === 'ARRAY_PATTERN' || parent.isPatternPair;
  return [isTarget ? 'store' : 'load'];
}

/** What the lowered code must do, as `[what, offset]`; and whether it does more, as for decorators and `using`. */
function expectedCode(root) {
  const events = [['module', 0]];
  const initialisers = new Set(); // Where a derived class calls the initialiser of its fields.
  let hasImplied = false;
  for (const pending = [root]; pending.length > 0;) {
    const parent = pending.pop();
    parent.children.forEach((node, index) => {
      const { label, children, at } = node;
      const [kind] = label.split(' ', 1);
      const name = (child) => child.label.slice(child.label.indexOf(' ') + 1);
      // An alias is lowered only if it is used as a value.
      if (kind === 'DECORATOR' || ts.isImportEqualsDeclaration(at) || /^(VARIABLES|FOR_EACH).* using/.test(label)) hasImplied = true;
      if (ts.isImportEqualsDeclaration(at) || label.endsWith(' ambient') && kind === 'FIELD') return;
      pending.push(node);
      node.isPatternPair = parent.label === 'OBJECT_PATTERN' && kind === 'PAIR';
      if (node.isPatternPair && children[0].label.startsWith('NAME')) events.push([`load ${name(children[0])}`, children[0].at.getStart()]);
      if (kind === 'MEMBER') events.push(...accessesOf(parent, index).map((access) => [`${access} ${name(children[1])}`, children[1].at.getStart()]));
      if (kind === 'CALL' && children[0].label !== 'IMPORT_KEYWORD') events.push([children[0].label === 'SUPER' ? 'construct' : 'call', at.end]);
      if (kind === 'CALL' && children[0].label === 'SUPER') initialisers.add(at.end);
      if (kind === 'NEW') events.push(['construct', at.end]);
      if (kind === 'AWAIT' || kind === 'YIELD') events.push([kind.toLowerCase(), at.getStart()]);
      if (kind === 'FOR_EACH' && at.awaitModifier) events.push(['await', children[1].at.getStart()]);
      if (kind === 'FUNCTION' && parent.label !== 'METHOD constructor') events.push(['function', at.end]);
      if (kind === 'METHOD' && / [gs]et$/.test(label) && children[0].label.startsWith('PRIVATE')) hasImplied = true;
    });
  }
  return { events, initialisers, hasImplied };
}

/** For each byte of the text's UTF-8, its index in the string. */
function indexOfByte(text) {
  const length = Buffer.byteLength(text);
  if (length === text.length) return (offset) => offset;
  const indexes = new Uint32Array(length + 1).fill(text.length);
  let [offset, index] = [0, 0];
  for (const character of text) {
    indexes[offset] = index;
    offset += character < '\x80' ? 1 : Buffer.byteLength(character);
    index += character.length;
  }
  return (at) => indexes[at];
}

function codeDifference(root, printed, indexOf) {
  const { events, initialisers, hasImplied } = expectedCode(root);
  const actual = new Map(printed.map(([what, offset]) => [`${what} ${indexOf(offset)}`, { what, at: indexOf(offset) }]));
  const missing = events.find(([what, at]) => !actual.has(`${what} ${at}`));
  if (missing) return { at: missing[1], message: `the lowered code lacks this ${missing[0]}` };
  for (const [what, at] of events) actual.delete(`${what} ${at}`);
  // Other classes call theirs at their name or their closing brace.
  const isInitialiser = ({ what, at }) => what === 'call' && (initialisers.has(at) || !')`'.includes(root.at.text[at - 1]));
  const extra = [...actual.values()].filter((event) => !isInitialiser(event));
  return extra.length > 0 && !hasImplied ? { at: extra[0].at, message: `the lowered code has an extra ${extra[0].what}` } : undefined;
}

// TypeScript's parser lets types pass in JavaScript, and faults the legacy octal forms that Node runs.
const LEGACY_FORMS = new Set([1121, 1487, 1488, 1489]);
const isClean = (diagnostics) => diagnostics.every(({ code }) => LEGACY_FORMS.has(code));

function hasTypesInJavaScript(source) {
  const host = { ...ts.createCompilerHost({}), getSourceFile: () => source };
  const program = ts.createProgram([source.fileName], { allowJs: true, noLib: true, noResolve: true, types: [] }, host);
  return program.getSyntacticDiagnostics(source).some(({ code }) => code >= 8000 && code < 9000);
}

function compareFile(file, { tree, code, problem }) {
  const { name, text } = scriptOf(file);
  // Every file counts as a module, so that `await` is an operator at its top level.
  const setExternalModuleIndicator = (each) => (each.externalModuleIndicator = true);
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone, setExternalModuleIndicator };
  const source = ts.createSourceFile(name, text, options, true);
  if (!isClean(source.parseDiagnostics)) return { file, outcome: 'invalid' };
  const indexOf = indexOfByte(text);
  const expected = expectedTree(source);
  const difference = problem ? { at: indexOf(problem[1]), message: problem[0] } : treeDifference(expected, tree) ?? codeDifference(expected, code, indexOf);
  if (!difference) return { file, outcome: 'same' };
  if (hasTypesInJavaScript(source)) return { file, outcome: 'invalid' };
  const { at, message } = difference;
  const { line, character } = source.getLineAndCharacterOfPosition(at);
  const excerpt = JSON.stringify(`${text.slice(Math.max(0, at - 40), at)}‸${text.slice(at, at + 60)}`);
  return { file, outcome: problem ? 'refused' : 'misread', report: `${file}:${line + 1}:${character + 1}: ${message}: ${excerpt}` };
}

/** For each file `{file, outcome, report}`. The outcome is `same`, `misread`, `refused`, or `invalid` by TypeScript. */
export function compareFiles(printer, files) {
  const { status, signal, stdout, stderr, error } = spawnSync(printer, { input: `${files.join('\n')}\n`, maxBuffer: 2 ** 31 });
  if (status !== 0) throw error ?? new Error(`${printer} ended with ${signal ?? status} among ${files.join(' ')}\n${stderr}`);
  let start = 0;
  return files.map((file) => {
    const line = stdout.toString('utf8', start, (start = stdout.indexOf('\n', start) + 1));
    return compareFile(file, JSON.parse(line));
  });
}
