import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createApi } from '../../src/core/api';
import { createHost } from '../../src/core/host';

export const ROOT = join(__dirname, '../..');

/** A settings entry that runs a script of `test/servers`. */
export function fixture(script, ...args) {
  return { command: process.execPath, args: [join(ROOT, 'test/servers', script), ...args] };
}

export const TOUR = { command: process.execPath, args: ['--import', 'tsx', 'src/tour/server.ts'], cwd: ROOT };

export function memoryState() {
  const values = new Map();
  return {
    values,
    get: (key) => values.get(key),
    update: async (key, value) => void values.set(key, structuredClone(value)),
  };
}

export function memorySecrets() {
  const values = new Map();
  return {
    values,
    get: async (key) => values.get(key),
    store: async (key, value) => void values.set(key, value),
    delete: async (key) => void values.delete(key),
  };
}

export function scratchFolder(t) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mcp-host-')));
  t.after(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export async function until(condition, what = String(condition)) {
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(10)) {
    const value = await condition();
    if (value) return value;
  }
  throw new Error(`Never held: ${what}`);
}

function unexpected(port) {
  return new Proxy({}, { get: (_, method) => () => Promise.reject(new Error(`Unexpected ${port}.${String(method)}`)) });
}

/**
 * The whole core, ended by `t.after`. The approver notes each question in `questions` and allows it once.
 * `servers` and `approvals` are user settings; `workspaceServers` and `workspaceApprovals` are the workspace's.
 * Any port can be replaced through `ports`: pass another host's `ports` to reopen its window.
 */
export function makeHost(t, { ports: replaced = {}, ...settings } = {}) {
  t.after(() => host.dispose());
  const scratch = scratchFolder(t);
  const folder = join(scratch, 'workspace');
  mkdirSync(folder);
  const questions = [];
  const ports = {
    version: '0.0.0',
    storageDirectory: join(scratch, 'storage'),
    workspaceState: memoryState(),
    globalState: memoryState(),
    secretStore: memorySecrets(),
    secretPrompts: unexpected('secretPrompts'),
    browser: unexpected('browser'),
    forms: unexpected('forms'),
    models: { list: async () => [] },
    approver: { approve: async (question) => (questions.push(question), { choice: 'once' }) },
    ...replaced,
  };
  const host = createHost(ports);
  const surroundings = {
    trusted: true,
    workspaceId: 'test',
    folders: [{ name: 'workspace', path: folder }],
    home: scratch,
    env: process.env,
    ...settings.surroundings,
  };

  /** Changes the settings that it is given, and keeps the others. */
  function configure(changes = {}) {
    Object.assign(settings, changes);
    Object.assign(surroundings, changes.surroundings);
    const sources = (user, workspace) =>
      [
        { scope: 'user', value: user },
        { scope: 'workspace', value: workspace },
      ].filter((source) => source.value !== undefined);
    return host.configure({
      servers: sources(settings.servers, settings.workspaceServers),
      approvals: sources(settings.approvals, settings.workspaceApprovals),
      surroundings: { ...surroundings },
    });
  }

  const diagnostics = configure();
  return { ...host, api: createApi(host), configure, diagnostics, ports, surroundings, questions, scratch, folder };
}
