import { behindOAuth } from '../../servers/behind-oauth.mjs';
import { configurable } from '../../servers/configurable';
import { makeHost, until } from '../../support/host';
import { followingBrowser } from './browser';

/** A host whose server `remote` is waiting for a sign-in. */
export async function guarded(t, { config = {}, entry = {}, browser = followingBrowser() } = {}) {
  const tools = [{ name: 'read' }, { name: 'write' }];
  const upstream = await configurable(t, { transport: 'http', tools, ...config });
  const guard = await behindOAuth(t, upstream.entry.url);
  const servers = { remote: { url: guard.url, ...entry } };
  const host = makeHost(t, { servers, ports: { browser } });
  const server = host.servers.get('remote');
  await until(() => server.state.kind === 'needsSignIn');
  const call = (tool = 'read') => host.api.callTool('remote', tool, {});
  return { upstream, guard, issuer: guard.issuer, servers, host, server, browser, call };
}

export async function signedIn(t, options) {
  const setup = await guarded(t, options);
  await setup.server.signIn();
  return setup;
}

export const refreshes = (issuer) => issuer.received('/token').filter(({ body }) => body.includes('refresh_token='));
