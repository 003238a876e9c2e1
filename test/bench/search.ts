// Tool search and the size of the first request: `node --import tsx test/bench/search.ts <data folder>`.
// The folder holds `catalog.json` ({ servers: [{ name, description, tools }] }) and `queries-dev.jsonl`
// ({ query, groups }, where each group is one need, met by any "server/tool" in it).
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer';
import { toolAlias } from '../../src/core/agent/aliases';
import { offeredTool } from '../../src/core/agent/offered-tool';
import { makeChat, names, realTokens } from '../core/agent/chat';
import { providerFaults } from '../core/agent/provider-rules';
import { configurable } from '../servers/configurable';

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const percent = (share) => `${(share * 100).toFixed(1)}%`;
const spread = (times) =>
  `median ${percentile(times, 0.5).toFixed(2)} ms, p95 ${percentile(times, 0.95).toFixed(2)} ms`;
const report = (what, figure) => console.log(`${what.padEnd(46)}${figure}`);
const recall = (groups, found) => mean(groups.map((group) => Number(group.some((tool) => found.includes(tool)))));

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Lists each catalog from a real process, one at a time, and leaves the host with the cached lists. */
async function withCatalogs(configs, work) {
  const cleanups = [];
  try {
    const chat = await makeChat({ after: (cleanup) => cleanups.push(cleanup) }, {});
    const servers = {};
    for (const [name, config] of Object.entries(configs)) {
      servers[name] = (await configurable({ after: (cleanup) => cleanups.push(cleanup) }, config)).entry;
      chat.configure({ servers });
      await chat.servers.get(name).live();
      await chat.servers.get(name).stop();
    }
    await work(chat);
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}

async function searchTimes({ agent }, requests) {
  const times = [];
  for (let pass = 0; pass < 5; pass++) {
    for (const { query } of requests) times.push(await timed(() => agent.searchTools(query, 20)));
  }
  return times;
}

async function measureRealTools(chat, requests) {
  const tools = chat.servers.all().flatMap(({ name, catalog }) => catalog.tools.map((tool) => offeredTool(name, tool)));
  const accepted = tools.filter((tool) => providerFaults(tool).length === 0);
  report("Definitions that pass every provider's rules", `${accepted.length} of ${tools.length}`);
  report('All definitions as offered (o200k)', `${countTokens(JSON.stringify(tools))} tokens`);
  report(
    'First search, with loading and indexing',
    `${(await timed(() => chat.agent.searchTools('file', 20))).toFixed(0)} ms`,
  );

  const found = [];
  for (const { query } of requests) {
    found.push((await chat.agent.searchTools(query, 20)).map(({ server, tool }) => `${server}/${tool}`));
  }
  for (const top of [5, 20]) {
    const shares = requests.map(({ groups }, at) => recall(groups, found[at].slice(0, top)));
    report(`Recall@${top}, ${requests.length} requests`, percent(mean(shares)));
  }
  report('Search', spread(await searchTimes(chat, requests)));

  const sizes = [];
  const offered = [];
  for (const { query, groups } of requests) {
    const [first] = (await chat.ask([], { text: query })).requests;
    sizes.push({ all: realTokens(first), own: countTokens(query) });
    const aliases = groups.map((group) => group.map((id) => toolAlias(...id.split(/\/(.*)/, 2))));
    offered.push(recall(aliases, names(first)));
  }
  const added = Math.max(...sizes.map(({ all, own }) => all - own));
  const largest = sizes.toSorted((a, b) => b.all - a.all)[0];
  report(
    'First request, all of it (o200k)',
    `median ${percentile(
      sizes.map(({ all }) => all),
      0.5,
    )} tokens`,
  );
  report('  the largest', `${largest.all} tokens, of which the user wrote ${largest.own}`);
  report("  the most besides the user's words", `${added} tokens`);
  report('  needs met by the tools that it offers', percent(mean(offered)));
}

async function measureManyTools(chat, requests) {
  const blocking = monitorEventLoopDelay({ resolution: 1 });
  blocking.enable();
  await sleep(5);
  const indexing = await timed(() => chat.agent.searchTools('file', 20));
  await sleep(5);
  blocking.disable();
  report(
    '5,000 tools: listed until searchable',
    `${indexing.toFixed(0)} ms, longest block ${(blocking.max / 1e6).toFixed(0)} ms`,
  );
  report('5,000 tools: search', spread(await searchTimes(chat, requests)));
}

async function main(folder) {
  if (!folder) throw new Error('Give the folder that holds catalog.json and queries-dev.jsonl.');
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  const { servers } = JSON.parse(read('catalog.json'));
  const requests = read('queries-dev.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

  const configs = servers.map(({ name, description, tools }) => [
    name,
    { tools, serverInfo: { name, description, version: '1' } },
  ]);
  await withCatalogs(Object.fromEntries(configs), (chat) => measureRealTools(chat, requests));

  const real = servers.flatMap(({ tools }) => tools);
  const tools = Array.from({ length: 5000 }, (_, n) => ({
    ...real[n % real.length],
    name: `${real[n % real.length].name}_${n}`,
  }));
  await withCatalogs({ many: { tools } }, (chat) => measureManyTools(chat, requests));
}

main(process.argv[2]).catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
