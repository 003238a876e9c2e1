import { build } from 'esbuild';

const debug = process.argv.includes('--debug');

export const { metafile } = await build({
  entryPoints: { extension: 'src/extension.ts', tour: 'src/tour/server.ts' },
  outdir: 'dist',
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
});
