export type Target = 'node20' | 'node22' | 'node24' | 'node26';
export type Level = 'note' | 'warning' | 'error';

export interface Options {
  /** The folder that paths are relative to, in the call and in its result. */
  cwd?: string;
  /** The V8 version to model. */
  target?: Target;
  /** Further command-line arguments, such as `['--baseline', 'shapelint-baseline.json']`. */
  args?: readonly string[];
}

export interface AsyncOptions extends Options {
  /** Stops the analysis. */
  signal?: AbortSignal;
}

/** Lines and columns start at 1, and columns count UTF-16 code units. `file` is relative to `cwd`, with `/`. */
export interface Position {
  file: string;
  line: number;
  column: number;
}

export interface Related extends Position {
  /** `access` marks an access that suffers; those come hottest first. */
  kind: string;
  message: string;
}

/** Replaces a range, whose end is exclusive. */
export interface Edit extends Position {
  endLine: number;
  endColumn: number;
  text: string;
}

export interface Fix {
  title: string;
  /** No program could observe it. Otherwise `risk` says how one could. */
  safe: boolean;
  risk?: string;
  /** They may lie in other files than the finding. */
  edits: Edit[];
}

export interface Finding extends Position {
  rule: string;
  level: Level;
  message: string;
  endLine: number;
  /** Exclusive. */
  endColumn: number;
  related: Related[];
  fix?: Fix;
}

export interface Report {
  version: 1;
  findings: Finding[];
  /** Files that were left out in whole or in part. */
  skipped: { file: string; reason: string }[];
}

export interface Site extends Position {
  property: string;
  access: 'load' | 'store';
  state: 'monomorphic' | 'polymorphic' | 'megamorphic' | 'unknown';
  /** Ids of entries in the report's `maps`. */
  maps: number[];
  /** False where maps that are not listed may also arrive. */
  complete: boolean;
}

export interface HiddenClass {
  id: number;
  /** Where the map starts: a class name, `literal`, and so on. */
  root: string;
  properties: string[];
  dictionary: boolean;
  /** V8's name for the elements kind, such as `PACKED_SMI_ELEMENTS`. */
  elements: string;
}

export interface SitesReport {
  version: 1;
  sites: Site[];
  maps: HiddenClass[];
}

/** Findings at every level. Rejects only when the job could not be done, with the program's message. */
export function lint(paths: string | readonly string[], options?: AsyncOptions): Promise<Report>;

/** As `lint`, but blocks. */
export function lintSync(paths: string | readonly string[], options?: Options): Report;

/** Every named property access, with the maps predicted to reach it. */
export function sites(paths: string | readonly string[], options?: AsyncOptions): Promise<SitesReport>;

/** The path of the native program. Throws if there is none for this platform. */
export function binaryPath(): string;
