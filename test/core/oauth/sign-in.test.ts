import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listenOnLoopback } from '../../../src/core/connection/oauth/loopback-callback';
import { assertSafeUrl } from '../../../src/core/connection/safe-url';
import { authorisationServer, listen } from '../../servers/behind-oauth.mjs';
import { makeHost, until } from '../../support/host';
import { followingBrowser } from './browser';
import { guarded, signedIn } from './setup';

function idleBrowser() {
  const opened = [];
  return { opened, listen: listenOnLoopback, open: async (url) => void opened.push(url) };
}

function callback(opened, query) {
  const { redirect_uri, state } = Object.fromEntries(opened.searchParams);
  return fetch(`${redirect_uri}?${new URLSearchParams({ state, ...query })}`);
}

for (const config of [{ era: 'legacy' }, { era: 'modern' }, { transport: 'sse' }]) {
  test(`only Sign In opens a browser, and then tools work: ${JSON.stringify(config)}`, async (t) => {
    const { server, browser, issuer, call } = await guarded(t, { config });
    await assert.rejects(call(), { code: 'needsSignIn' });
    await assert.rejects(server.start(), { code: 'needsSignIn' });
    assert.deepEqual([browser.opened, issuer.requests, server.signedIn], [[], [], false]);

    await server.signIn();
    assert.deepEqual([server.state.kind, server.signedIn, browser.opened.length], ['running', true, 1]);
    assert.equal(browser.opened[0].searchParams.get('code_challenge_method'), 'S256');
    assert.equal((await call()).content[0].text, '{}');
  });
}

test('a sign-in outlasts the window, and belongs to one entry and one URL', async (t) => {
  const { host, servers, guard, browser } = await signedIn(t);
  await host.dispose();
  const reopened = makeHost(t, { ports: host.ports, servers: { ...servers, twin: servers.remote } });
  await until(() => reopened.servers.get('remote').signedIn);
  await reopened.api.callTool('remote', 'read', {});
  await assert.rejects(reopened.api.start('twin'), { code: 'needsSignIn' });

  reopened.configure({ servers: { remote: { url: `${guard.url}/other` } } });
  await assert.rejects(reopened.api.start('remote'), { code: 'needsSignIn' });
  const moved = guard.requests.filter(({ path }) => path === '/mcp/other');
  assert.deepEqual(new Set(moved.map(({ headers }) => headers.authorization)), new Set([undefined]));
  assert.equal(browser.opened.length, 1);
});

test('Sign Out forgets the tokens and what the account could see', async (t) => {
  const { host, server, servers, call } = await signedIn(t);
  await server.signOut();
  assert.deepEqual([server.signedIn, server.catalog, server.state.kind], [false, undefined, 'stopped']);
  assert.equal(host.ports.secretStore.values.size, 0);
  await assert.rejects(call(), { code: 'needsSignIn' });
  await host.dispose();
  assert.equal(makeHost(t, { ports: host.ports, servers }).servers.get('remote').catalog, undefined);
});

test('a pre-registered client is used on its port, and never shown to another issuer', async (t) => {
  const probe = await listenOnLoopback(() => false, {});
  probe.dispose();
  const oauth = { clientId: 'ours', clientSecret: 'client-secret-1', callbackPort: Number(new URL(probe.url).port) };
  const { server, guard, issuer, browser } = await guarded(t, { entry: { oauth: { ...oauth, scopes: ['mine'] } } });
  issuer.clients.set('ours', { client_secret: 'client-secret-1', redirect_uris: [probe.url] });
  await server.signIn();
  assert.deepEqual([server.state.kind, issuer.received('/register')], ['running', []]);
  assert.equal(browser.opened[0].searchParams.get('scope'), 'mine');

  guard.issuer = await authorisationServer(t);
  await assert.rejects(server.signIn(), /now signs in at/);
  assert.deepEqual(guard.issuer.received('/token'), []);
});

test('an issuer without registration is explained', async (t) => {
  const { server, issuer } = await guarded(t);
  issuer.metadata.registration_endpoint = undefined;
  await assert.rejects(server.signIn(), (error) => /oauth\.clientId/.test(error.diagnosis.nextStep));
});

test('a tool that needs more scope asks for it, and the others go on working', async (t) => {
  const { server, guard, issuer, upstream, browser, call } = await signedIn(t);
  await assert.rejects(call('write'), { code: 'needsSignIn', message: /write/ });
  await call('read');
  assert.deepEqual([server.state.kind, browser.opened.length], ['needsSignIn', 1]);

  await server.signIn();
  assert.equal(browser.opened[1].searchParams.get('scope'), 'read write');
  assert.equal(issuer.received('/register').length, 1);
  await call('write');
  assert.equal(upstream.received('tools/call').length, 2);

  guard.forbidsWrites = true;
  await assert.rejects(call('write'), { code: 'serverError', message: /not allowed/ });
  assert.equal(server.state.kind, 'running');
});

test('a registration that was forgotten is made again', async (t) => {
  const { server, issuer, call } = await signedIn(t);
  issuer.clients.clear();
  issuer.accessTokens.clear();
  await assert.rejects(call(), { code: 'needsSignIn' });
  await server.signIn();
  await call();
  assert.equal(issuer.received('/register').length, 2);
});

test('a client that is refused registers again only once', async (t) => {
  const { server, issuer } = await guarded(t);
  issuer.intercept['/token'] = (_, reply) => reply(401, { error: 'invalid_client' });
  await assert.rejects(server.signIn(), /invalid_client/);
  assert.deepEqual([issuer.received('/register').length, server.signedIn], [2, false]);
});

test('an authorisation URL that is not https or loopback is never opened', async (t) => {
  const { server, issuer, browser } = await guarded(t, { browser: idleBrowser() });
  for (const url of ['http://example.invalid/authorize', 'file:///authorize', 'vscode://some.extension/run']) {
    issuer.metadata.authorization_endpoint = url;
    await assert.rejects(server.signIn(), /must be https/);
  }
  assert.deepEqual(browser.opened, []);
});

test('which addresses are safe', () => {
  for (const url of ['https://a.invalid/x', 'http://localhost:1/', 'http://127.0.0.2/', 'http://[::1]:8/']) {
    assert.equal(assertSafeUrl(url).href, url);
  }
  const hosts = ['localhost.a.invalid', '127.0.0.1.a.invalid', 'localhost@a.invalid', '0.0.0.0'];
  for (const url of [...hosts.map((host) => `http://${host}/`), 'javascript:1', 'command:x', 'a.invalid', '']) {
    assert.throws(() => assertSafeUrl(url), { code: 'invalid' });
  }
});

test('an answer with another state is ignored, and a refusal is reported', async (t) => {
  const { server, browser } = await guarded(t, { browser: idleBrowser() });
  const refused = assert.rejects(server.signIn(), { code: 'denied' });
  const opened = await until(() => browser.opened[0]);
  assert.equal((await callback(opened, { state: 'other', code: 'x' })).status, 400);
  await callback(opened, { error: 'access_denied' });
  await refused;
  assert.equal(server.state.kind, 'needsSignIn');
});

test('a second Sign In replaces the one that waits, and Stop ends it', async (t) => {
  const { server, browser } = await guarded(t, { browser: idleBrowser() });
  const first = assert.rejects(server.signIn(), { code: 'cancelled' });
  await until(() => browser.opened[0]);
  const second = assert.rejects(server.signIn(), { code: 'cancelled' });
  await until(() => browser.opened[1]);
  await server.stop();
  await Promise.all([first, second]);
  for (const opened of browser.opened) await assert.rejects(callback(opened, { code: 'x' }));
});

test("the entry's headers go to the server alone, and nothing follows a redirect to another origin", async (t) => {
  const { guard, issuer, call } = await signedIn(t, { entry: { headers: { 'X-Key': 'header-value' } } });
  assert.equal(guard.requests.at(-1).headers['x-key'], 'header-value');
  assert.ok(issuer.requests.every(({ headers }) => !headers['x-key']));

  const elsewhere = await listen(t, (_, reply) => reply(200, {}));
  issuer.accessTokens.clear();
  issuer.intercept['/token'] = (_, reply) => reply(307, {}, { location: `${elsewhere.origin}/token` });
  await assert.rejects(call(), /could not be renewed/);
  guard.redirectTo = `${elsewhere.origin}/mcp`;
  await assert.rejects(call(), /redirects to/);
  assert.deepEqual(elsewhere.requests, []);
});

test('an entry with its own Authorization header is not signed in to', async (t) => {
  const { host, guard } = await guarded(t, { browser: followingBrowser() });
  host.configure({ servers: { keyed: { url: guard.url, headers: { Authorization: 'Bearer wrong-key' } } } });
  await assert.rejects(host.api.start('keyed'), /401/);
  assert.equal(host.servers.get('keyed').state.kind, 'failed');
  await assert.rejects(host.servers.get('keyed').signIn(), /Authorization header/);
});
