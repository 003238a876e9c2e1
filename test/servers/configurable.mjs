// A server of either era and any transport, described by JSON: `node configurable.mjs '<json>'` or `… <file.json>`.
// A file is read again for each request. It uses no SDK, so it starts fast and can break any rule.
//
//   era           'legacy' (default), 'modern' or 'both'
//   transport     'stdio' (default), 'http' or 'sse'; the last two print their URL, on `port` if given
//   framing       'headers' for Content-Length frames
//   record        a file that gets a JSON line for the start and for each message received
//   tools, prompts, resources, templates
//                 as listed, plus a tool's `steps` or `result`, a prompt's `messages`, a resource's `text` or `contents`;
//                 `{ count: n }` generates n
//   completions   values by argument name
//   pageSize, instructions, serverInfo, capabilities, protocolVersion
//   onStart       steps to run before reading input
//   on            steps by method, to run before the usual answer
//
// The steps are in configurable/steps.mjs. A tool without any echoes its arguments, and the tool `run` takes them
// from its `steps` argument.
import { appendFileSync, readFileSync } from 'node:fs';
import { runSteps } from './configurable/steps.mjs';

const source = process.argv[2] ?? '{}';
const inline = source.startsWith('{') ? JSON.parse(source) : undefined;
const overrides = {};
const world = {
  overrides,
  peers: new Set(),
  tasks: new Map(),
  config: () => ({ ...(inline ?? JSON.parse(readFileSync(source, 'utf8'))), ...overrides }),
  record(entry) {
    const { record } = world.config();
    if (record) appendFileSync(record, `${JSON.stringify(entry)}\n`);
  },
};

const { transport = 'stdio', onStart = [] } = world.config();
world.record({ started: process.pid });
await runSteps(onStart, { world });
const { serve } = await import(transport === 'stdio' ? './configurable/stdio.mjs' : './configurable/http.mjs');
serve(world);
