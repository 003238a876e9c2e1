import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from '@playwright/test';
import { ROOT } from '../../../scripts/run.mjs';
import { openChannel } from './driver/channel.cjs';
import { Editor } from './editor.mjs';
import { usesDesktop } from './install.mjs';
import { ScriptedModel } from './model.mjs';
import { openInBrowser, openOnDesktop } from './windows.mjs';

export { expect, test } from '@playwright/test';
export { ROOT };

const CALM = {
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
  'workbench.reduceMotion': 'on',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'files.simpleDialog.enable': true,
  'chat.disableAIFeatures': false,
  'chat.mcp.autostart': 'never',
  'chat.tips.enabled': false,
  'git.enabled': false,
  'telemetry.telemetryLevel': 'off',
};

/** A settings entry that runs a script, given by its path in the checkout. */
export function nodeServer(script, ...args) {
  return { command: process.execPath, args: [join(ROOT, script), ...args] };
}

/** A settings entry for the configurable fixture server, and a way to see what it has received. */
export function recordingServer(root, name, config) {
  const record = join(root, `${name}.record.jsonl`);
  writeFiles(root, { [`${name}.server.json`]: { ...config, record }, [`${name}.record.jsonl`]: '' });
  const records = () =>
    readFileSync(record, 'utf8')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return {
    entry: nodeServer('test/servers/configurable.mjs', join(root, `${name}.server.json`)),
    received: (method) => records().filter((message) => message.method === method),
    pids: () => records().flatMap((message) => message.started ?? []),
  };
}

export function writeFiles(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    writeFileSync(path, isRaw ? content : JSON.stringify(content, null, 2));
  }
}

function writeWorkspace(root, { folders = { project: {} }, workspaceSettings }) {
  const paths = Object.keys(folders).map((name) => join(root, name));
  for (const [name, files] of Object.entries(folders)) writeFiles(join(root, name), files);
  if (paths.length > 1) {
    writeFiles(root, {
      'all.code-workspace': { folders: paths.map((path) => ({ path })), settings: workspaceSettings },
    });
    return { paths, target: join(root, 'all.code-workspace') };
  }
  if (workspaceSettings) writeFiles(paths[0], { '.vscode/settings.json': workspaceSettings });
  return { paths, target: paths[0] };
}

/**
 * Opens a real editor in a new profile and home folder, with the packaged VSIX installed.
 * `describe(root)` may return `settings` (the user's), `workspaceSettings`, `folders` (name to files), `home` (files),
 * `env`, `locale`, `scale`, `model: false` and `trusted: false`.
 */
export async function launchEditor(describe = () => ({})) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'mcp-')));
  const options = await describe(root);
  const { paths, target } = writeWorkspace(root, options);
  const profile = join(root, 'profile');
  const home = join(root, 'home');
  writeFiles(home, options.home ?? {});
  writeFiles(profile, { 'data/User/settings.json': { ...CALM, ...options.settings } });
  cpSync(join(ROOT, 'test/editor/harness/driver'), join(profile, 'extensions/test.driver-1.0.0'), { recursive: true });

  const model = new ScriptedModel();
  const listener = createServer().listen(0, '127.0.0.1').unref();
  await once(listener, 'listening');
  let callDriver;
  listener.on('connection', (socket) => {
    callDriver = openChannel(socket, { answer: (request) => model.answer(request) });
  });
  const driverConnected = () => once(listener, 'connection', { signal: AbortSignal.timeout(120_000) });
  const connected = driverConnected();

  const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const window = await (usesDesktop() ? openOnDesktop : openInBrowser)({
    profile,
    target,
    vsix: join(ROOT, `mcp-host-${version}.vsix`),
    trusted: options.trusted ?? true,
    locale: options.locale,
    scale: options.scale,
    env: {
      HOME: home,
      USERPROFILE: home,
      APPDATA: join(home, 'AppData/Roaming'),
      XDG_CONFIG_HOME: join(home, '.config'),
      MCP_HOST_DRIVER_PORT: String(listener.address().port),
      MCP_HOST_DRIVER_MODEL: options.model === false ? '' : 'scripted',
      ...options.env,
    },
  });
  const editor = new Editor(window.page, (...args) => callDriver(...args), driverConnected);
  Object.assign(editor, { root, profile, home, model, folders: paths });
  editor.close = async () => {
    await window.close();
    listener.close();
    rmSync(root, { recursive: true, force: true, maxRetries: 10 });
  };
  try {
    await connected;
    await editor.run(() => {});
  } catch (error) {
    await editor.close();
    throw error;
  }
  return editor;
}

/** One editor for the tests of the current file or `describe` block. It is ready once they run. */
export function useEditor(describe) {
  test.describe.configure({ mode: 'serial' });
  let editor;
  test.beforeAll(async () => {
    editor = await launchEditor(describe);
  });
  test.afterEach(async () => {
    const { status, expectedStatus } = test.info();
    if (status !== expectedStatus) await editor?.page.screenshot({ path: test.info().outputPath('failure.png') });
  });
  test.afterAll(() => editor?.close());
  return new Proxy(
    {},
    { get: (_, key) => (typeof editor[key] === 'function' ? editor[key].bind(editor) : editor[key]) },
  );
}
