// The panel that draws the transition tree for the code under the cursor. The server renders the page.
import * as vscode from 'vscode';

import { documentSelector, transitionTreeRequest } from './protocol';
import type { Server } from './server';

const LINK_COMMAND = 'shapelint.revealPlace';
const FOLLOW_DELAY = 120;

const INVITATION = `<!DOCTYPE html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<p>Put the cursor on a property access, an object literal or a constructor to see its maps.</p>`;

export class TreePanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private editor: vscode.TextEditor | undefined;
  private locations: vscode.Location[] = [];
  private timer: NodeJS.Timeout | undefined;
  private asking: vscode.CancellationTokenSource | undefined;
  /** Following a link moves the cursor, which must not replace the tree that is being read. */
  private pin: 'revealing' | vscode.Location | undefined;
  /** The code has been analysed again since the tree was drawn. */
  private isOutdated = false;
  private readonly listeners: vscode.Disposable[];

  constructor(private readonly server: Server) {
    this.listeners = [
      vscode.commands.registerCommand(LINK_COMMAND, (index: number) => this.reveal(index)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      server.onHealth((health) => {
        if (health.state !== 'running' || !health.status.settled) return;
        this.isOutdated = true;
        this.follow(this.editor);
      }),
    ];
  }

  show(): void {
    this.pin = undefined;
    this.panel ??= this.create();
    this.panel.reveal(undefined, true);
    this.follow(vscode.window.activeTextEditor ?? this.editor);
  }

  private create(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel(
      'shapelint.transitionTree',
      'Transition Tree',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableCommandUris: [LINK_COMMAND], enableFindWidget: true, localResourceRoots: [] },
    );
    panel.webview.html = INVITATION;
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!this.panel || !editor || !vscode.languages.match(documentSelector, editor.document)) return;
    this.editor = editor;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.draw(editor), FOLLOW_DELAY);
  }

  private isPinned({ document, selection }: vscode.TextEditor): boolean {
    if (this.pin === 'revealing') return true;
    if (this.isOutdated || this.pin?.uri.toString() !== document.uri.toString()) return false;
    return selection.isEqual(this.pin.range);
  }

  /** Where there is nothing to draw, the last tree stays for as long as it holds. */
  private async draw(editor: vscode.TextEditor): Promise<void> {
    const client = this.server.client;
    if (!client || editor.document.isClosed || this.isPinned(editor)) return;
    this.pin = undefined;
    this.asking?.cancel();
    const { token } = (this.asking = new vscode.CancellationTokenSource());
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    // A request fails when an edit or a restart overtakes it, and either is followed by another.
    const tree = await client
      .sendRequest(transitionTreeRequest, { ...place, linkCommand: LINK_COMMAND }, token)
      .catch(() => undefined);
    if (tree === undefined || (tree === null && !this.isOutdated) || token.isCancellationRequested || !this.panel)
      return;
    this.isOutdated = false;
    this.locations = tree?.locations.map((location) => client.protocol2CodeConverter.asLocation(location)) ?? [];
    this.panel.webview.html = tree?.html ?? INVITATION;
  }

  private async reveal(index: number): Promise<void> {
    const location = this.locations[index];
    if (!location) return;
    const viewColumn = this.editor?.viewColumn ?? vscode.ViewColumn.One;
    this.pin = 'revealing';
    try {
      await vscode.window.showTextDocument(location.uri, { selection: location.range, viewColumn });
    } finally {
      this.pin = location;
    }
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.panel?.dispose();
    for (const listener of this.listeners) listener.dispose();
  }
}
