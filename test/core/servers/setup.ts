import { configurable } from '../../servers/configurable';
import { makeHost } from '../../support/host';

/** A host with one server, `one`, in user settings. Its tool `run` takes the steps to run. */
export async function oneServer(t, config = {}, entry = {}, options = {}) {
  // Registered first, so that the host ends before the fixture's folder goes.
  t.after(() => host.dispose());
  const fixture = await configurable(t, { tools: [{ name: 'run' }], ...config });
  const servers = { one: { ...fixture.entry, ...entry } };
  const host = makeHost(t, { servers, ...options });
  const run = (...steps) => host.api.callTool('one', 'run', { steps });
  return { fixture, servers, host, server: host.servers.get('one'), run };
}

export function changesOf(host) {
  const changes = [];
  host.servers.onDidChange(({ server, what }) => changes.push(`${server.name} ${what}`));
  return changes;
}
