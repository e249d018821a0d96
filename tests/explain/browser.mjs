// The HTML report in Chromium. scripts/test-browser runs this; SCREENSHOTS names a folder for pictures of it.
import assert from 'node:assert/strict';
import path from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { root, run, scratch } from '../support/shapelint.mjs';
import { MARKUP_FILE, MARKUP_KEY, MARKUP_PROJECT } from './markup.mjs';

/* global document, window */

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/** The page's own policy is lifted, so that escaping alone has to keep users' text harmless. */
async function open(name, cwd, args, options = {}) {
  const file = path.join(scratch(), `${name}.html`);
  assert.ok(run([...args, '--format', 'html', '--output-file', file], { cwd }).status < 2);
  const page = await browser.newPage({ bypassCSP: true, ...options });
  const requests = [];
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  assert.deepEqual(requests, [pathToFileURL(file).href]);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
  return page;
}

for (const [name, args] of [['report', ['.']], ['explanation', ['explain', `${MARKUP_FILE}:7`]]]) {
  test(`markup in names stays text in the ${name}`, async () => {
    const page = await open(name, scratch(MARKUP_PROJECT), args);
    assert.equal(await page.evaluate(() => window.pwned), undefined);
    assert.equal(await page.locator('img, script, u').count(), 0);
    assert.ok((await page.locator('.layout th').allTextContents()).includes(MARKUP_KEY));
    assert.ok((await page.locator('.place').first().textContent()).startsWith(MARKUP_FILE));
  });
}

test('on the field cases, text keeps to its box, boxes keep apart, and a phone needs no scrolling sideways', async () => {
  const page = await open('field', path.join(root, 'fixtures'), ['field'], { viewport: { width: 400, height: 900 } });
  assert.ok((await page.locator('svg').count()) > 20);
  const faults = await page.evaluate(() => {
    const found = [];
    for (const svg of document.querySelectorAll('svg')) {
      const boxes = [...svg.querySelectorAll('rect')].map((rect) => rect.getBBox());
      const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
      if (boxes.some((a) => boxes.some((b) => a !== b && overlap(a, b)))) found.push(`overlap in ${svg.textContent}`);
      for (const text of svg.querySelectorAll('text')) {
        const [inner, outer] = [text.getBBox(), text.closest('g').querySelector('rect').getBBox()];
        if (inner.x + inner.width > outer.x + outer.width) found.push(text.textContent);
      }
    }
    return found;
  });
  assert.deepEqual(faults, []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth));

  await page.locator('#F1 svg a').first().click();
  assert.ok(await page.locator('.line:target').isVisible(), 'a link in the picture opens its file');
});
