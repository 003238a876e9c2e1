import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, resolve } from 'node:path';
import spawn from 'cross-spawn';
import { HostError, messageOf } from '../../base/errors';
import { t } from '../../base/l10n';
import type { StdioLaunch } from '../../config/types';
import { loginShellPath, serverEnvironment } from './environment';
import { findOnWindowsPath } from './windows-path';

export type ServerProcess = ChildProcessWithoutNullStreams & { pid: number };

export async function launchProcess(launch: StdioLaunch, signal: AbortSignal): Promise<ServerProcess> {
  const env = serverEnvironment(launch.env);
  const mayExtendPath = process.platform !== 'win32' && launch.env.PATH === undefined;
  // A script such as nvm's `npx` looks on PATH for the interpreter that lies beside it.
  if (mayExtendPath && isAbsolute(launch.command)) env.PATH = joinPaths(env.PATH, dirname(launch.command));
  try {
    if (process.platform === 'win32') return await startOnWindows(launch, env);
    return await start(launch, env).catch(async (error: NodeJS.ErrnoException) => {
      const searched = error.code === 'ENOENT' && isBareName(launch.command) && isFolder(launch.cwd);
      const shellPath = searched && mayExtendPath ? await loginShellPath(signal) : undefined;
      if (!shellPath) throw error;
      env.PATH = joinPaths(shellPath, env.PATH);
      return start(launch, env);
    });
  } catch (error) {
    throw launchFailure(error, launch, env);
  }
}

async function startOnWindows(launch: StdioLaunch, env: NodeJS.ProcessEnv): Promise<ServerProcess> {
  const command = isBareName(launch.command) ? findOnWindowsPath(launch.command, env) : launch.command;
  if (!command) throw Object.assign(new Error(launch.command), { code: 'ENOENT' });
  // This keeps `cmd /c npx`, and a shim that runs `node`, from looking in the working folder too.
  return start({ ...launch, command }, { NoDefaultCurrentDirectoryInExePath: '1', ...env });
}

async function start({ command, args, cwd }: StdioLaunch, env: NodeJS.ProcessEnv): Promise<ServerProcess> {
  // A group of its own lets us end whatever the server starts.
  const child = spawn(command, args, { cwd, env, detached: process.platform !== 'win32', windowsHide: true });
  if (child.pid === undefined) await once(child, 'spawn');
  return child as ServerProcess;
}

export function commandLine({ command, args }: StdioLaunch): string {
  // Nothing is escaped, so that a secret in an argument can still be found and masked.
  return [command, ...args].map((word) => (/\s|^$/.test(word) ? `"${word}"` : word)).join(' ');
}

export function launchFailure(error: unknown, launch: StdioLaunch, env = serverEnvironment(launch.env)): HostError {
  const { command, cwd } = launch;
  const fail = (message: string, nextStep: string): HostError =>
    new HostError('unavailable', message, { nextStep, target: commandLine(launch) });
  const { code } = error as NodeJS.ErrnoException;
  if (!isFolder(cwd)) {
    return fail(t('The folder "{0}" does not exist.', cwd), t('Create it, or change "cwd" in the settings.'));
  }
  if (code === 'EACCES') {
    return fail(t('"{0}" is not executable.', command), t('Make it executable, or give its interpreter as "command".'));
  }
  if (code !== 'ENOENT') {
    return fail(t('"{0}" cannot be started: {1}', command, messageOf(error)), t('Check "command", "args" and "env".'));
  }
  if (!isBareName(command) && existsSync(resolve(cwd, command))) {
    return fail(t('The interpreter of "{0}" was not found.', command), t('Check the first line of that file.'));
  }
  const path = isBareName(command) ? (env.PATH ?? env.Path ?? '') : dirname(resolve(cwd, command));
  return fail(
    t('The command "{0}" was not found.', command),
    /\s/.test(command) && launch.args.length === 0
      ? t('Put only the program in "command", and its arguments in "args". Looked in: {0}', path)
      : t('Install it, or give its full path as "command". Looked in: {0}', path),
  );
}

function isBareName(command: string): boolean {
  return basename(command) === command;
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function joinPaths(...paths: (string | undefined)[]): string {
  return [...new Set(paths.flatMap((path) => path?.split(delimiter) ?? []))].join(delimiter);
}
