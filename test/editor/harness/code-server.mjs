import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { run } from '../../../scripts/run.mjs';
import { codeServer } from './install.mjs';

/** Installs `vsix` into `profile` and serves that profile on loopback. Without a password it is for tests only. */
export async function serveEditor({ profile, vsix, version, password, env: extraEnv, flags = [] }) {
  const { bin, command } = codeServer(version);
  const env = { ...process.env, PATH: bin + delimiter + process.env.PATH, EXTENSIONS_GALLERY: '{}', ...extraEnv };
  // In the editor's own terminal, this variable would send the request to that editor.
  delete env.VSCODE_IPC_HOOK_CLI;
  if (password) Object.assign(env, { PASSWORD: password, HASHED_PASSWORD: '' });
  const places = [
    ['--config', join(profile, 'code-server.yaml')],
    ['--user-data-dir', join(profile, 'data')],
    ['--extensions-dir', join(profile, 'extensions')],
  ].flat();
  run(command, [...places, '--install-extension', vsix, '--force'], { env, stdio: ['ignore', 'ignore', 'inherit'] });

  const serving = ['--bind-addr', '127.0.0.1:0', '--auth', password ? 'password' : 'none'];
  const quiet = ['--disable-telemetry', '--disable-update-check', '--disable-proxy'];
  const child = spawn(command, [...places, ...serving, ...quiet, ...flags], { env, cwd: profile, detached: true });
  const exited = once(child, 'exit');
  let output = '';
  const url = await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.on('data', (chunk) => {
        output += chunk;
        const address = output.match(/listening on (http:\/\/127\.0\.0\.1:\d+)/)?.[1];
        if (address) resolve(address);
      });
    }
    exited.then(() => reject(new Error(`The editor did not start:\n${output}`)), reject);
  });

  async function stop() {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
    await exited;
  }
  return { url, stop };
}
