// `ask` puts any request to the client and returns the answer as JSON. The argument picks the era: legacy or modern.
import { completable, inputRequired, McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';

const legacy = process.argv[2] === 'legacy';
const json = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] });

function createServer() {
  const server = new McpServer({ name: 'asks-the-client', version: '1.0.0' });
  const inputSchema = z.object({ method: z.string(), params: z.looseObject({}).optional() });
  server.registerTool('ask', { inputSchema }, async (request, { mcpReq }) => {
    if (legacy) {
      // The call's signal is not passed on, so the client has to notice by itself that the call has ended.
      return mcpReq.send(request, z.looseObject({}), { timeout: 600_000 }).then(json, (error) => ({
        ...json({ code: error.code, message: error.message }),
        isError: true,
      }));
    }
    const answer = mcpReq.inputResponses?.answer;
    return answer ? json(answer) : inputRequired({ inputRequests: { answer: request } });
  });

  let rootChanges = 0;
  if (legacy) server.server.setNotificationHandler('notifications/roots/list_changed', () => rootChanges++);
  server.registerTool('count_root_changes', {}, () => json(rootChanges));

  // The suggestions for an empty box arrive only after those for later typing.
  let sendStale;
  const word = completable(z.string(), (typed) => {
    if (!typed) return new Promise((resolve) => (sendStale = () => resolve(['stale'])));
    setImmediate(() => sendStale?.());
    return [`${typed}-fresh`];
  });
  server.registerPrompt('slow_words', { argsSchema: z.object({ word }) }, (args) => ({
    messages: [{ role: 'user', content: json(args).content[0] }],
  }));
  return server;
}

if (legacy) await createServer().connect(new StdioServerTransport());
else serveStdio(createServer, { legacy: 'reject' });
