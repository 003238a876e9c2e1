import assert from 'node:assert/strict';
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { configurable } from '../../servers/configurable';
import { makeHost, until } from '../../support/host';
import { changesOf, oneServer } from './setup';

const names = (items) => items.map(({ name }) => name);
const failing = [{ error: { code: -32000, message: 'Database is down' } }];

async function learned(t, config, entry) {
  const { host, servers, fixture, server } = await oneServer(t, config, entry);
  await until(() => server.state.kind === 'running');
  await host.dispose();
  const reopen = (changed = servers) =>
    makeHost(t, { ports: host.ports, surroundings: host.surroundings, servers: changed });
  const cache = join(host.ports.storageDirectory, 'catalogs');
  return { fixture, servers, reopen, file: join(cache, readdirSync(cache)[0]) };
}

test('a new window has the catalog with no process, and starts it on first use without a probe', async (t) => {
  const { fixture, reopen, file } = await learned(t, { prompts: [{ name: 'plan' }] });
  if (process.platform !== 'win32') assert.equal(statSync(file).mode & 0o077, 0);
  const host = reopen();
  const server = host.servers.get('one');
  const cached = server.catalog;
  assert.deepEqual([server.state.kind, names(cached.prompts), fixture.pids().length], ['stopped', ['plan'], 1]);
  await server.getPrompt('plan', {});
  assert.equal(server.catalog, cached);
  assert.deepEqual([fixture.pids().length, fixture.received('server/discover').length], [2, 1]);
});

test('a long list comes back from the cache whole, and a change at its end is seen', async (t) => {
  const resources = Array.from({ length: 4001 }, (_, n) => ({ uri: `x://${n}`, name: `${n}` }));
  const { fixture, reopen } = await learned(t, { resources });
  const server = reopen().servers.get('one');
  assert.deepEqual(server.catalog.resources, resources);
  fixture.change({ resources: resources.with(-1, { uri: 'x://last', name: 'last' }) });
  assert.equal((await server.live()).catalog.resources.at(-1).name, 'last');
});

test('what a call sees is what this process listed, never the cache', async (t) => {
  const { fixture, reopen } = await learned(t, { prompts: [{ name: 'plan' }] });
  fixture.change({ tools: [{ name: 'run', description: 'Changed' }] });
  const server = reopen().servers.get('one');
  const cached = server.catalog;
  const { catalog } = await server.live();
  assert.equal(catalog.tools[0].description, 'Changed');
  assert.equal(catalog.prompts, cached.prompts);
});

test('an eager server, another launch, another name and a torn file all start anew', async (t) => {
  const { servers, reopen, file } = await learned(t);
  const stateWith = async (changed) => {
    const host = reopen(changed);
    const { kind } = host.servers.all()[0].state;
    await host.dispose();
    return kind;
  };
  assert.equal(await stateWith(servers), 'stopped');
  assert.equal(await stateWith({ one: { ...servers.one, start: 'eager' } }), 'starting');
  assert.equal(await stateWith({ one: { ...servers.one, env: { A: '1' } } }), 'starting');
  assert.equal(await stateWith({ two: servers.one }), 'starting');
  for (const text of ['{"info":{},"tools":[', 'null', '{"info":{}}']) {
    writeFileSync(file, text);
    assert.equal(await stateWith(servers), 'starting');
  }
});

test('two servers that give the same name keep their own catalogs', async (t) => {
  const [a, b] = await Promise.all(
    ['a', 'b'].map((description) => configurable(t, { tools: [{ name: 'same', description }] })),
  );
  const servers = { a: a.entry, b: b.entry };
  const host = makeHost(t, { servers });
  await Promise.all([host.api.start('a'), host.api.start('b')]);
  await host.dispose();
  const reopened = makeHost(t, { ports: host.ports, surroundings: host.surroundings, servers });
  assert.deepEqual(
    reopened.servers.all().map(({ catalog }) => catalog.tools[0].description),
    ['a', 'b'],
  );
});

for (const era of ['legacy', 'modern']) {
  test(`a tool that a call announces is there as soon as the call has settled: ${era}`, async (t) => {
    const { host, server, run } = await oneServer(t, { era });
    await server.start();
    const { prompts } = server.catalog;
    const changes = changesOf(host);
    await run({ set: { tools: [{ name: 'run' }, { name: 'added' }] } });
    await server.settled();
    assert.deepEqual([...server.enabledTools.keys()], ['run', 'added']);
    assert.equal(server.catalog.prompts, prompts);
    await run({ changed: 'tools' });
    await server.settled();
    assert.deepEqual(changes, ['one catalog']);
  });
}

test('a burst of announcements is listed at most twice', async (t) => {
  const { server, fixture, run } = await oneServer(t);
  await run({ changed: 'tools', times: 50 });
  await server.settled();
  assert.ok(fixture.received('tools/list').length <= 3);
});

test('a server that announces a change with every listing stays usable', async (t) => {
  const { run } = await oneServer(t, { on: { 'tools/list': [{ changed: 'tools' }] } });
  assert.equal((await run({ text: 'done' })).content[0].text, 'done');
});

test('a server that cannot list its tools has failed, and says why', async (t) => {
  const { server } = await oneServer(t, { on: { 'tools/list': failing } });
  await assert.rejects(server.start(), /Database is down/);
  assert.equal(server.state.kind, 'failed');
});

test('another list that fails is noted, and the tools stay', async (t) => {
  const { server, run } = await oneServer(t, { on: { 'resources/list': failing } });
  await run();
  const [note] = server.catalog.notes;
  assert.deepEqual([note.list, note.action], ['resources', 'omitted']);
  assert.match(note.reason, /Database is down/);
});

test('no tool is called while a changed list cannot be read', async (t) => {
  const { server, fixture, run } = await oneServer(t);
  await server.start();
  fixture.change({ on: { 'tools/list': failing } });
  await run({ changed: 'tools' });
  await assert.rejects(run(), /Database is down/);
  fixture.change({ on: {} });
  await run();
  assert.deepEqual([fixture.received('tools/call').length, server.catalog.notes], [2, []]);
});
