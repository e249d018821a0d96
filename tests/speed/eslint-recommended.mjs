// What ESLint runs in the benchmark: the recommended rules, without type information.
import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import typescript from 'typescript-eslint';

export default defineConfig(js.configs.recommended, { files: ['**/*.ts'], extends: [typescript.configs.recommended] });
