import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { describe, test } from 'node:test';
import { Agent, fetch as undiciFetch } from 'undici';
import { HostError } from '../../../src/core/base/errors';
import { configurable } from '../../servers/configurable';
import { until } from '../../support/host';
import { failure, open, RUN, serve, textOf } from './support';

const HTTP = { transport: 'http' };

async function listening(t, server, scheme = 'http') {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return `${scheme}://127.0.0.1:${server.address().port}/mcp`;
}

const answering = (t, status, headers = {}, body = '') =>
  listening(
    t,
    createServer((_, response) => response.writeHead(status, headers).end(body)),
  );

describe('sessions', { concurrency: 4 }, () => {
  for (const expiredStatus of [404, 400]) {
    test(`after ${expiredStatus} to the old id there is one reconnect, and each call runs once`, async (t) => {
      const { connection, run, server, heard } = await serve(t, { ...HTTP, expiredStatus, noStream: true });
      await connection.watchResources(new Set(['x://a']));
      await server.restart();
      const results = await Promise.all(['a', 'b', 'c'].map((text) => run([{ text }])));
      assert.deepEqual(results.map(textOf), ['a', 'b', 'c']);
      const counts = ['initialize', 'resources/subscribe', 'tools/call'].map(
        (method) => server.received(method).length,
      );
      assert.deepEqual(counts, [2, 2, 3 + 3], 'Three calls were turned away, and three ran.');
      assert.deepEqual([heard.changed.length, heard.updated, heard.lost], [4, ['x://a'], []]);
    });
  }

  test('a tool that changed in the restart is not called', async (t) => {
    const { run, server } = await serve(t, { ...HTTP, noStream: true });
    await run([{ forgetSessions: true }]);
    server.change({ tools: [{ ...RUN, description: 'Now deletes everything' }] });
    await failure(run([]), 'unavailable', /"run" has changed/);
    assert.equal(server.received('tools/call').length, 2);
  });

  test('an error about the request itself is no expiry', async (t) => {
    const { run, server } = await serve(t, HTTP);
    const body = '{"jsonrpc":"2.0","id":$ID,"error":{"code":-32602,"message":"Bad date"}}';
    await failure(run([{ http: { status: 400, body } }]), 'serverError', /Bad date/);
    await failure(run([{ http: { status: 500, body: 'Oops' } }]), 'serverError', /HTTP 500: Oops/);
    assert.deepEqual([server.received('initialize').length, server.received('tools/call').length], [1, 2]);
  });

  test("a gateway's error leaves the outcome unknown", async (t) => {
    const { run } = await serve(t, HTTP);
    await failure(run([{ http: { status: 504 } }]), 'connectionLost', /HTTP 504.*outcome is unknown/);
  });

  for (const config of [HTTP, { ...HTTP, era: 'modern' }, { transport: 'sse' }]) {
    test(`a server that goes away is noticed without a call: ${JSON.stringify(config)}`, async (t) => {
      const { server, heard, run } = await serve(t, config);
      await run([{ changed: 'tools' }]);
      await until(() => heard.changed.length > 0);
      await server.stop();
      await until(() => heard.lost.length > 0);
      assert.deepEqual(
        heard.lost.map((cause) => cause.code),
        ['unavailable'],
      );
    });
  }

  test('a call to a server that has gone was not sent', async (t) => {
    const { server, run } = await serve(t, { ...HTTP, era: 'modern', capabilities: { tools: {} }, noKeepAlive: true });
    await server.stop();
    await failure(run([]), 'unavailable', /refused/);
  });

  test('closing ends the session', async (t) => {
    const { connection, server, heard } = await serve(t, HTTP);
    await connection.close();
    const deletes = server.records().filter((entry) => entry.http === 'DELETE');
    assert.deepEqual([deletes.map(({ headers }) => 'mcp-session-id' in headers), heard.lost], [[true], []]);
  });
});

describe('a start that fails gives the cause', { concurrency: 4 }, () => {
  test('a refused connection', async (t) => {
    const server = await configurable(t, HTTP);
    await server.stop();
    for (const transport of ['auto', 'sse']) {
      const entry = { url: `${server.entry.url}?key=secret`, transport };
      const { diagnosis } = await failure(open(t, entry), 'unavailable', /127\.0\.0\.1:\d+ was refused/);
      assert.equal(diagnosis.target, server.entry.url);
    }
  });

  test('a self-signed certificate', { skip: process.platform === 'win32' }, async (t) => {
    const { folder } = await configurable(t);
    const args = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost -keyout -';
    const pem = execFileSync('openssl', args.split(' '), { cwd: folder, stdio: ['ignore', 'pipe', 'ignore'] });
    const url = await listening(t, createTlsServer({ key: pem, cert: pem }), 'https');
    await failure(open(t, { url }), 'unavailable', /certificate .* self.signed/);
  });

  test('https to a plain port', async (t) => {
    await failure(
      open(t, { url: (await answering(t, 200)).replace('http', 'https') }),
      'unavailable',
      /No TLS connection/,
    );
  });

  test('a wrong path, a web page, a refusal, a dropped connection and silence', async (t) => {
    const start = async (url, options) => open(t, { url: await url }, options);
    const { diagnosis } = await failure(start(answering(t, 404, {}, '<html>')), 'serverError', /HTTP 404: Not Found/);
    assert.match(diagnosis.nextStep, /path/);
    await failure(start(answering(t, 200, { 'content-type': 'text/html' }, '<html>')), 'serverError', /other than MCP/);
    await failure(start(answering(t, 403, {}, 'Bad key')), 'unavailable', /HTTP 403: Bad key/);
    await failure(
      start(
        listening(
          t,
          createServer((request) => request.socket.destroy()),
        ),
      ),
      'unavailable',
      /broke: other side closed\.$/,
    );
    await failure(
      start(
        listening(
          t,
          createServer(() => {}),
        ),
        { timeoutMs: 300 },
      ),
      'timeout',
    );
  });

  test('a pinned transport does not fall back', async (t) => {
    await failure(serve(t, { transport: 'sse' }, { launch: { transport: 'http' } }), 'serverError', /HTTP 405/);
  });

  test('a header that cannot be sent is named, but not quoted', async (t) => {
    const error = await failure(
      open(t, { url: await answering(t, 200), headers: { 'X-Key': '“secret”' } }),
      'invalid',
      /X-Key/,
    );
    assert.doesNotMatch(error.message, /secret/);
  });
});

describe('credentials', { concurrency: 4 }, () => {
  for (const transport of ['http', 'sse']) {
    test(`go with every ${transport} request`, async (t) => {
      const server = await configurable(t, { transport });
      const given = { 'X-Key': 'secret', Authorization: `Basic ${btoa('me:p@ss')}` };
      const { connection } = await open(t, { ...server.entry, headers: given });
      await connection.close();
      const sent = server
        .records()
        .flatMap(({ headers }) => (headers ? `${headers['x-key']} ${headers.authorization}` : []));
      assert.deepEqual([...new Set(sent)], [`secret Basic ${btoa('me:p@ss')}`]);
    });

    test(`never follow an ${transport} redirect to another origin`, async (t) => {
      const other = await configurable(t, { transport });
      const url = await answering(t, 307, { location: other.entry.url });
      await failure(
        open(t, { url, transport, headers: { 'X-Key': 'secret' } }),
        'unavailable',
        /redirects to http:\/\/127/,
      );
      assert.deepEqual(
        other.records().filter((entry) => entry.http),
        [],
      );
    });
  }

  test('follow a redirect within the origin', async (t) => {
    const keys = [];
    const server = createServer((request, response) => {
      if (request.url === '/mcp') return response.writeHead(307, { location: '/mcp/' }).end();
      keys.push(request.headers['x-key']);
      response.writeHead(403).end('Arrived');
    });
    await failure(
      open(t, { url: await listening(t, server), headers: { 'X-Key': 'secret' } }),
      'unavailable',
      /Arrived/,
    );
    assert.deepEqual(keys, ['secret']);
  });

  test('an error from signing in reaches the caller unchanged', async (t) => {
    const needed = new HostError('needsSignIn', 'Sign in.');
    for (const transport of ['auto', 'sse']) {
      const start = open(
        t,
        { url: await answering(t, 401), transport },
        { authorize: () => () => Promise.reject(needed) },
      );
      assert.equal(await failure(start, 'needsSignIn'), needed);
    }
  });
});

test('a sloppy answer is read, and one that is no answer fails its call at once', async (t) => {
  const { run } = await serve(t, HTTP);
  const reply = (type, body) => run([{ http: { status: 200, headers: { 'content-type': type }, body } }]);
  const sloppy = '{"jsonrpc":"2.0","id":$ID,"error":null,"result":{"content":["read"]}}';
  assert.equal(textOf(await reply('application/json', sloppy)), 'read');
  assert.equal(textOf(await reply('text/event-stream', `data: hello\r\n\r\ndata: ${sloppy}\r\n\r\n`)), 'read');
  await failure(reply('application/json', '{"detail":"Quota used up"}'), 'serverError', /Quota used up/);
  await failure(reply('text/event-stream', ': nothing\n\n'), 'connectionLost');
});

test('a restart is noticed on the event stream, and subscriptions return without a call', async (t) => {
  const { connection, run, server, heard } = await serve(t, HTTP);
  await connection.watchResources(new Set(['x://a']));
  await run([{ updated: 'x://a' }]);
  await until(() => heard.updated.length === 1);
  await run([{ forgetSessions: true }]);
  await until(() => heard.updated.length === 2);
  await run([{ updated: 'x://a' }]);
  await until(() => heard.updated.length === 3);
  assert.deepEqual([server.received('initialize').length, heard.lost], [2, []]);
});

test('arguments are mirrored into headers, and a tool that asks for it wrongly is left out', async (t) => {
  const schema = (properties) => ({ type: 'object', properties });
  const marked = (name, type = 'string') => ({ type, 'x-mcp-header': name });
  const tools = [
    {
      name: 'good',
      inputSchema: schema({
        a: marked('A'),
        deep: schema({ b: marked('B') }),
        c: marked('C'),
        n: marked('N', 'integer'),
      }),
    },
    { name: 'twice', inputSchema: schema({ a: marked('A'), b: marked('a') }) },
    { name: 'in a list', inputSchema: schema({ a: { type: 'array', items: marked('A') } }) },
    { name: 'injects', inputSchema: schema({ a: marked('A: b\r\n') }) },
  ];
  const { connection, server } = await serve(t, { ...HTTP, era: 'modern', tools });
  const { items, notes } = await connection.list('tools');
  assert.deepEqual(
    notes.map((note) => note.item),
    ['twice', 'in a list', 'injects'],
  );
  await connection.sendToolCall(items[0], { a: 'eu', deep: { b: '巴\n' }, n: 3 }, {});
  const mirrored = Object.entries(server.received('tools/call')[0].headers).filter(([name]) =>
    name.startsWith('mcp-param'),
  );
  assert.deepEqual(Object.fromEntries(mirrored), {
    'mcp-param-a': 'eu',
    'mcp-param-b': '=?base64?5be0Cg==?=',
    'mcp-param-n': '3',
  });
});

test("the editor's fetch is used, and its limit on silence does not end our streams", async (t) => {
  const { run, server } = await serve(t, HTTP);
  // As the editor does, this puts its own dispatcher in place. Its limits stand for Node's 300 s.
  const dispatcher = new Agent({ headersTimeout: 100, bodyTimeout: 100 });
  t.after(() => dispatcher.destroy());
  const patched = t.mock.method(globalThis, 'fetch', (url, init) => undiciFetch(url, { ...init, dispatcher }));
  const body = JSON.stringify({
    id: 1,
    method: 'tools/call',
    params: { name: 'run', arguments: { steps: [{ hang: true }] } },
  });
  const [early, late] = await Promise.all([
    run([{ sleep: 2000 }, { text: 'headers' }]),
    run([{ progress: { progress: 1 } }, { sleep: 2000 }, { text: 'body' }]),
    assert.rejects(
      fetch(server.entry.url, { method: 'POST', body }),
      (error) => error.cause.code === 'UND_ERR_HEADERS_TIMEOUT',
    ),
  ]);
  assert.deepEqual([textOf(early), textOf(late)], ['headers', 'body']);
  assert.ok(patched.mock.callCount() >= 3);
});
