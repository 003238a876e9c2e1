import { spawn } from 'node:child_process';
import { userInfo } from 'node:os';
import { signalGroup } from './process-tree';

const SHELL_TIME_LIMIT_MS = 5000;

/** System, locale, display, proxy and certificate variables. Anything else may be a secret that is not this server's. */
const INHERITED = new RegExp(
  `^(${[
    'PATH|HOME|USER|LOGNAME|SHELL|TERM|TZ|TMPDIR|TMP|TEMP',
    'XDG_[A-Z]+_(HOME|DIRS?)|XDG_SESSION_TYPE|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|WSL_DISTRO_NAME|WSL_INTEROP',
    'LANG|LANGUAGE|LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME|ADDRESS|MEASUREMENT|NAME|PAPER|TELEPHONE)',
    '(HTTPS?|ALL|NO)_PROXY|NODE_USE_ENV_PROXY',
    'NODE_EXTRA_CA_CERTS|NODE_USE_SYSTEM_CA|SSL_CERT_(FILE|DIR)|(REQUESTS|CURL)_CA_BUNDLE',
    'PATHEXT|COMSPEC|OS|WINDIR|SYSTEM(ROOT|DRIVE)|HOME(DRIVE|PATH)|USER(NAME|PROFILE|DOMAIN)|(LOCAL)?APPDATA',
    'PROGRAMDATA|(COMMON)?PROGRAM(FILES|FILES\\(X86\\)|W6432)|PROCESSOR_ARCHITECTURE|NUMBER_OF_PROCESSORS',
  ].join('|')})$`,
  'i',
);

export function serverEnvironment(
  named: Readonly<Record<string, string>>,
  inherited: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
): NodeJS.ProcessEnv {
  // On Windows `Path` and `PATH` are one variable, and the entry's spelling must win.
  const fold = (name: string): string => (platform === 'win32' ? name.toUpperCase() : name);
  const overridden = new Set(Object.keys(named).map(fold));
  const names = Object.keys(inherited).filter((name) => INHERITED.test(name) && !overridden.has(fold(name)));
  return { ...Object.fromEntries(names.map((name) => [name, inherited[name]])), ...named };
}

/** The PATH that the user's start-up files build, which is where version managers such as nvm put their commands. */
export function loginShellPath(signal: AbortSignal): Promise<string | undefined> {
  if (process.platform === 'win32' || signal.aborted) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    // `printenv` gives the same form in every shell, fish included.
    const command = 'echo; echo mcp-host-path; printenv PATH';
    const shell = spawn(process.env.SHELL || userInfo().shell || '/bin/sh', ['-i', '-l', '-c', command], {
      detached: true,
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const finish = (path?: string): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', giveUp);
      shell.stdout.destroy();
      resolve(path);
    };
    const giveUp = (): void => {
      if (shell.pid !== undefined) signalGroup(shell.pid, 'SIGKILL');
      finish();
    };
    const timer = setTimeout(giveUp, SHELL_TIME_LIMIT_MS);
    signal.addEventListener('abort', giveUp);
    let output = '';
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-200_000);
      const path = /^mcp-host-path\n(.*)\n/m.exec(output)?.[1];
      if (path) finish(path);
    });
    shell.on('error', () => finish()).on('close', () => finish());
  });
}
