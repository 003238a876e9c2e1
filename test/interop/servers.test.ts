import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { listen } from '../servers/configurable';
import { makeHost, ROOT, scratchFolder, until } from '../support/host';
import { pythonEnvironment } from './python';

const EVERYTHING = join(ROOT, 'node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const PRELOADS = ['-r', join(ROOT, 'test/conformance/loopback-only.cjs'), '-r', join(__dirname, 'print-url.cjs')];
const PYTHON_SERVERS = ['mcp-server-git==2026.10.19', 'mcp-server-time==2026.10.19'];

const textOf = (result) => result.content.map((block) => block.text ?? '').join('\n');

async function started(t, entry, ports = {}) {
  const host = makeHost(t, { servers: { it: entry }, ports });
  await host.api.start('it');
  const server = host.servers.get('it');
  assert.deepEqual(server.catalog.notes, []);
  return { ...host, server, call: async (tool, args) => textOf(await host.api.callTool('it', tool, args)) };
}

async function everythingEntry(t, transport) {
  if (transport === 'stdio') return { command: process.execPath, args: [EVERYTHING] };
  const args = [...PRELOADS, EVERYTHING, transport];
  const { url } = await listen(t, { command: process.execPath, args, env: { PORT: '0' } });
  return { url: `${url}/${transport === 'sse' ? 'sse' : 'mcp'}` };
}

for (const transport of ['stdio', 'streamableHttp', 'sse']) {
  test(`server-everything over ${transport}`, async (t) => {
    const visited = [];
    const forms = {
      visit: async ({ url }) => (visited.push(String(url)), 'accept'),
      fill: async ({ fields }) => ({ action: 'accept', content: { [fields[0].name]: 'programming' } }),
    };
    const { api, server, call, folder } = await started(t, await everythingEntry(t, transport), { forms });
    // It adds the tools that need our capabilities only after the handshake.
    await until(() => server.enabledTools.has('get-roots-list'));

    assert.match(await call('get-sum', { a: 17, b: 25 }), /42/);
    assert.ok((await api.callTool('it', 'get-tiny-image')).content.some((block) => block.type === 'image'));
    assert.ok((await call('get-roots-list')).includes(pathToFileURL(folder).href));
    assert.match(JSON.stringify(await api.getPrompt('it', 'args-prompt', { city: '巴黎' })), /巴黎/);
    const [{ uri }] = server.catalog.resources;
    assert.equal((await api.readResource('it', uri)).contents[0].uri, uri);
    const argument = { name: 'department', value: 'Eng' };
    assert.deepEqual(await server.complete({ ref: { type: 'ref/prompt', name: 'completable-prompt' }, argument }), [
      'Engineering',
    ]);

    let updates = 0;
    server.watchResource(uri, () => updates++);
    await call('toggle-subscriber-updates');
    await until(() => updates > 0);

    assert.match(
      await call('trigger-url-elicitation', { url: 'https://example.com/', errorPath: true }),
      /User completed/,
    );
    assert.equal(visited.length, 2);
    assert.match(
      await call('simulate-research-query', { topic: 'python', ambiguous: true }),
      /Research Report: python \(programming\)/,
    );
  });
}

test('server-memory through npx', async (t) => {
  const env = { MEMORY_FILE_PATH: join(scratchFolder(t), 'memory.jsonl') };
  // Settings such as the registry are not passed to a server unless they are named.
  for (const name of Object.keys(process.env).filter((key) => /^npm_config_(registry|cache|userconfig)$/i.test(key))) {
    env[name] = `\${env:${name}}`;
  }
  const { api, call } = await started(t, {
    command: 'npx',
    args: ['-y', '@modelcontextprotocol/server-memory@2026.8.31'],
    env,
  });
  await call('create_entities', { entities: [{ name: '巴黎', entityType: 'city', observations: ['Has a river'] }] });
  await api.stop('it');
  assert.match(await call('search_nodes', { query: '巴黎' }), /Has a river/);
});

test('mcp-server-git from PyPI', async (t) => {
  const repository = scratchFolder(t);
  execFileSync('git', ['init', '--quiet', repository]);
  writeFileSync(join(repository, 'draft.txt'), '');
  const { call } = await started(t, { command: join(pythonEnvironment(...PYTHON_SERVERS), 'mcp-server-git') });
  assert.match(await call('git_status', { repo_path: repository }), /draft\.txt/);
});

test('mcp-server-time from PyPI', async (t) => {
  const command = join(pythonEnvironment(...PYTHON_SERVERS), 'mcp-server-time');
  const { call } = await started(t, { command, args: ['--local-timezone', 'UTC'] });
  assert.match(
    await call('convert_time', { source_timezone: 'UTC', time: '12:00', target_timezone: 'Asia/Tokyo' }),
    /T21:00/,
  );
});
