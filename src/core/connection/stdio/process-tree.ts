import { execFile, type ChildProcess } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Watchdog } from './watchdog';

/** How long processes get to leave after the end of their input, after SIGTERM, and after SIGKILL. */
const GRACE_MS = { input: 500, terminate: 1500, kill: 500 };

/** Returns whether the group has any process. */
export function signalGroup(group: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(-group, signal);
  } catch {
    return false;
  }
}

/** Ends a process that leads its own group, and all that it started. */
export async function endProcessTree(child: ChildProcess, pid: number, watchdog: Watchdog): Promise<void> {
  const running = (): boolean => child.exitCode === null && child.signalCode === null;
  if (process.platform === 'win32') {
    // Windows can find a tree only while its root is alive, so there is no polite first step.
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe');
    if (running()) await run(taskkill, ['/pid', String(pid), '/t', '/f']);
    await waitWhile(running, GRACE_MS.kill);
    return;
  }
  const strays = running() ? await descendantGroups(pid) : [];
  const guards = strays.map((group) => watchdog.guard(group));
  let groups = [pid, ...strays];
  const signalAll = (signal: NodeJS.Signals | 0): boolean =>
    (groups = groups.filter((group) => signalGroup(group, signal))).length > 0;
  child.stdin?.end();
  await waitWhile(running, GRACE_MS.input);
  if (signalAll('SIGTERM')) await waitWhile(() => signalAll(0), GRACE_MS.terminate);
  if (signalAll('SIGKILL')) await waitWhile(() => signalAll(0), GRACE_MS.kill);
  for (const guard of guards) guard.dispose();
}

/** The groups of descendants that left the server's own, as a browser under automation does. */
async function descendantGroups(root: number): Promise<number[]> {
  const table = await run('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=']);
  const rows = table.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = new Set([root]);
  for (const member of family) {
    for (const [pid, parent, group] of rows) if (pid && (parent === member || group === member)) family.add(pid);
  }
  return rows.flatMap(([pid, , group]) => (pid && pid !== root && pid === group && family.has(pid) ? [pid] : []));
}

async function run(command: string, args: string[]): Promise<string> {
  const options = { timeout: 5000, windowsHide: true, maxBuffer: Infinity };
  return (await promisify(execFile)(command, args, options).catch(() => ({ stdout: '' }))).stdout;
}

async function waitWhile(condition: () => boolean, limitMs: number): Promise<void> {
  for (const end = performance.now() + limitMs; condition() && performance.now() < end;) await setTimeout(5);
}
