// The item in the status bar.
import * as vscode from 'vscode';

import { documentSelector } from './protocol';
import type { Health } from './server';

/** A shorter analysis would only make the icon blink. */
const SPINNER_DELAY = 500;

interface Look {
  icon: string;
  lines: string[];
  isError?: boolean;
}

function lookOf(health: Health, document: vscode.TextDocument | undefined, isSlow: boolean): Look {
  if (health.state === 'failed') return { icon: 'error', lines: [health.reason], isError: true };
  if (health.state !== 'running') {
    return { icon: health.state === 'starting' ? 'loading~spin' : 'circle-slash', lines: [health.state] };
  }
  const { status, version, program } = health;
  const about = `Version ${version}, from ${program.origin}`;
  if (status.errors.length > 0) return { icon: 'error', lines: [...status.errors, about], isError: true };
  if (document && status.unparsed.includes(document.uri.toString())) {
    return {
      icon: 'debug-pause',
      lines: ['This file does not parse. Its findings are those from when it last did.', about],
    };
  }
  if (!status.settled && isSlow) return { icon: 'loading~spin', lines: ['Analysing', about] };
  return { icon: 'check', lines: [`${status.files} ${status.files === 1 ? 'file' : 'files'} analysed`, about] };
}

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);
  private readonly listener = vscode.window.onDidChangeActiveTextEditor(() => this.draw());
  private health: Health = { state: 'starting' };
  private timer: NodeJS.Timeout | undefined;
  private isSlow = true;

  constructor(command: string) {
    this.item.name = 'shapelint';
    this.item.command = command;
  }

  show(health: Health): void {
    this.health = health;
    clearTimeout(this.timer);
    if (health.state === 'running' && health.status.settled) {
      this.isSlow = false;
    } else {
      this.timer = setTimeout(() => {
        this.isSlow = true;
        this.draw();
      }, SPINNER_DELAY);
    }
    this.draw();
  }

  private draw(): void {
    const document = vscode.window.activeTextEditor?.document;
    const { icon, lines, isError } = lookOf(this.health, document, this.isSlow);
    this.item.text = `$(${icon}) shapelint`;
    this.item.tooltip = lines.join('\n');
    this.item.accessibilityInformation = { label: `shapelint: ${lines.join('. ')}` };
    this.item.backgroundColor = isError ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    if (isError || !document || vscode.languages.match(documentSelector, document)) this.item.show();
    else this.item.hide();
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.listener.dispose();
    this.item.dispose();
  }
}
