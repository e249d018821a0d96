// The README shows what the program prints, and the pages' links lead somewhere.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { root, run } from '../support/shapelint.mjs';

const read = (page) => fs.readFileSync(path.join(root, page), 'utf8');
const prose = (page) => read(page).replace(/^```[^]*?^```/gm, '');
const anchorOf = (heading) => heading.toLowerCase().replace(/[^\w -]/g, '').replaceAll(' ', '-');
const anchorsIn = (page) => [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) => anchorOf(heading));

test("the README's example is real output", () => {
  const [, folder, file, shown] = /^```console\n\$ cd (\S+) .* (\S+)\n([^]*?)^```/m.exec(read('README.md'));
  assert.equal(run([file], { cwd: path.join(root, folder) }).stdout, shown);
});

test('every link between pages has its file and its heading', () => {
  const pages = fs.readdirSync(path.join(root, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
  for (const page of ['README.md', ...pages.map((name) => `docs/${name}`)]) {
    for (const [link, file, anchor] of prose(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? path.join(path.dirname(page), file) : page;
      assert.ok(fs.existsSync(path.join(root, target)), `${page}: ${link}`);
      assert.ok(!anchor || anchorsIn(target).includes(anchor), `${page}: ${link}`);
    }
  }
});
