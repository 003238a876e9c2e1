import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fixture } from '../support/host';

/**
 * Requests among real tools, from `catalog.json` and `queries-dev.jsonl` in `folder`. Each server is played by a
 * process that lists its tools and only echoes a call, so no real service is reached.
 */
export function catalogSuite(folder, scratch, taskLimit) {
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const servers = JSON.parse(read('catalog.json')).servers.map(({ name, description, tools }, index) => {
    const file = join(scratch, `${index}.json`);
    writeFileSync(file, JSON.stringify({ serverInfo: { name, description, version: '1' }, tools }));
    return [name, fixture('configurable.mjs', file)];
  });
  const tasks = read('queries-dev.jsonl')
    .trim()
    .split('\n')
    .slice(0, taskLimit)
    .map((line) => JSON.parse(line))
    .map(({ query, groups }) => ({ text: query, rightTools: groups.flat() }));
  return { name: 'Catalog', servers: Object.fromEntries(servers), tasks };
}
