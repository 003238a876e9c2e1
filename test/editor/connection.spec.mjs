import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { expect, nodeServer, test, useEditor } from './harness/index.mjs';

const tunnels = [];
let server;
let proxy;

// The name does not resolve, so the server can be reached only through the proxy.
const editor = useEditor(async () => {
  const config = { transport: 'http', tools: [{ name: 'echo' }] };
  const { command, args } = nodeServer('test/servers/configurable.mjs', JSON.stringify(config));
  server = spawn(command, args);
  const [url] = await once(createInterface({ input: server.stdout }), 'line');
  proxy = createServer().on('connect', (request, client) => {
    tunnels.push(request.url);
    const upstream = connect(Number(new URL(url).port), '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
    client
      .on('error', () => {})
      .pipe(upstream)
      .on('error', () => {})
      .pipe(client);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  return {
    model: false,
    env: { no_proxy: '', NO_PROXY: '' },
    settings: {
      'http.proxy': `http://127.0.0.1:${proxy.address().port}`,
      'mcpHost.servers': { far: { url: 'http://mcp.invalid/mcp' } },
      'mcpHost.approvals': [{ tool: 'far/echo', action: 'allow' }],
    },
  };
});

test.afterAll(() => {
  server?.kill();
  proxy?.close();
});

test("an HTTP server is reached through the editor's proxy, with no limit on a quiet stream", async () => {
  const { text, limits } = await editor.run(async ({ api, require }) => {
    const limits = [];
    require('node:diagnostics_channel').subscribe('undici:client:sendHeaders', ({ request }) => {
      if (request.method === 'POST' && request.path.endsWith('/mcp'))
        limits.push(`${request.headersTimeout} ${request.bodyTimeout}`);
    });
    const { content } = await api.callTool('far', 'echo', { city: '巴黎' });
    return { text: content[0].text, limits: [...new Set(limits)] };
  });
  expect(text).toBe('{"city":"巴黎"}');
  expect(tunnels).toContain('mcp.invalid:80');
  expect(limits).toEqual(['0 0']);
});
