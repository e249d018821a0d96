import type { ESLint, Linter } from 'eslint';
import type { Options } from './index.js';

declare namespace plugin {
  /** What ESLint's `settings.shapelint` may hold. */
  interface Settings extends Options {
    /** What to analyse; the default is `['.']`. */
    paths?: readonly string[];
    /** Whether to show notes too. */
    notes?: boolean;
  }
}

declare const plugin: ESLint.Plugin & { configs: { recommended: Linter.Config } };
export = plugin;
