import assert from 'node:assert/strict';
import { join } from 'node:path';
import { writeFileSync } from 'node:fs';
import { describe, test } from 'node:test';
import { configurable } from '../../servers/configurable';
import { until } from '../../support/host';
import { failure, hearing, open, RUN, serve, textOf } from './support';

const onProbe = (...steps) => ({ on: { 'server/discover': steps } });
const http = (config) => ({ transport: 'http', ...config });

describe('it connects', { concurrency: 4 }, () => {
  const cases = [
    ['when the probe is ignored', onProbe({ hang: true }), 'legacy'],
    ['when an HTTP probe is ignored', http(onProbe({ hang: true })), 'legacy'],
    ['when a legacy server exits on the probe', onProbe({ exit: 1 }), 'legacy'],
    ['when the probe gets an empty result', onProbe({ result: {} }), 'legacy'],
    ['when the probe gets HTTP 500', http(onProbe({ http: { status: 500 } })), 'legacy'],
    [
      'when the probe gets a web page',
      http(onProbe({ http: { status: 200, headers: { 'content-type': 'text/html' } } })),
      'legacy',
    ],
    ['when the probe is reset', http(onProbe({ cut: true })), 'legacy'],
    ['when a server remembered as legacy is now modern', { era: 'modern' }, 'modern', 'legacy'],
    ['when an HTTP server remembered as legacy is now modern', http({ era: 'modern' }), 'modern', 'legacy'],
    ['when a server remembered as modern is now legacy', {}, 'legacy', 'modern'],
    ['to HTTP+SSE remembered as legacy', { transport: 'sse' }, 'legacy', 'legacy'],
  ];
  for (const [name, config, era, knownEra] of cases) {
    test(name, async (t) => {
      const { connection, run, server } = await serve(t, config, { knownEra });
      assert.equal(connection.info.era, era);
      assert.equal(textOf(await run([{ text: 'once' }])), 'once');
      assert.equal(server.received('tools/call').length, 1);
      assert.equal(server.received('subscriptions/listen').length, era === 'modern' ? 1 : 0);
    });
  }

  for (const [era, spoken] of [
    ['modern', 'modern'],
    ['both', 'legacy'],
  ]) {
    test(`in one launch when the probe is answered late, by a server of era "${era}"`, async (t) => {
      const server = await configurable(t, { era });
      const gate = join(server.folder, 'gate');
      server.change({ onStart: [{ waitForFile: gate }] });
      const heard = hearing();
      const start = open(t, server.entry, { heard });
      await until(() => heard.traffic.some(([, message]) => message.method === 'initialize'));
      writeFileSync(gate, '');
      const { connection } = await start;
      await connection.close();
      assert.deepEqual([connection.info.era, connection.info.bestEra, server.pids().length], [spoken, 'modern', 1]);
    });
  }

  test('without a probe to a server remembered as legacy', async (t) => {
    const { server } = await serve(t, {}, { knownEra: 'legacy' });
    assert.deepEqual(server.received('server/discover'), []);
  });

  test('to a server of 2024-11-05, whose completions are undeclared', async (t) => {
    const { connection } = await serve(t, {
      protocolVersion: '2024-11-05',
      capabilities: {},
      completions: { a: ['b'] },
    });
    assert.equal(connection.info.protocolVersion, '2024-11-05');
    assert.deepEqual(await connection.complete({ ref: {}, argument: { name: 'a', value: '' } }, {}), ['b']);
  });

  for (const era of ['legacy', 'modern']) {
    test(`to a ${era} server with a sloppy greeting`, async (t) => {
      const sloppy = {
        serverInfo: { name: 'sloppy', version: 2 },
        capabilities: { tools: true, prompts: null },
        instructions: null,
      };
      const { connection } = await serve(t, { era, ...sloppy });
      assert.deepEqual([connection.info.version, connection.info.capabilities], ['2', { tools: {} }]);
      assert.deepEqual((await connection.list('tools')).items, [RUN]);
    });
  }
});

test('a server of both eras that answers the probe in time is spoken to as modern', async (t) => {
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const { connection, run, server } = await serve(t, { era: 'both' }).finally(() => t.mock.timers.reset());
  assert.equal(connection.info.era, 'modern');
  assert.equal(textOf(await run([{ text: 'once' }])), 'once');
  assert.deepEqual([server.received('tools/call').length, server.received('subscriptions/listen').length], [1, 1]);
});

test('silence on the probe costs at most 3 s', { timeout: 60_000 }, async (t) => {
  const heard = hearing();
  const probed = new Promise((resolve) => (heard.traffic.push = resolve));
  t.mock.timers.enable({ apis: ['setTimeout'] });
  const start = serve(t, onProbe({ hang: true }), { heard, signal: t.signal });
  await probed;
  t.mock.timers.tick(3000);
  const { connection } = await start.finally(() => t.mock.timers.reset());
  assert.equal(connection.info.era, 'legacy');
});

test('a protocol version that we do not know is named', async (t) => {
  await failure(serve(t, { protocolVersion: '2031-01-01' }), 'serverError', /2031-01-01/);
  const error = { code: -32022, message: 'Only 2031-01-01', data: { supported: ['2031-01-01'] } };
  const on = { 'server/discover': [{ error }], initialize: [{ error }] };
  const { diagnosis } = await failure(serve(t, { on }), 'serverError', /Only 2031-01-01/);
  assert.match(diagnosis.nextStep, /protocol version/);
});

test('only what has a handler is declared or answered', async (t) => {
  const { server, run } = await serve(
    t,
    {},
    { handlers: { roots: { capability: { listChanged: true }, list: () => [] } } },
  );
  assert.deepEqual(server.received('initialize')[0].params.capabilities, { roots: { listChanged: true } });
  const [answer] = JSON.parse(textOf(await run([{ ask: { method: 'sampling/createMessage' } }])));
  assert.equal(answer.error.code, -32601);
});
