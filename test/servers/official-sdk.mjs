// A 2026-07-28 server on the official SDK, with a task, logging, progress and a change to announce.
// With the argument `http` it prints its URL.
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const store = new InMemoryTaskStore();
const text = (value) => ({ content: [{ type: 'text', text: value }] });

function build() {
  const tasks = new TasksExtension(store, { defaultPollIntervalMs: 20 });
  const capabilities = { logging: {}, resources: { subscribe: true } };
  const server = new McpServer({ name: 'official', version: '1.0.0' }, { capabilities, extensions: [tasks] });

  const inputSchema = z.object({ region: z.string().meta({ 'x-mcp-header': 'Region' }) });
  server.registerTool('report', { inputSchema }, async ({ region }, { mcpReq }) => {
    await mcpReq.log('warning', 'Low on paper');
    await mcpReq.notify({
      method: 'notifications/progress',
      params: { progressToken: mcpReq._meta.progressToken, progress: 1 },
    });
    if (http) http.notify.resourceUpdated('notes://today');
    else await server.server.sendResourceUpdated({ uri: 'notes://today' });
    return text(region);
  });

  server.registerTool('interview', {}, async (context) => {
    const task = await tasks.create(context);
    const handle = store.handle(task.taskId);
    const params = { message: 'Name?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } };
    handle
      .requireInput({ who: { method: 'elicitation/create', params } })
      .then(({ who }) => handle.complete(text(`Hello, ${who.content.name}`)));
    return task;
  });
  return server;
}

const http = process.argv[2] === 'http' && createMcpHandler(build);
if (http) {
  const server = createServer(async (request, response) => {
    const { method, headers } = request;
    const body = method === 'POST' ? await buffer(request) : undefined;
    const answer = await http.fetch(new Request(`http://${headers.host}${request.url}`, { method, headers, body }));
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).flushHeaders();
    await pipeline(answer.body ? Readable.fromWeb(answer.body) : [], response).catch(() => {});
  });
  server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}/mcp`));
} else {
  serveStdio(build);
}
