// Usage: bench.mjs [clients] [waits] [chat] [soak] [search] [--data FOLDER]
import { parseArgs } from 'node:util';
import { installTestEditor } from '../test/editor/harness/install.mjs';
import { run } from './run.mjs';
import { buildVsix } from './vsix.mjs';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { data: { type: 'string' } } });
const script = (...args) => run(process.execPath, ['--expose-gc', '--import', 'tsx', ...args]);
const parts = {
  clients: async () => (await import('../test/bench/clients.mjs')).compareClients(),
  waits: async () => (await import('../test/bench/waits.mjs')).timeWaits(),
  chat: () => script('test/bench/long-chat.ts'),
  soak: () => script('test/bench/soak.ts'),
  search: () =>
    values.data
      ? script('test/bench/search.ts', values.data)
      : console.log('\nSearch was not measured: it needs --data FOLDER.'),
};

const unknown = positionals.find((part) => !(part in parts));
if (unknown) throw new Error(`There is no part "${unknown}". Choose from ${Object.keys(parts).join(', ')}.`);
await buildVsix();
installTestEditor();
for (const part of positionals.length > 0 ? positionals : Object.keys(parts)) await parts[part]();
