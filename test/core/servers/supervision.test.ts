import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isAlive } from '../../servers/configurable';
import { until } from '../../support/host';
import { oneServer } from './setup';

const launches = (server) => server.log.lines().filter(({ text }) => text.startsWith('Starting')).length;

test('a failed start shows the exit code and stderr, and only the user tries it again', async (t) => {
  const { server, fixture } = await oneServer(t, { onStart: [{ stderr: 'missing API key\n' }, { exit: 1 }] });
  await assert.rejects(server.live(), { code: 'unavailable' });
  const { kind, retrying, error } = server.state;
  assert.deepEqual([kind, retrying, error.diagnosis.exit], ['failed', false, 1]);
  assert.deepEqual(error.diagnosis.stderr, ['missing API key']);
  assert.match(error.diagnosis.target, /configurable\.mjs/);
  assert.match(server.log.lines().at(-1).text, /missing API key\nCheck/);

  fixture.change({ onStart: [] });
  await assert.rejects(server.live(), error);
  assert.equal(launches(server), 1);
  await server.start();
  assert.equal(server.state.kind, 'running');
});

test('a server that exits while it lists has failed to start, and is not restarted', async (t) => {
  const { server } = await oneServer(t, { on: { 'tools/list': [{ stderr: 'no database\n' }, { exit: 2 }] } });
  await assert.rejects(server.live(), { code: 'unavailable' });
  const { retrying, error } = server.state;
  assert.deepEqual([retrying, error.diagnosis.exit, error.diagnosis.stderr], [false, 2, ['no database']]);
  assert.doesNotMatch(error.message, /outcome/);
});

test('a server that never answers is starting, then failed, and nobody waits for it twice', async (t) => {
  const { server, fixture } = await oneServer(t, { onStart: [{ hang: true }] }, { timeout: 0.3 });
  assert.equal(server.state.kind, 'starting');
  await assert.rejects(server.live(), { code: 'timeout' });
  await assert.rejects(server.live(), { code: 'timeout' });
  assert.deepEqual([server.state.kind, launches(server)], ['failed', 1]);
  assert.deepEqual(fixture.pids().filter(isAlive), []);
});

test('one caller giving up does not end the start', async (t) => {
  const { server } = await oneServer(t);
  const giveUp = new AbortController();
  const waiting = server.live(giveUp.signal);
  giveUp.abort();
  await assert.rejects(waiting, { code: 'cancelled' });
  await server.live();
  assert.equal(launches(server), 1);
});

for (const [stage, [config, reached]] of Object.entries({
  'before it answers': [{ onStart: [{ hang: true }] }, (fixture) => fixture.pids().length],
  'while it lists': [{ on: { 'tools/list': [{ hang: true }] } }, (fixture) => fixture.received('tools/list').length],
})) {
  test(`stop ${stage} leaves no process`, async (t) => {
    const { server, fixture } = await oneServer(t, config);
    const waiting = assert.rejects(server.start(), /stopped before/);
    await until(() => reached(fixture));
    await server.stop();
    assert.deepEqual([server.state.kind, fixture.pids().filter(isAlive)], ['stopped', []]);
    await waiting;
  });
}

test('restarts coalesce, and all of them end with the server running', async (t) => {
  const { server, fixture } = await oneServer(t);
  await server.start();
  await Promise.all([server.restart(), server.restart(), server.restart()]);
  assert.deepEqual(fixture.pids().map(isAlive), [false, true]);
});

test('a crash fails the call as unknown, never repeats it, and the next call reconnects', async (t) => {
  const { server, fixture, run } = await oneServer(t);
  const before = await server.live();
  for (let crash = 0; crash < 6; crash++) {
    await assert.rejects(run({ exit: 3 }), { code: 'connectionLost', message: /outcome is unknown/ });
    assert.equal((await run({ text: 'back' })).content[0].text, 'back');
  }
  assert.equal(fixture.received('tools/call').length, 12);
  await assert.rejects(before.sendToolCall(before.catalog.tools[0], { steps: [] }, {}), { code: 'unavailable' });
});

test('crashes in a row back off, then stop until the user starts it', async (t) => {
  const { host, server, fixture, run } = await oneServer(t);
  const retrying = [];
  host.servers.onDidChange(
    ({ what }) => what === 'state' && server.state.error && retrying.push(server.state.retrying),
  );
  for (let crash = 0; crash < 5; crash++) await assert.rejects(run({ exit: 3 }), { code: 'connectionLost' });
  await assert.rejects(run(), { code: 'unavailable', message: /keeps crashing/ });
  assert.deepEqual(retrying, [true, true, true, true, false]);
  assert.deepEqual(fixture.pids().map(isAlive), [false, false, false, false, false]);
  await server.start();
  await run();
});

test('stop during a backoff cancels the restart', async (t) => {
  const { server, run } = await oneServer(t);
  for (let crash = 0; crash < 2; crash++) await assert.rejects(run({ exit: 3 }));
  await until(() => server.state.retrying);
  const waiting = assert.rejects(server.live(), /stopped before/);
  await server.stop();
  await waiting;
  assert.deepEqual([server.state.kind, launches(server)], ['stopped', 2]);
});

test('a remote server that was down is reached by the next call', async (t) => {
  const { server, fixture, run } = await oneServer(t, { transport: 'http' });
  await server.stop();
  await fixture.stop();
  await assert.rejects(run(), /refused/);
  assert.equal(server.state.kind, 'failed');
  await fixture.restart();
  await run();
  assert.equal(server.state.kind, 'running');
});

for (const era of ['legacy', 'modern']) {
  test(`a watched resource is followed across a crash: ${era}`, async (t) => {
    const { server, run } = await oneServer(t, { era, resources: [{ uri: 'x://a', name: 'a' }] });
    await server.start();
    await server.stop();
    let changes = 0;
    const watch = server.watchResource('x://a', () => changes++);
    server.watchResource('x://a', () => assert.fail('disposed')).dispose();
    assert.equal(server.state.kind, 'stopped');
    await server.start();
    await until(() => changes === 1);
    await assert.rejects(run({ exit: 1 }));
    await until(() => changes === 2);
    await run({ updated: 'x://a' });
    await until(() => changes === 3);
    watch.dispose();
  });
}

test('a dismissed secret is a failed start that asks no more', async (t) => {
  let asked = 0;
  const secretPrompts = new Proxy(
    {},
    {
      get: () => async () => {
        asked++;
      },
    },
  );
  const { server, fixture } = await oneServer(t, {}, { env: { KEY: '${secret:key}' } }, { ports: { secretPrompts } });
  await assert.rejects(server.live(), { code: 'denied' });
  await assert.rejects(server.live(), { code: 'denied' });
  assert.deepEqual([server.state.kind, asked, fixture.pids()], ['failed', 1, []]);
});
