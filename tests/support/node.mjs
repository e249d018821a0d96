// The real Node that tests run programs on, and TypeScript compiled for it.
import path from 'node:path';
import { exec } from './shapelint.mjs';

/** scripts/test-nodes sets NODE_UNDER_TEST to each supported version in turn. */
export const node = path.resolve(process.env.NODE_UNDER_TEST ?? process.execPath);

/** An environment in which `node` is that one, and no test runner is above it. */
export const nodeEnv = {
  PATH: path.dirname(node) + path.delimiter + process.env.PATH,
  NODE_TEST_CONTEXT: undefined,
  npm_config_update_notifier: 'false',
};

export const nodeMajor = Number(exec(node, ['-p', 'parseInt(process.versions.node)']).stdout);

/** Compiles `src/NAME.ts` as `tsc --outDir dist` would; gives the files to write. */
export async function compiled(name, source, options = { sourceMap: true }) {
  const { default: ts } = await import('typescript');
  const { outputText, sourceMapText } = ts.transpileModule(source, {
    fileName: `${name}.ts`,
    compilerOptions: { target: 'es2022', module: 'commonjs', sourceRoot: '../src', removeComments: true, ...options },
  });
  return { [`dist/${name}.js`]: outputText, ...(sourceMapText && { [`dist/${name}.js.map`]: sourceMapText }) };
}
