import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fixture, scratchFolder } from '../support/host';

/** Sets up `configurable.mjs`. `entry` is its settings entry. An HTTP server is started here, and ends with the test. */
export async function configurable(t, config = {}) {
  const running = { stop: async () => {} };
  const stop = () => running.stop();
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
  const start = async () => {
    const { url } = Object.assign(running, await listen(t, launch));
    change({ port: Number(new URL(url).port) });
    return url;
  };
  const records = () =>
    (existsSync(record) ? readFileSync(record, 'utf8') : '')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  return {
    entry: (config.transport ?? 'stdio') === 'stdio' ? launch : { url: await start() },
    folder,
    change,
    records,
    received: (method) => records().filter((entry) => entry.method === method),
    pids: () => records().flatMap((entry) => entry.started ?? []),
    stop,
    restart: () => stop().then(start),
  };
}

/** Starts a server that prints its URL, and ends it with the test. */
export async function listen(t, { command, args, env = {} }) {
  const child = spawn(command, args, { env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'inherit'] });
  const stop = async () => {
    if (child.kill('SIGKILL')) await once(child, 'exit');
  };
  t.after(stop);
  const [url] = await once(createInterface({ input: child.stdout }), 'line');
  return { url, stop };
}

export { isAlive } from './is-alive.mjs';
