export type Target = 'node20' | 'node22' | 'node24' | 'node26' | 'chrome';
export type Level = 'note' | 'warning' | 'error';

export interface Options {
  /** The folder that paths are relative to, in the call and in its result. */
  cwd?: string;
  /** The V8 version to model. By default, that of the configuration or of the project's own Node. */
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

export interface Range extends Position {
  endLine: number;
  /** Exclusive. */
  endColumn: number;
}

export interface Related extends Range {
  /** `access` marks an access that suffers; those come hottest first. */
  kind: string;
  message: string;
}

/** One of the maps that meet. */
export interface Shape {
  root: string;
  properties: string[];
  /** The properties that set it apart from the other shapes. */
  differing: string[];
  detail?: string;
  creation?: Position;
}

/** Replaces a range. */
export interface Edit extends Range {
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

export interface Finding extends Range {
  rule: string;
  level: Level;
  message: string;
  /** The names of the enclosing functions, joined by `.`. May be empty. */
  function: string;
  /** The property or class concerned. May be empty. */
  subject: string;
  cost?: string;
  /** Where it was seen: in tests, a workload, start-up or made-up calls. */
  evidence?: string;
  help?: string;
  /** From 0 to 1. */
  confidence: number;
  /** Its place among the findings, from 1: errors, then warnings, then notes, each with the costliest first. */
  rank: number;
  /** Its estimated share of the time, from 0 to 1, and what the executions behind that come from. */
  share: number;
  shareBasis: 'guessed' | 'clients' | 'measured';
  /** With `--profile` or a measured run: what that shows, and the share of its time, from 0 to 1. */
  measured?: string;
  timeShare?: number;
  related: Related[];
  shapes: Shape[];
  fix?: Fix;
}

/** A file that was left out in whole or in part. */
export interface Skipped {
  file: string;
  reason: string;
}

/** A target that some of the files were analysed for. */
export interface TargetUse {
  target: Target;
  /** `--target`, or the file that states it. Absent for the default. */
  source?: string;
  /** The major version of Node that `source` names, if that one is not modelled. */
  nearestTo?: number;
  files: number;
}

export interface UnresolvedImport {
  /** The importer. */
  file: string;
  specifier: string;
  /** A `package.json` lists it, and it is not installed. */
  needsInstall: boolean;
}

export interface Summary {
  /** That of most files. */
  target: Target;
  /** `--target`, or the file that states it. Absent for the default. */
  targetSource?: string;
  /** Several where the packages of a monorepo differ. */
  targets: TargetUse[];
  files: number;
  functions: number;
  reachedFunctions: number;
  /** The tests and examples that were found, and those that were interpreted to their end. */
  tests: number;
  finishedTests: number;
  /** The same for benchmarks and named clients. */
  workloads: number;
  finishedWorkloads: number;
  /** Findings that comments hide. */
  suppressed: number;
  /** Warnings and errors that a baseline or revision hides. */
  known: number;
  /** The named accesses, leaving out those of tests that were not run. */
  accesses: number;
  /** Those for which the analysis predicts no map, so that no finding can rest on them. */
  unknownAccesses: number;
  unresolvedImports: UnresolvedImport[];
  /** The budgets that cut the analysis short, by name. */
  spentBudgets: string[];
}

/** Where one part of a measured run went. All but `samples` are shares of it, from 0 to 1. */
export interface Period {
  samples: number;
  /** What shapes cost in the analysed files: the sum of `expenses`. */
  share: number;
  expenses: Record<string, number>;
  /** The inline checks of polymorphic accesses. */
  checks: number;
  /** What shapes cost in all other code. */
  outside: number;
  /** The other work of the analysed files. */
  own: number;
  collector: number;
  compiler: number;
}

/** A run that `shapelint measure` took or saved. */
export interface Run {
  /** What shapes cost in the steady state, from 0 to 1. */
  share: number;
  seconds: number;
  startup: Period;
  steady: Period;
  v8: string;
  processes: number;
  /** The busiest: the share of the steady state that each took, and the part of that which shapes cost. */
  functions: (Partial<Position> & { name: string; time: number; share: number })[];
  /** Of a command that was just measured. */
  exitStatus?: number;
  /** Of a saved run. */
  file?: string;
  stale?: { places: number; share: number; files: string[] };
}

export interface Report {
  version: 1;
  findings: Finding[];
  skipped: Skipped[];
  run?: Run;
  summary: Summary;
}

export interface Site extends Position {
  property: string;
  access: 'load' | 'store';
  state: 'monomorphic' | 'polymorphic' | 'megamorphic' | 'unknown';
  /** Ids of entries in the report's `maps`. */
  maps: number[];
  /** False where maps that are not listed may also arrive. */
  complete: boolean;
  /** In the state, from 0 to 1. */
  /** Its expected executions, for comparing accesses. */
  heat: number;
  confidence: number;
  /** Why the state is `unknown`. */
  reason?: 'not-reached' | 'unknown-value';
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

/** A keyed access, an enumeration or a copy. docs/output.md lists the mechanisms. */
export interface Operation extends Position {
  operation: 'load' | 'store' | 'in' | 'has-own' | 'visit' | 'for-in' | 'keys' | 'clone' | 'spread' | 'rest' | 'assign' | 'define' | 'import';
  /** How V8 is expected to do it: `cached`, `unknown`, or a slow way such as `several-names`. */
  mechanism: string;
}

export interface SitesReport {
  version: 1;
  sites: Site[];
  maps: HiddenClass[];
  operations: Operation[];
  skipped: Skipped[];
}

/** Findings at every level. Rejects only when the job could not be done, with the program's message. */
export function lint(paths: string | readonly string[], options?: AsyncOptions): Promise<Report>;

/** As `lint`, but blocks. */
export function lintSync(paths: string | readonly string[], options?: Options): Report;

/** Every named property access, with the maps predicted to reach it. */
export function sites(paths: string | readonly string[], options?: AsyncOptions): Promise<SitesReport>;

/** The path of the native program. Throws if there is none for this platform. */
export function binaryPath(): string;
