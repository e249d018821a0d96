// Finding the program to run.
import * as fs from 'node:fs';
import { createRequire } from 'node:module';
import * as os from 'node:os';
import * as path from 'node:path';
import * as vscode from 'vscode';

export interface Program {
  path: string;
  origin: 'the setting shapelint.path' | 'the workspace' | 'the extension';
}

const platform = `${process.platform}-${process.arch}`;
const executable = process.platform === 'win32' ? 'bin/shapelint.exe' : 'bin/shapelint';

function resolveFrom(file: string, request: string): string | undefined {
  try {
    return createRequire(file).resolve(request);
  } catch {
    return undefined;
  }
}

/** The native program of the npm package that a folder has installed. None of the package's code runs. */
function installedIn(folder: string): string | undefined {
  const manifest = resolveFrom(path.join(folder, 'package.json'), 'shapelint/package.json');
  if (manifest === undefined) return undefined;
  const built = path.join(path.dirname(manifest), 'npm/native', platform, executable);
  return fs.existsSync(built) ? built : resolveFrom(manifest, `@shapelint/${platform}/${executable}`);
}

/** In Restricted Mode, VS Code itself leaves out a `shapelint.path` that the workspace sets. */
export function findProgram(context: vscode.ExtensionContext): Program {
  const trusted = vscode.workspace.isTrusted ? (vscode.workspace.workspaceFolders ?? []) : [];
  const folders = trusted.map((folder) => folder.uri.fsPath);
  const configured = vscode.workspace.getConfiguration('shapelint').get('path', '');
  const named = configured.replace(/^~(?=[\\/])/, () => os.homedir());
  // Even the user's own relative path would lead into the workspace.
  if (path.isAbsolute(named) || (named !== '' && folders[0] !== undefined)) {
    return { path: path.resolve(folders[0] ?? '', named), origin: 'the setting shapelint.path' };
  }
  const installed = folders.map(installedIn).find((found) => found !== undefined);
  if (installed !== undefined) return { path: installed, origin: 'the workspace' };
  return { path: context.asAbsolutePath(executable), origin: 'the extension' };
}
