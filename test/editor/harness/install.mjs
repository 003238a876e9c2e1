import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { findProgram, run } from '../../../scripts/run.mjs';

export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'mcp-host-editors');
const CURRENT = '1.139.1';
const OLDEST = '1.114.0';

/** Marks success, so that an interrupted install is done again. */
function installOnce(folder, what, install) {
  const mark = join(folder, '.installed');
  if (existsSync(mark)) return;
  console.log(`Installing ${what} into ${folder}.`);
  rmSync(folder, { recursive: true, force: true });
  install();
  writeFileSync(mark, '');
}

function conda(folder, ...packages) {
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', folder, '--channel', 'conda-forge', ...packages]);
}

function npmInstall(folder, name, env) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }');
  // The outer `npm run` passes its settings down, and they would point this install at the checkout and its Node.
  const inherited = Object.entries(process.env).filter(
    ([key]) => !/^npm_(config_(local_prefix|prefix|user_agent)|package_|(node_)?execpath)/.test(key),
  );
  run('npm', ['install', name], {
    cwd: folder,
    env: { ...Object.fromEntries(inherited), npm_config_unsafe_perm: 'true', ...env },
  });
}

/** The `bin` folder of a Node 24, which the current test editor needs. */
export function nodeRuntime() {
  const folder = join(CACHE, CURRENT, 'runtime');
  const npmPackage = `node-${process.platform}-${process.arch}`;
  installOnce(folder, 'Node 24', () => {
    if (findProgram('micromamba')) conda(folder, 'nodejs=24', 'krb5');
    else npmInstall(folder, `${npmPackage}@24`);
  });
  return [join(folder, 'bin'), join(folder, 'node_modules', npmPackage, 'bin')].find(existsSync);
}

/** Installs the test editor if need be, and returns the command that runs it. */
export function codeServer(version = CURRENT) {
  if (version === OLDEST) {
    const folder = join(CACHE, OLDEST, 'runtime');
    installOnce(folder, 'code-server 4.114.0 (with micromamba)', () => conda(folder, 'code-server=4.114.0'));
    return { bin: join(folder, 'bin'), command: join(folder, 'bin/code-server') };
  }
  if (version !== CURRENT) throw new Error(`The test editor comes in ${CURRENT} and ${OLDEST}, not ${version}.`);
  const bin = nodeRuntime();
  const folder = join(CACHE, CURRENT, 'editor');
  installOnce(folder, 'code-server 4.139.1 (it needs a C++ compiler, and micromamba or libkrb5-dev)', () =>
    npmInstall(folder, 'code-server@4.139.1', {
      PATH: bin + delimiter + process.env.PATH,
      npm_config_nodedir: join(bin, '..'),
      CPATH: join(bin, '../include'),
    }),
  );
  return { bin, command: join(folder, 'node_modules/.bin/code-server') };
}

export function browserPath() {
  return process.env.MCP_HOST_BROWSER ?? findProgram('chromium', 'chromium-browser', 'google-chrome');
}

export function usesDesktop() {
  return process.platform !== 'linux' || process.env.MCP_HOST_EDITOR === 'desktop';
}

export function installTestEditor() {
  if (usesDesktop()) return;
  codeServer(process.env.MCP_HOST_EDITOR);
  if (browserPath()) return;
  console.log("No Chromium is on PATH, so Playwright's own will be installed.");
  run(process.execPath, ['node_modules/@playwright/test/cli.js', 'install', 'chromium']);
}
