// Lays out two copies of a package, and its workload as a function that can be run on either.
import fs from 'node:fs';
import path from 'node:path';

export const SIDES = ['before', 'after'];

// The workloads read their inputs from packages/, which stays the original for both sides.
export function stage(acorn, folder, cache, workloads, pkg) {
  fs.cpSync(workloads, path.join(folder, 'run'), { recursive: true });
  for (const name of ['packages', 'node_modules']) fs.symlinkSync(path.join(cache, name), path.join(folder, name));
  const source = fs.readFileSync(path.join(workloads, `${pkg.name}.mjs`), 'utf8');
  for (const side of SIDES) {
    fs.cpSync(pkg.root, copyOf(folder, side), { recursive: true });
    const own = source.replaceAll(`../packages/${pkg.name}/`, `../${side}/package/`);
    if (own === source) throw new Error(`the workload of ${pkg.name} does not import it`);
    fs.writeFileSync(workloadOf(folder, side, 'client'), own);
    fs.writeFileSync(workloadOf(folder, side, 'plain'), asFunction(acorn, own, false));
    fs.writeFileSync(workloadOf(folder, side, 'noted'), asFunction(acorn, own, true));
  }
}

export const copyOf = (folder, side) => path.join(folder, side, 'package');
export const workloadOf = (folder, side, form) => path.join(folder, 'run', `${side}-${form}.mjs`);

// With `isNoted`, the value of each call in the workload passes through the function's argument.
function asFunction(acorn, source, isNoted) {
  const tree = acorn.parse(source, { ecmaVersion: 'latest', sourceType: 'module', locations: true });
  const imports = tree.body.filter((node) => node.type === 'ImportDeclaration');
  const edits = imports.map((node) => [node.start, node.end, '']);
  const isCall = (node) => /^(Call|New|Await)Expression$/.test(node.type) && node.callee?.type !== 'Super';
  (function visit(node, isInChain) {
    const isChain = node.type === 'ChainExpression';
    const isWrapped = isNoted && !isInChain && (isChain || isCall(node));
    if (isWrapped) edits.push([node.start, node.start, `$note(${node.loc.start.line}, `]);
    for (const [key, value] of Object.entries(node)) {
      const continues = isChain || (isInChain && (key === 'object' || key === 'callee'));
      for (const child of [value].flat()) if (child instanceof acorn.Node) visit(child, continues);
    }
    if (isWrapped) edits.push([node.end, node.end, ')']);
  })(tree, false);

  let body = '';
  let done = 0;
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0])) {
    body += source.slice(done, start) + text;
    done = end;
  }
  const head = imports.map((node) => source.slice(node.start, node.end)).join('\n');
  return `${head}\nexport default async function ($note) {\n${body}${source.slice(done)}\n}\n`;
}
