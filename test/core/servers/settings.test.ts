import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { configurable, isAlive } from '../../servers/configurable';
import { makeHost, until } from '../../support/host';
import { changesOf, oneServer } from './setup';

async function workspaceServer(t) {
  const fixture = await configurable(t, { tools: [{ name: 'run' }] });
  const envFile = join(fixture.folder, '.env');
  writeFileSync(envFile, 'MODE=first\n');
  const entry = { ...fixture.entry, envFile };
  const host = makeHost(t, { workspaceServers: { shared: entry } });
  const server = host.servers.get('shared');
  const approve = () => host.servers.approve([{ server, plan: server.plan }]).then(() => server.live());
  return { fixture, envFile, entry, host, server, approve };
}

test('a settings change touches only the servers that it concerns', async (t) => {
  const [kept, changed, removed] = await Promise.all([configurable(t), configurable(t), configurable(t)]);
  const host = makeHost(t, { servers: { kept: kept.entry, changed: changed.entry, removed: removed.entry } });
  await Promise.all(host.servers.all().map((server) => server.start()));
  const stale = host.servers.get('removed');
  const changes = changesOf(host);
  host.configure();
  assert.deepEqual(changes, []);

  const broken = { command: 'node', env: { KEY: '${env:MCP_HOST_UNSET}' } };
  host.configure({
    servers: { kept: { ...kept.entry, timeout: 9 }, changed: { ...changed.entry, env: { A: '1' } }, broken },
  });
  await host.api.start('changed');
  await until(() => !isAlive(removed.pids()[0]));
  assert.deepEqual([kept.pids().map(isAlive), changed.pids().map(isAlive)], [[true], [false, true]]);
  assert.deepEqual(
    changes.filter((change) => change.startsWith('kept')),
    ['kept policy'],
  );
  assert.match(host.servers.get('broken').state.error.message, /MCP_HOST_UNSET/);
  await assert.rejects(stale.start(), /no longer in the settings/);
  assert.throws(() => host.servers.get('removed'), /broken, changed, kept/);
});

test('disabling stops a server and hides its catalog', async (t) => {
  const { host, server, servers, fixture } = await oneServer(t);
  await server.start();
  host.configure({ servers: { one: { ...servers.one, disabled: true } } });
  assert.deepEqual([server.state.kind, server.catalog, server.enabledTools.size], ['disabled', undefined, 0]);
  await assert.rejects(server.start(), /disabled/);
  await until(() => !isAlive(fixture.pids()[0]));
  host.configure({ servers });
  assert.deepEqual([server.state.kind, server.enabledTools.size], ['stopped', 1]);
});

test("nothing starts in an untrusted workspace, not even the user's own servers", async (t) => {
  const { host, server, fixture } = await oneServer(t, {}, { start: 'eager' }, { surroundings: { trusted: false } });
  await assert.rejects(server.start(), /untrusted/);
  assert.deepEqual([server.state.kind, server.catalog, fixture.pids()], ['untrusted', undefined, []]);
  host.configure({ surroundings: { trusted: true } });
  await until(() => server.state.kind === 'running');
});

test("a workspace's server waits for consent, which outlasts the window", async (t) => {
  const { host, server, entry, fixture, approve } = await workspaceServer(t);
  for (const use of [() => server.start(), () => server.restart(), () => server.readResource('x://a')]) {
    await assert.rejects(use(), /consent/);
  }
  assert.deepEqual([server.state.kind, fixture.pids()], ['needsConsent', []]);
  await approve();
  await host.dispose();
  const reopened = makeHost(t, {
    ports: host.ports,
    surroundings: host.surroundings,
    workspaceServers: { shared: entry },
  });
  await reopened.api.start('shared');
});

test("a pull that changes an approved server's command, env or envFile needs consent again", async (t) => {
  const { host, server, entry, envFile, fixture, approve } = await workspaceServer(t);
  const pulls = [
    () => host.configure({ workspaceServers: { shared: { ...entry, args: [...entry.args, '--new'] } } }),
    () => host.configure({ workspaceServers: { shared: { ...entry, env: { A: '1' } } } }),
    () => writeFileSync(envFile, 'MODE=second\n'),
  ];
  for (const [index, pull] of pulls.entries()) {
    await approve();
    pull();
    await assert.rejects(server.restart(), /consent/);
    await server.stop();
    assert.deepEqual([server.state.kind, server.catalog], ['needsConsent', undefined]);
    assert.deepEqual(fixture.pids().map(isAlive), Array(index + 1).fill(false));
  }
});

test('a crash does not restart a server whose envFile has changed', async (t) => {
  const { server, envFile, fixture, approve } = await workspaceServer(t);
  await approve();
  writeFileSync(envFile, 'MODE=second\n');
  process.kill(fixture.pids()[0], 'SIGKILL');
  await until(() => server.state.kind === 'needsConsent');
  assert.equal(fixture.pids().length, 1);
});

test('consent covers only what was shown', async (t) => {
  const { host, server, envFile } = await workspaceServer(t);
  const { plan } = server;
  writeFileSync(envFile, 'MODE=second\n');
  await host.servers.approve([{ server, plan }]);
  assert.equal(server.state.kind, 'needsConsent');
  assert.notEqual(server.plan.id, plan.id);
});

test('a running server hears of a new folder and keeps its process', async (t) => {
  const { host, server, fixture, run } = await oneServer(t);
  await server.start();
  host.configure({ surroundings: { folders: [...host.surroundings.folders, { name: 'more', path: fixture.folder }] } });
  assert.deepEqual(server.roots, [host.folder, fixture.folder]);
  await until(() => fixture.received('notifications/roots/list_changed').length === 1);
  const [{ roots }] = JSON.parse((await run({ ask: { method: 'roots/list' } })).content[0].text);
  assert.deepEqual([roots.length, fixture.pids().length], [2, 1]);
});

test('globs and switches choose the tools, and switches outlast the window', async (t) => {
  const tools = ['read_a', 'read/b.c', 'read_secret', 'write'].map((name) => ({ name }));
  const { host, server, servers, fixture } = await oneServer(
    t,
    { tools },
    { includeTools: ['read*'], excludeTools: ['*secret'] },
  );
  await server.start();
  const enabled = server.enabledTools;
  assert.deepEqual([...enabled.keys()], ['read_a', 'read/b.c']);
  host.configure();
  assert.equal(server.enabledTools, enabled);
  await server.switchTools(['read_a'], false);
  assert.deepEqual([[...server.enabledTools.keys()], fixture.pids().length], [['read/b.c'], 1]);

  await host.dispose();
  const reopened = makeHost(t, { ports: host.ports, surroundings: host.surroundings, servers }).servers.get('one');
  assert.deepEqual([...reopened.enabledTools.keys()], ['read/b.c']);
  await reopened.switchTools(['read_a'], true);
  assert.equal(reopened.enabledTools.size, 2);
});
