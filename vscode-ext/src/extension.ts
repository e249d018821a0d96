import * as vscode from 'vscode';

import { TreePanel } from './panel';
import { Server } from './server';
import { StatusItem } from './status';

const MENU = [
  { label: '$(type-hierarchy-sub) Show Transition Tree', command: 'shapelint.showTransitionTree' },
  { label: '$(eye) Toggle Inlay Hints', command: 'shapelint.toggleInlayHints' },
  { label: '$(refresh) Restart Server', command: 'shapelint.restart' },
  { label: '$(output) Show Log', command: 'shapelint.showLog' },
];

let running: Server | undefined;

async function showMenu(): Promise<void> {
  const choice = await vscode.window.showQuickPick(MENU, { title: 'shapelint' });
  if (choice) await vscode.commands.executeCommand(choice.command);
}

/** Changes the setting where it is in force. */
async function toggleInlayHints(): Promise<void> {
  const settings = vscode.workspace.getConfiguration('shapelint');
  const isGlobal = settings.inspect('inlayHints')?.workspaceValue === undefined;
  await settings.update('inlayHints', !settings.get('inlayHints'), isGlobal);
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = (running = new Server(context));
  const status = new StatusItem('shapelint.showMenu');
  const panel = new TreePanel(server);
  context.subscriptions.push(
    server.log,
    status,
    panel,
    server.onHealth((health) => status.show(health)),
    vscode.commands.registerCommand('shapelint.showMenu', showMenu),
    vscode.commands.registerCommand('shapelint.showTransitionTree', () => panel.show()),
    vscode.commands.registerCommand('shapelint.toggleInlayHints', toggleInlayHints),
    vscode.commands.registerCommand('shapelint.restart', () => server.restart()),
    vscode.commands.registerCommand('shapelint.showLog', () => server.log.show(true)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (['path', 'enable', 'samples'].some((name) => change.affectsConfiguration(`shapelint.${name}`)))
        void server.restart();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
