import { rmSync } from 'node:fs';
import { build } from 'esbuild';

const debug = process.argv.includes('--debug');
const common = {
  bundle: true,
  platform: 'node',
  target: 'node20',
  // jsonc-parser's CommonJS build hides its requires from bundlers.
  mainFields: ['module', 'main'],
  external: ['vscode'],
  minify: !debug,
  sourcemap: debug,
  metafile: true,
  logLevel: 'warning',
};

// These are loaded on first use. In files of their own, activation does not even parse them.
const LIBRARIES = [
  {
    file: 'mcp-client',
    filter: /^@modelcontextprotocol\/client$/,
    contents: "export * from '@modelcontextprotocol/client';",
  },
  { file: 'validator', filter: /^@cfworker\/json-schema$/, contents: "export * from '@cfworker/json-schema';" },
  // One file for both entry points, so that they share their error classes.
  {
    file: 'openai',
    filter: /^openai(\/streaming)?$/,
    contents: "export * from 'openai'; export { default } from 'openai'; export * from 'openai/streaming';",
  },
];
const librariesApart = {
  name: 'libraries-apart',
  setup(bundler) {
    for (const { file, filter } of LIBRARIES)
      bundler.onResolve({ filter }, () => ({ path: `./${file}.js`, external: true }));
  },
};

// Each file that imports `vscode` would otherwise copy its several hundred exports anew, on every activation.
const vscodeOnce = {
  name: 'vscode-once',
  setup(bundler) {
    bundler.onResolve({ filter: /^vscode$/, namespace: 'file' }, () => ({ path: 'vscode', namespace: 'shared' }));
    bundler.onLoad({ filter: /^/, namespace: 'shared' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

rmSync('dist', { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...common,
    entryPoints: ['src/extension.ts'],
    outfile: 'dist/extension.js',
    plugins: [librariesApart, vscodeOnce],
    // The editor applies its proxy settings only to what is loaded by `require`.
    supported: { 'dynamic-import': false },
  }),
  build({ ...common, entryPoints: ['src/tour/server.ts'], outfile: 'dist/tour.js' }),
  ...LIBRARIES.map(({ file, contents }) =>
    build({ ...common, stdin: { contents, resolveDir: '.' }, outfile: `dist/${file}.js` }),
  ),
]);

export const bundledFiles = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
