import assert from 'node:assert/strict';
import { test } from 'node:test';
import { makeHost } from '../../support/host';
import { guarded, refreshes, signedIn } from './setup';

test('calls that meet an expired token share one refresh, and each runs once', async (t) => {
  const { issuer, upstream, call } = await signedIn(t);
  for (const round of [1, 2]) {
    issuer.accessTokens.clear();
    await Promise.all([call(), call(), call()]);
    assert.equal(refreshes(issuer).length, round);
  }
  assert.equal(upstream.received('tools/call').length, 6);
});

test('a token known to have expired is renewed before it is sent', async (t) => {
  const { server, guard, issuer } = await guarded(t);
  issuer.expiresIn = -1;
  issuer.intercept['/token'] = ({ body }) => {
    if (body.includes('refresh_token=')) issuer.expiresIn = 3600;
  };
  await server.signIn();
  const [expired] = issuer.accessTokens.keys();
  assert.equal(refreshes(issuer).length, 1);
  assert.ok(guard.requests.every(({ headers }) => headers.authorization !== `Bearer ${expired}`));
});

for (const [fault, answer] of Object.entries({
  'a cut connection': (_request, _reply, response) => response.destroy(),
  'an outage page': (_request, reply) => reply(503, 'Back soon'),
  'a rate limit': (_request, reply) => reply(429, { error: 'rate_limited' }),
})) {
  test(`${fault} during a refresh signs nobody out`, async (t) => {
    const { server, issuer, call } = await signedIn(t);
    issuer.accessTokens.clear();
    issuer.intercept['/token'] = answer;
    await assert.rejects(call(), { code: 'unavailable', message: /could not be renewed/ });
    assert.equal(server.signedIn, true);
    delete issuer.intercept['/token'];
    await call();
  });
}

test('a revoked sign-in moves a running server to needsSignIn', async (t) => {
  const { server, issuer, browser, call } = await signedIn(t);
  issuer.accessTokens.clear();
  issuer.refreshTokens.clear();
  await assert.rejects(call(), { code: 'needsSignIn' });
  assert.deepEqual([server.state.kind, server.signedIn, browser.opened.length], ['needsSignIn', false, 1]);
  await server.signIn();
  await call();
  assert.equal(server.state.kind, 'running');
});

test("a second window takes up the first one's refresh", async (t) => {
  const { host, servers, issuer, call } = await signedIn(t);
  const other = makeHost(t, { ports: host.ports, servers });
  await other.api.start('remote');
  issuer.accessTokens.clear();
  await call();
  await other.api.callTool('remote', 'read', {});
  assert.equal(refreshes(issuer).length, 1);
});

test('a refresh in flight does not undo Sign Out', async (t) => {
  const { host, server, issuer, call } = await signedIn(t);
  issuer.accessTokens.clear();
  const signOuts = [];
  issuer.intercept['/token'] = () => {
    signOuts.push(server.signOut());
  };
  await Promise.allSettled([call()]);
  assert.equal((await Promise.all(signOuts)).length, 1);
  assert.deepEqual([server.signedIn, host.ports.secretStore.values.size], [false, 0]);
});

test('a token that the server echoes is masked', async (t) => {
  const { server, issuer, upstream, call } = await signedIn(t);
  const [token] = issuer.accessTokens.keys();
  upstream.change({ on: { 'tools/call': [{ error: { code: -32000, message: `Bad token ${token}` } }] } });
  await assert.rejects(call(), { message: /Bad token •+$/ });
  assert.match(server.trace.lines().at(-1).text, /Bad token •+"/);
});
