// A small editor: it starts `shapelint lsp` and speaks to it over real pipes.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

import { program, run, scratch } from '../support/shapelint.mjs';

export const CAPABILITIES = {
  textDocument: {
    publishDiagnostics: {
      relatedInformation: true,
      versionSupport: true,
      codeDescriptionSupport: true,
      tagSupport: { valueSet: [1] },
    },
    hover: { contentFormat: ['markdown'] },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ['quickfix'] } } },
  },
  workspace: { didChangeWatchedFiles: { dynamicRegistration: true } },
};

/** The usual capabilities, with those of `more` laid over each section. */
export function capable(more) {
  const sections = Object.entries(more).map(([name, section]) => [name, { ...CAPABILITIES[name], ...section }]);
  return { ...CAPABILITIES, ...Object.fromEntries(sections) };
}

export const frame = (body) => `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;

export function positionAt(text, offset) {
  const lines = text.slice(0, offset).split(/\r\n|\r|\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}

export function offsetAt(text, { line, character }) {
  return (
    text
      .split(/(?<=\r\n|\r(?!\n)|\n)/)
      .slice(0, line)
      .join('').length + character
  );
}

export const textIn = (text, { start, end }) => text.slice(offsetAt(text, start), offsetAt(text, end));

export function applyEdits(text, edits) {
  return edits.reduceRight(
    (edited, { range, newText }) =>
      edited.slice(0, offsetAt(text, range.start)) + newText + edited.slice(offsetAt(text, range.end)),
    text,
  );
}

export class Client {
  /** Every message from the server, in order. */
  messages = [];
  /** By URI, the latest diagnostics that were pushed. */
  pushed = new Map();
  buffers = new Map();
  /** The answer to `workspace/configuration`. */
  settings = null;
  #waiters = new Set();
  #unread = Buffer.alloc(0);
  #lastId = 0;

  constructor(folder, args = []) {
    this.folder = folder;
    this.child = spawn(program, ['lsp', ...args], { env: { ...process.env, XDG_CACHE_HOME: scratch() } });
    this.stderr = '';
    this.child.stderr.on('data', (data) => (this.stderr += data));
    this.child.stdout.on('data', (data) => this.#read(data));
    this.ended = once(this.child, 'close').then(([status, signal]) => {
      for (const { reject } of this.#waiters)
        reject(new Error(`the server ended (${status ?? signal})\n${this.stderr}`));
      return status ?? signal;
    });
  }

  #read(data) {
    this.#unread = Buffer.concat([this.#unread, data]);
    for (let end; (end = this.#unread.indexOf('\r\n\r\n')) >= 0;) {
      const header = /^Content-Length: (\d+)$/.exec(this.#unread.toString('latin1', 0, end));
      assert.ok(header, `not a header: ${this.#unread.subarray(0, end)}`);
      const next = end + 4 + Number(header[1]);
      if (this.#unread.length < next) return;
      const body = new TextDecoder('utf-8', { fatal: true }).decode(this.#unread.subarray(end + 4, next));
      this.#unread = this.#unread.subarray(next);
      this.#take(JSON.parse(body));
    }
  }

  #take(message) {
    assert.equal(message.jsonrpc, '2.0');
    this.messages.push(message);
    if (message.method === 'textDocument/publishDiagnostics')
      this.pushed.set(message.params.uri, message.params.diagnostics);
    if (message.method && message.id !== undefined && this.child.stdin.writable) {
      this.send({ id: message.id, result: message.method === 'workspace/configuration' ? [this.settings] : null });
    }
    for (const waiter of this.#waiters) {
      if (!waiter.test(message)) continue;
      this.#waiters.delete(waiter);
      waiter.resolve(message);
    }
  }

  /** The next message that passes the test. The limit only keeps a fault from hanging the suite. */
  next(test) {
    return new Promise((resolve, reject) => {
      this.#waiters.add({ test, resolve, reject });
      setTimeout(() => reject(new Error(`no message came for ${test}`)), 300_000).unref();
    });
  }

  paramsOf = (method) => this.messages.filter((message) => message.method === method).map(({ params }) => params);
  write = (bytes) => this.child.stdin.write(bytes);
  send = (message) => this.write(frame(JSON.stringify({ jsonrpc: '2.0', ...message })));
  notify = (method, params) => this.send({ method, params });

  /** The whole response. */
  call(method, params, id = ++this.#lastId) {
    this.send({ id, method, params });
    return this.next((message) => message.id === id && !message.method);
  }

  async request(method, params) {
    const response = await this.call(method, params);
    assert.equal(response.error, undefined);
    return response.result;
  }

  async initialize(params = {}) {
    const rootUri = this.folder && pathToFileURL(this.folder).href;
    const result = await this.request('initialize', {
      processId: null,
      rootUri,
      capabilities: CAPABILITIES,
      ...params,
    });
    this.notify('initialized', {});
    return result;
  }

  /** Ends the session properly, so that a sanitizer's report or a leak fails the test. */
  async stop() {
    await this.request('shutdown');
    this.notify('exit');
    assert.equal(await this.ended, 0, this.stderr);
    assert.equal(this.stderr, '');
  }

  settle = () => this.request('shapelint/settle');

  /** Code actions wait for the draft of the whole project, and no longer. */
  drafted(name) {
    const range = { start: { line: 0, character: 0 }, end: { line: 0, character: 0 } };
    return this.request('textDocument/codeAction', { ...this.document(name), range, context: { diagnostics: [] } });
  }

  /** A name is a path in the folder, or a URI. */
  uri = (name) => (/^\w+:/.test(name) ? name : pathToFileURL(path.resolve(this.folder ?? '', name)).href);
  document = (name) => ({ textDocument: { uri: this.uri(name) } });
  text = (name) => this.buffers.get(this.uri(name)).text;
  diagnostics = (name) => this.pushed.get(this.uri(name)) ?? [];
  rules = (name) => this.diagnostics(name).map(({ code }) => code);
  pushes = (name) => this.paramsOf('textDocument/publishDiagnostics').filter(({ uri }) => uri === this.uri(name));

  open(name, text = fs.readFileSync(path.resolve(this.folder ?? '', name), 'utf8'), languageId = 'javascript') {
    this.buffers.set(this.uri(name), { text, version: 1 });
    this.notify('textDocument/didOpen', { textDocument: { uri: this.uri(name), languageId, version: 1, text } });
  }

  close(name) {
    this.buffers.delete(this.uri(name));
    this.notify('textDocument/didClose', this.document(name));
  }

  /** Sends changes that lead to `text`, and gives the new version. */
  change(name, text, contentChanges = [{ text }]) {
    const buffer = Object.assign(this.buffers.get(this.uri(name)), { text });
    this.notify('textDocument/didChange', {
      textDocument: { uri: this.uri(name), version: ++buffer.version },
      contentChanges,
    });
    return buffer.version;
  }

  splice(name, start, end, text) {
    const old = this.text(name);
    const range = { start: positionAt(old, start), end: positionAt(old, end) };
    return this.change(name, old.slice(0, start) + text + old.slice(end), [{ range, text }]);
  }

  find(name, needle) {
    const offset = this.text(name).indexOf(needle);
    assert.ok(offset >= 0, `${name} lacks ${needle}`);
    return offset;
  }

  replace(name, needle, text) {
    const start = this.find(name, needle);
    return this.splice(name, start, start + needle.length, text);
  }

  /** The parameters for the place that `|` marks in `needle`. */
  at(name, needle) {
    const offset = this.find(name, needle.replace('|', '')) + Math.max(needle.indexOf('|'), 0);
    return { ...this.document(name), position: positionAt(this.text(name), offset) };
  }

  /** The next diagnostics that are pushed for this version, and pass the test. */
  async pushOf(name, version, test = () => true) {
    const { params } = await this.next(
      ({ method, params }) =>
        method === 'textDocument/publishDiagnostics' &&
        params.uri === this.uri(name) &&
        params.version === version &&
        test(params.diagnostics),
    );
    return params.diagnostics;
  }

  touched(name, type = 2) {
    this.notify('workspace/didChangeWatchedFiles', { changes: [{ uri: this.uri(name), type }] });
  }
}

/** A client on a new folder with these files, which is stopped when the test ends. */
export async function start(t, files, { args, ...params } = {}) {
  const client = new Client(files && scratch(files), args);
  t.after(() => client.stop().finally(() => client.child.kill()));
  client.initialized = await client.initialize(params);
  return client;
}

const SEVERITIES = { error: 1, warning: 2, note: 4 };
const place = (uri, { line, character }) => `${uri}:${line + 1}:${character + 1}`;

/** What was pushed must be what the command line reports for the folder with the buffers saved. Gives the count. */
export function assertEqualsCommandLine(client, ...args) {
  const copy = scratch();
  fs.cpSync(client.folder, copy, { recursive: true });
  for (const [uri, { text }] of client.buffers)
    fs.writeFileSync(new URL(uri.replace(client.uri('.'), pathToFileURL(copy).href)), text);
  const expected = JSON.parse(run(['--format', 'json', ...args], { cwd: copy }).stdout).findings.map((finding) => [
    `${client.uri(finding.file)}:${finding.line}:${finding.column}`,
    `:${finding.endLine}:${finding.endColumn}`,
    finding.rule,
    SEVERITIES[finding.level],
    finding.message,
    finding.related.map(({ file, line, column, message }) => `${client.uri(file)}:${line}:${column} ${message}`),
  ]);
  const actual = [...client.pushed].flatMap(([uri, diagnostics]) =>
    diagnostics.map(({ range, code, severity, message, relatedInformation = [] }) => [
      place(uri, range.start),
      place('', range.end),
      code,
      severity,
      message.split('\n')[0],
      relatedInformation.map(({ location, message }) => `${place(location.uri, location.range.start)} ${message}`),
    ]),
  );
  assert.deepEqual(actual.sort(), expected.sort());
  return expected.length;
}
