import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** An HTTP server on loopback. `handle(request, response)` plays the model, and `requests` is what it was sent. */
export async function startEndpoint(handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const body = incoming.method === 'POST' ? await json(incoming) : undefined;
    const request = { path: incoming.url, headers: incoming.headers, body, closed: once(response, 'close') };
    requests.push(request);
    handle(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = async () => {
    server.closeAllConnections();
    await once(server.close(), 'close');
  };
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests, close };
}

export function writeDeltas(response, deltas, finishReason = null) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const delta of deltas) {
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason: finishReason }] })}\n\n`);
  }
}

export function stream(response, deltas, finishReason = 'stop') {
  writeDeltas(response, deltas);
  writeDeltas(response, [{}], finishReason);
  response.end('data: [DONE]\n\n');
}

export function reply(response, status, body, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

export function callDelta(fragment, name, args) {
  return { tool_calls: [{ ...fragment, function: { name, arguments: args } }] };
}
