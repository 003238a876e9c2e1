import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installDependencies, ROOT, run } from './run.mjs';

const SIZE_LIMIT = 1_000_000;

/** Bundling drops the licence files that our libraries ask us to pass on. */
function writeNotices(bundledFiles) {
  const folders = bundledFiles.flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const notices = [...new Set(folders)]
    .sort((a, b) => a.localeCompare(b))
    .map((folder) => {
      const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
    });
  writeFileSync('dist/NOTICES.txt', notices.join(`\n${'-'.repeat(80)}\n`));
}

/** Builds the VSIX and returns its path. */
export async function buildVsix() {
  installDependencies();
  process.chdir(ROOT);
  writeNotices((await import('../esbuild.mjs')).bundledFiles);
  const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
  const vsix = join(ROOT, `${name}-${version}.vsix`);
  const flags = ['--no-dependencies', '--allow-missing-repository', '--no-rewrite-relative-links'];
  run(process.execPath, ['node_modules/@vscode/vsce/vsce', 'package', ...flags, '--out', vsix], {
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const { size } = statSync(vsix);
  if (size >= SIZE_LIMIT) throw new Error(`The VSIX has ${size} bytes, and must stay under ${SIZE_LIMIT}.`);
  console.log(`Wrote ${vsix} (${Math.round(size / 1000)} kB).`);
  return vsix;
}
