import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Disposable } from '../../base/emitter';

// Each line names all the process groups to guard. The input ends when we do, however we end.
const SCRIPT = `
while read -r line; do groups=$line; done
[ -z "$groups" ] && exit
for group in $groups; do kill -s TERM -- "-$group"; done
sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done`;

/** A shell that ends our servers if this process is killed. It runs only while there is something to guard. */
export class Watchdog {
  private readonly groups = new Set<number>();
  private input?: Socket;

  guard(group: number): Disposable {
    this.groups.add(group);
    this.update();
    return {
      dispose: () => {
        if (this.groups.delete(group)) this.update();
      },
    };
  }

  private update(): void {
    if (process.platform === 'win32') return;
    if (!this.input?.writable) this.input = startShell();
    this.input?.write(`${[...this.groups].join(' ')}\n`);
    if (this.groups.size === 0) this.input?.end();
  }
}

function startShell(): Socket | undefined {
  const shell = spawn('/bin/sh', ['-c', SCRIPT, 'mcp-host-watchdog'], {
    cwd: '/',
    env: { PATH: process.env.PATH },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.on('error', () => {}).unref();
  return (shell.stdin as Socket | undefined)?.on('error', () => {}).unref();
}
