import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  // Fixtures and the programs that test builtins are the analyzer's input, and odd on purpose.
  globalIgnores(['build/', 'build-*/', '**/dist/', '**/out/', '**/fixtures/', 'tests/builtins/*.js']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  { files: ['npm/*.js'], languageOptions: { sourceType: 'commonjs' } },
  { files: ['**/*.ts'], extends: [typescript.configs.recommended] },
  {
    files: ['vscode-ext/src/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
