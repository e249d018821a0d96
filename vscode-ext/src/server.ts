// Starting and stopping the language server.
import * as fs from 'node:fs';
import * as vscode from 'vscode';
import { LanguageClient, State } from 'vscode-languageclient/node';
import type { ClientCapabilities, StaticFeature } from 'vscode-languageclient/node';

import { findProgram } from './program';
import type { Program } from './program';
import { documentSelector, statusNotification } from './protocol';
import type { ServerStatus } from './protocol';

export type Health =
  | { state: 'disabled' | 'starting' }
  | { state: 'failed'; reason: string }
  | { state: 'running'; program: Program; version: string; status: ServerStatus };

const asksForStatus: StaticFeature = {
  fillClientCapabilities(capabilities: ClientCapabilities) {
    capabilities.experimental = { shapelintStatus: true };
  },
  initialize() {},
  getState: () => ({ kind: 'static' }),
  clear() {},
};

export class Server {
  readonly log = vscode.window.createOutputChannel('shapelint');
  private readonly health = new vscode.EventEmitter<Health>();
  readonly onHealth = this.health.event;
  private current: LanguageClient | undefined;
  private queue = Promise.resolve();

  constructor(private readonly context: vscode.ExtensionContext) {}

  get client(): LanguageClient | undefined {
    return this.current?.isRunning() ? this.current : undefined;
  }

  /** Restarts take turns, so that two servers never run at once. */
  restart(): Promise<void> {
    this.queue = this.queue.then(async () => {
      await this.stop();
      await this.start();
    });
    return this.queue;
  }

  async stop(): Promise<void> {
    const client = this.current;
    this.current = undefined;
    await client?.dispose().catch((error: unknown) => this.log.appendLine(`While stopping: ${String(error)}`));
  }

  private async start(): Promise<void> {
    const settings = vscode.workspace.getConfiguration('shapelint');
    if (!settings.get('enable', true)) return this.health.fire({ state: 'disabled' });
    this.health.fire({ state: 'starting' });
    const program = findProgram(this.context);
    this.log.appendLine(`Running ${program.path}, from ${program.origin}`);
    try {
      fs.accessSync(program.path, fs.constants.X_OK);
      this.current = this.createClient(program);
      await this.current.start();
    } catch (error) {
      this.fail(
        `cannot run the program from ${program.origin}: ${error instanceof Error ? error.message : String(error)}`,
      );
    }
  }

  private createClient(program: Program): LanguageClient {
    const samples = vscode.workspace.getConfiguration('shapelint').get<number | null>('samples');
    const client = new LanguageClient(
      'shapelint',
      { command: program.path, args: samples ? ['lsp', '--samples', String(samples)] : ['lsp'] },
      {
        documentSelector,
        outputChannel: this.log,
        initializationOptions: () => vscode.workspace.getConfiguration('shapelint'),
      },
    );
    client.registerFeature(asksForStatus);
    client.onNotification(statusNotification, (status) => {
      const version = client.initializeResult?.serverInfo?.version ?? '';
      this.health.fire({ state: 'running', program, version, status });
    });
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Stopped || client !== this.current) return;
      this.health.fire({ state: 'failed', reason: 'the server has stopped' });
    });
    return client;
  }

  private fail(reason: string): void {
    this.log.appendLine(reason);
    this.health.fire({ state: 'failed', reason });
    // A notification would make links of the brackets in a path.
    void vscode.window
      .showErrorMessage(`shapelint: ${reason.replaceAll('](', '] (')}`, 'Open Settings')
      .then((choice) => {
        if (choice) void vscode.commands.executeCommand('workbench.action.openSettings', 'shapelint.path');
      });
  }
}
