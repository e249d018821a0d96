// What the server adds to the protocol. docs/editors.md describes it.
import { NotificationType, RequestType } from 'vscode-languageclient/node';
import type { Location, TextDocumentPositionParams } from 'vscode-languageclient/node';

export const languages = ['javascript', 'javascriptreact', 'typescript', 'typescriptreact', 'vue', 'svelte'];

export const documentSelector = languages.flatMap((language) =>
  ['file', 'untitled'].map((scheme) => ({ language, scheme })),
);

export interface ServerStatus {
  settled: boolean;
  files: number;
  errors: string[];
  /** The URIs of buffers whose latest edit does not parse. */
  unparsed: string[];
}

export const statusNotification = new NotificationType<ServerStatus>('shapelint/status');

export interface TransitionTree {
  html: string;
  /** A link in the page runs `linkCommand` with an index in this list. */
  locations: Location[];
}

export const transitionTreeRequest = new RequestType<
  TextDocumentPositionParams & { linkCommand: string },
  TransitionTree | null,
  void
>('shapelint/transitionTree');
