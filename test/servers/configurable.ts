import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fixture, scratchFolder } from '../support/host';

/** Sets up `configurable.mjs`. `entry` is its settings entry. An HTTP server is started here, and ends with the test. */
export async function configurable(t, config = {}) {
  let child;
  const stop = async () => {
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  };
  t.after(stop);
  const folder = scratchFolder(t);
  const file = join(folder, 'server.json');
  const record = join(folder, 'record.jsonl');
  /** Takes effect with the next request, unannounced. */
  const change = (changes) => {
    config = { ...config, ...changes };
    writeFileSync(`${file}.new`, JSON.stringify({ ...config, record }));
    renameSync(`${file}.new`, file);
  };
  change({});
  const launch = fixture('configurable.mjs', file);
  const listen = async () => {
    child = spawn(launch.command, launch.args, { stdio: ['pipe', 'pipe', 'inherit'] });
    const [url] = await once(createInterface({ input: child.stdout }), 'line');
    change({ port: Number(new URL(url).port) });
    return url;
  };
  const records = () =>
    (existsSync(record) ? readFileSync(record, 'utf8') : '')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return {
    entry: (config.transport ?? 'stdio') === 'stdio' ? launch : { url: await listen() },
    folder,
    change,
    records,
    received: (method) => records().filter((entry) => entry.method === method),
    pids: () => records().flatMap((entry) => entry.started ?? []),
    stop,
    restart: () => stop().then(listen),
  };
}

/** A process that has ended but has not been collected by its parent counts as gone. */
export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}
