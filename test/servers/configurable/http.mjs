import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { Peer } from './peer.mjs';

// Further settings: `json` answers without a stream, `noStream` refuses GET, `noKeepAlive` closes each
// connection after one request, and `expiredStatus` replaces 404.
export function serve(world) {
  const sessions = (world.sessions = new Map());
  const event = (message) => `data: ${JSON.stringify(message)}\n\n`;
  const openStream = (response) => {
    if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    return response;
  };
  const newSession = () => {
    const session = { id: randomUUID(), backlog: [] };
    session.peer = new Peer(world, (message) =>
      session.stream ? session.stream.write(event(message)) : session.backlog.push(message),
    );
    sessions.set(session.id, session);
    return session;
  };

  function serveSse(request, response, message) {
    if (request.method === 'GET') {
      const session = newSession();
      session.stream = openStream(response);
      return response.write(`event: endpoint\ndata: /messages/${session.id}\n\n`);
    }
    const session = sessions.get(request.url.split('/messages/')[1]);
    response.writeHead(session ? 202 : 405).end();
    session?.peer.receive(message, { send: session.peer.push, cut: () => session.stream.destroy() });
  }

  function serveStreamable(request, response, message) {
    const config = world.config();
    const id = request.headers['mcp-session-id'];
    const session = message?.method === 'initialize' ? newSession() : sessions.get(id);
    if (id && !session) {
      const error = { code: -32000, message: 'No valid session ID provided' };
      return response.writeHead(config.expiredStatus ?? 404).end(JSON.stringify({ jsonrpc: '2.0', id: null, error }));
    }
    if (request.method === 'DELETE') return response.writeHead(sessions.delete(id) ? 200 : 404).end();
    if (request.method === 'GET') {
      if (!session || config.noStream) return response.writeHead(405).end();
      session.stream = openStream(response);
      return session.backlog.splice(0).forEach(session.peer.push);
    }
    if (session) response.setHeader('mcp-session-id', session.id);
    const peer = session?.peer ?? new Peer(world, () => {});
    const send = (reply) => {
      if (response.writableEnded) return;
      const status = reply.error?.code === -32022 ? 400 : 200;
      if (reply.method) openStream(response).write(event(reply));
      else if (response.headersSent || (status === 200 && !config.json)) openStream(response).end(event(reply));
      else response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
    };
    if (!message.method || message.id === undefined) response.writeHead(202).end();
    response.on('close', () => {
      if (!response.writableEnded) world.record({ closedEarly: message.id });
      if (!session) world.peers.delete(peer);
    });
    peer.receive(message, { send, response, cut: () => response.destroy() });
  }

  const server = createServer(async (request, response) => {
    if (world.config().noKeepAlive) response.setHeader('connection', 'close');
    const message = request.method === 'POST' ? await json(request) : undefined;
    world.record({ ...message, http: request.method, headers: request.headers });
    (world.config().transport === 'sse' ? serveSse : serveStreamable)(request, response, message);
  });
  server.listen(world.config().port ?? 0, '127.0.0.1', () =>
    console.log(`http://127.0.0.1:${server.address().port}/mcp`),
  );
  process.stdin.on('end', () => process.exit()).resume();
}
