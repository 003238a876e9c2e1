import { join } from 'node:path';
import { _electron, chromium } from '@playwright/test';
import { downloadAndUnzipVSCode, resolveCliArgsFromVSCodeExecutablePath } from '@vscode/test-electron';
import spawn from 'cross-spawn';
import { serveEditor } from './code-server.mjs';
import { browserPath, CACHE } from './install.mjs';

export async function openInBrowser({ profile, vsix, env, target, trusted, locale, scale }) {
  const flags = trusted ? ['--disable-workspace-trust'] : [];
  const [server, browser] = await Promise.all([
    serveEditor({ profile, vsix, env, flags, version: process.env.MCP_HOST_EDITOR }),
    chromium.launch({
      executablePath: browserPath(),
      args: ['--disable-gpu', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost'],
    }),
  ]);
  const context = await browser.newContext({ viewport: { width: 1400, height: 860 }, deviceScaleFactor: scale });
  // This is how a language pack sets the display language.
  if (locale) await context.addInitScript((language) => (globalThis._VSCODE_NLS_LANGUAGE = language), locale);
  const page = await context.newPage();
  const kind = target.endsWith('.code-workspace') ? 'workspace' : 'folder';
  await page.goto(`${server.url}/?${kind}=${encodeURIComponent(target)}`, { waitUntil: 'commit' });
  return { page, close: () => browser.close().finally(server.stop) };
}

export async function openOnDesktop({ profile, vsix, env, target, trusted }) {
  const executablePath = await downloadAndUnzipVSCode({ version: '1.139.1', cachePath: CACHE });
  const places = [`--user-data-dir=${join(profile, 'data')}`, `--extensions-dir=${join(profile, 'extensions')}`];
  const [cli] = resolveCliArgsFromVSCodeExecutablePath(executablePath);
  spawn.sync(cli, [...places, '--install-extension', vsix], { stdio: 'inherit' });
  const flags = trusted ? ['--disable-workspace-trust'] : [];
  const args = [...places, ...flags, '--use-inmemory-secretstorage', target];
  const app = await _electron.launch({ executablePath, args, env: { ...process.env, ...env } });
  return { page: await app.firstWindow(), close: () => app.close() };
}
