// The packed extension, used as a person would use it. Run by scripts/test-editors.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';

import { program, root, scratch, writeFiles } from '../../support/shapelint.mjs';
import { openEditor } from './code-server.mjs';

const SOURCE = `class Particle {
  constructor(x, speed, mass, glow) {
    this.x = x;
    this.speed = speed;
    this.mass = mass;
    this.glow = glow;
  }
}

function step(particles) {
  for (const particle of particles) {
    particle.x += particle.speed;
  }
}

const swarm = [];
for (let i = 0; i < 1000; i++) {
  swarm.push(new Particle(i, 2, i % 2, i % 3));
}
for (let frame = 0; frame < 600; frame++) {
  step(swarm);
}
`;

const folder = path.join(scratch(), 'particles');
const trace = path.join(folder, 'workspace-program-ran');
const installed = `node_modules/shapelint/npm/native/${process.platform}-${process.arch}/bin/shapelint`;
writeFiles(folder, {
  'particle.js': SOURCE,
  'node_modules/shapelint/package.json': '{"name": "shapelint"}',
  [installed]: `#!/bin/sh\ntouch '${trace}'\nexec '${program}' "$@"\n`,
  '.vscode/settings.json': JSON.stringify({ 'shapelint.path': path.join(folder, installed) }),
});
fs.chmodSync(path.join(folder, installed), 0o755);

const { page, close } = await openEditor(process.env.VSIX, folder);
const code = page.locator('.editor-instance .view-lines');
const squiggles = page.locator('.editor-instance .squiggly-warning');
const tree = page.frameLocator('iframe.webview').frameLocator('iframe#active-frame');
const status = (label) => page.locator('.statusbar-item').getByLabel(label).first();
const shoot = (name) => page.screenshot({ path: path.join(root, 'build/screenshots', `${name}.png`) });

async function pick(text, title = text) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(text);
  await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: title }).waitFor();
  await page.keyboard.press('Enter');
}

const command = (title) => pick(`>${title}`, title);
const goTo = (line, column) => pick(`:${line}:${column}`, `line ${line}`);

await test('VS Code', async (t) => {
  t.after(close);
  // Each step builds on the last, so a failure ends the run.
  let hasFailed = false;
  const step = (name, body) =>
    t.test(name, { skip: hasFailed }, () =>
      body().catch(async (error) => {
        hasFailed = true;
        await shoot('failure');
        throw error;
      }),
    );

  await step("runs its own program in Restricted Mode, and not the workspace's", async () => {
    await page.getByRole('treeitem', { name: 'particle.js' }).dblclick();
    await status(/shapelint: 1 file analysed.*from the extension/).waitFor();
    assert.ok(!fs.existsSync(trace));
    assert.equal(await squiggles.count(), 0);
    await command('View: Toggle Primary Side Bar Visibility');
  });

  await step('shows a squiggle and a hint as a condition is typed', async () => {
    await goTo(5, 5);
    await page.keyboard.type('if (mass) ', { delay: 40 });
    await squiggles.first().waitFor();
    await code.getByText('2 shapes').first().waitFor();
    await goTo(6, 5);
    await page.keyboard.type('if (glow) ', { delay: 40 });
    await code.getByText('4 shapes').first().waitFor();
  });

  await step('explains an access in a hover', async () => {
    await goTo(12, 29);
    await command('Show or Focus Hover');
    await page.locator('.monaco-hover', { hasText: /polymorphic[^]*mass[^]*glow/ }).waitFor();
    await shoot('hover');
    await page.keyboard.press('Escape');
  });

  await step('draws the tree under the cursor, with links to the code', async () => {
    await command('shapelint: Show Transition Tree');
    await tree.getByRole('heading', { name: /speed.*polymorphic/ }).waitFor();
    // Playwright's own click needs scripts, which the panel does not allow.
    const link = await tree.locator('svg a', { hasText: 'particle.js:6' }).last().boundingBox();
    await page.mouse.click(link.x + link.width / 2, link.y + link.height / 2);
    await status(/Ln 6, Col/).waitFor();
    await command('Problems: Focus on Problems View');
    await page.locator('.markers-panel', { hasText: /conditional-field[^]*4 shapes reach this access/ }).waitFor();
    await tree.getByRole('heading', { name: /speed.*polymorphic/ }).waitFor();
    await command('View: Focus First Editor Group');
    await goTo(12, 29);
    await page.mouse.move(400, 15);
    await shoot('panel');
  });

  await step('applies a quick fix, which the panel follows', async () => {
    await goTo(5, 22);
    await command('Quick Fix...');
    await page.locator('.action-widget', { hasText: 'Suppress conditional-field on this line' }).waitFor();
    await shoot('quick-fix');
    await page.keyboard.press('Enter');
    await code.getByText('4 shapes').first().waitFor({ state: 'detached' });
    await tree.getByRole('heading', { name: /monomorphic/ }).waitFor();
    await squiggles.first().waitFor({ state: 'detached' });
    await shoot('fixed');
    await page.keyboard.press('Control+z');
    await code.getByText('4 shapes').first().waitFor();
  });

  await step('switches hints off', async () => {
    await command('shapelint: Toggle Inlay Hints');
    await code.getByText('4 shapes').first().waitFor({ state: 'detached' });
    await squiggles.first().waitFor();
  });

  await step('watches the configuration', async () => {
    writeFiles(folder, { 'shapelint.json': '{"target": "node2"}' });
    await status(/shapelint: shapelint\.json:1/).waitFor();
    writeFiles(folder, { 'shapelint.json': '{"rules": {"conditional-field": "error"}}' });
    await page.locator('.editor-instance .squiggly-error').first().waitFor();
  });

  await step("runs the workspace's program once it is trusted, and restarts", async () => {
    await command('Workspaces: Manage Workspace Trust');
    await page
      .locator('.workspace-trust-editor')
      .getByRole('button', { name: /^Trust\b/ })
      .first()
      .click();
    await status(/shapelint: .*from the setting/).waitFor();
    writeFiles(folder, { '.vscode/settings.json': '{}' });
    await status(/shapelint: 1 file analysed.*from the workspace/).waitFor();
    fs.rmSync(trace);
    await command('shapelint: Restart Server');
    for (let tries = 0; !fs.existsSync(trace) && tries < 600; tries++) await page.waitForTimeout(100);
    assert.ok(fs.existsSync(trace));
    await status(/shapelint: 1 file analysed/).waitFor();
  });
});
