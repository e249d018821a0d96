// VS Code in a browser: code-server with the extension installed, and Chromium to drive it.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import path from 'node:path';
import readline from 'node:readline';

import { exec, root, scratch } from '../../support/shapelint.mjs';

const { chromium } = createRequire(path.join(root, 'vscode-ext/tools/package.json'))('playwright-core');

const SETTINGS = {
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.startupEditor': 'none',
  'workbench.activityBar.location': 'hidden',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.layoutControl.enabled': false,
  'workbench.editor.enablePreviewFromQuickOpen': false,
  'window.commandCenter': false,
  'breadcrumbs.enabled': false,
  'chat.disableAIFeatures': true,
  'editor.matchBrackets': 'never',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.occurrencesHighlight': 'off',
  'editor.renderLineHighlight': 'none',
  'editor.quickSuggestions': { other: 'off' },
  'editor.suggestOnTriggerCharacters': false,
  'editor.parameterHints.enabled': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  'typescript.disableAutomaticTypeAcquisition': true,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
};

async function addressOf(server) {
  for await (const line of readline.createInterface(server.stdout)) {
    const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
    if (address) return address;
  }
  assert.fail('code-server ended before it listened');
}

/** Opens a folder, in Restricted Mode, and gives the page and a way to end it all. */
export async function openEditor(vsix, folder) {
  const home = scratch({ 'data/User/settings.json': JSON.stringify(SETTINGS) });
  const env = { EXTENSIONS_GALLERY: '{}', XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, XDG_CACHE_HOME: home };
  const folders = ['--user-data-dir', path.join(home, 'data'), '--extensions-dir', path.join(home, 'extensions')];
  const installed = exec('code-server', [...folders, '--install-extension', vsix], { env });
  assert.equal(installed.status, 0, installed.stderr);

  const options = ['--bind-addr', '127.0.0.1:0', '--auth', 'none', '--disable-telemetry', '--disable-update-check'];
  const server = spawn('code-server', [...folders, ...options], {
    env: { ...process.env, ...env },
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const endServer = () => server.exitCode === null && server.signalCode === null && process.kill(-server.pid);
  process.on('exit', endServer);
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
  const address = await addressOf(server);
  server.stdout.resume();

  const browser = await chromium.launch({
    executablePath: exec('which', ['chromium']).stdout.trim(),
    args: ['--disable-gpu', '--disable-quic'],
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 920 } });
  page.setDefaultTimeout(90_000);
  await page.goto(`${address}/?folder=${folder}`);
  async function close() {
    await browser.close();
    endServer();
    await once(server, 'exit');
  }
  return { page, close };
}
