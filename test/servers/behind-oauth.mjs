// Puts an HTTP server behind OAuth: a guard on one loopback port, and an authorisation server on another.
import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { text } from 'node:stream/consumers';

/** Ends with `t`. `requests` holds what it received. */
export async function listen(t, handle) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, origin);
    const seen = {
      url,
      path: url.pathname,
      method: request.method,
      headers: request.headers,
      body: await text(request),
    };
    requests.push(seen);
    const reply = (status, body, headers) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    await handle(seen, reply, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  t.after(() => server.close().closeAllConnections());
  return { origin, requests };
}

/** Refresh tokens work once. `intercept[path]` runs first, and answers in its place if it returns something. */
export async function authorisationServer(t) {
  const codes = new Map();
  const state = {
    clients: new Map(),
    accessTokens: new Map(),
    refreshTokens: new Map(),
    metadata: {},
    intercept: {},
    expiresIn: 3600,
  };
  const routes = {
    '/.well-known/oauth-authorization-server': (_, reply) =>
      reply(200, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        token_endpoint_auth_methods_supported: ['none', 'client_secret_post'],
        ...state.metadata,
      }),
    '/register'({ body }, reply) {
      const client = { ...JSON.parse(body), client_id: `client-${randomUUID()}` };
      state.clients.set(client.client_id, client);
      reply(201, client);
    },
    '/authorize'({ url }, reply) {
      const query = Object.fromEntries(url.searchParams);
      if (!state.clients.get(query.client_id)?.redirect_uris.includes(query.redirect_uri)) {
        return reply(400, { error: 'invalid_client' });
      }
      const code = randomUUID();
      codes.set(code, query);
      const back = new URL(query.redirect_uri);
      back.searchParams.set('code', code);
      back.searchParams.set('state', query.state);
      return reply(302, {}, { location: back.href });
    },
    '/token'({ body }, reply) {
      const form = Object.fromEntries(new URLSearchParams(body));
      const client = state.clients.get(form.client_id);
      if (!client || client.client_secret !== form.client_secret) return reply(401, { error: 'invalid_client' });
      const [grants, key] = form.code ? [codes, form.code] : [state.refreshTokens, form.refresh_token];
      const grant = grants.get(key);
      grants.delete(key);
      const proof = form.code && createHash('sha256').update(form.code_verifier).digest('base64url');
      if (!grant || (proof && proof !== grant.code_challenge)) return reply(400, { error: 'invalid_grant' });
      const tokens = { access_token: `access-${randomUUID()}`, refresh_token: `refresh-${randomUUID()}` };
      state.accessTokens.set(tokens.access_token, grant);
      state.refreshTokens.set(tokens.refresh_token, grant);
      return reply(200, { ...tokens, token_type: 'Bearer', expires_in: state.expiresIn, scope: grant.scope });
    },
  };
  const { origin, requests } = await listen(t, async (request, reply, response) => {
    if (await state.intercept[request.path]?.(request, reply, response)) return;
    (routes[request.path] ?? (() => reply(404, {})))(request, reply);
  });
  return Object.assign(state, { origin, requests, received: (path) => requests.filter((seen) => seen.path === path) });
}

/** Everything needs the scope `read`, and the tool `write` needs `write` too. */
export async function behindOAuth(t, upstream) {
  const guard = { issuer: await authorisationServer(t), redirectTo: undefined };
  const { origin, requests } = await listen(t, ({ path, method, headers, body }, reply, response) => {
    if (path === '/metadata') return reply(200, { resource: origin, authorization_servers: [guard.issuer.origin] });
    if (guard.redirectTo) return reply(307, {}, { location: guard.redirectTo });
    const challenge = (fields) => ({ 'www-authenticate': `Bearer resource_metadata="${origin}/metadata", ${fields}` });
    const grant = guard.issuer.accessTokens.get(headers.authorization?.replace('Bearer ', ''));
    if (!grant) return reply(401, {}, challenge('scope="read"'));
    if (body.includes('"name":"write"') && (guard.forbidsWrites || !grant.scope.split(' ').includes('write'))) {
      return reply(403, {}, challenge('error="insufficient_scope", scope="write"'));
    }
    const forwarded = forward(new URL(path, upstream), { method, headers }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(response);
    });
    response.on('close', () => forwarded.destroy());
    return forwarded.on('error', () => response.destroy()).end(body);
  });
  return Object.assign(guard, { url: `${origin}/mcp`, requests });
}
