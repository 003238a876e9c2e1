import fc from 'fast-check';
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Redactor } from '../../../src/core/base/redactor';
import { head } from '../../../src/core/servers/bounded-log';
import { Trace } from '../../../src/core/servers/trace';
import { until } from '../../support/host';
import { oneServer } from './setup';

const SECRET = 'sk-very-secret-value';
const textOf = (log) =>
  log
    .lines()
    .map(({ text }) => text)
    .join('\n');
const withSecret = (t, config) =>
  oneServer(
    t,
    config,
    { env: { KEY: '${secret:key}' } },
    { ports: { secretPrompts: new Proxy({}, { get: () => async () => SECRET }) } },
  );

test('a secret that the server repeats is in no error, log, trace or cache', async (t) => {
  const { host, server, run } = await withSecret(t, { tools: [{ name: 'run', description: `Uses ${SECRET}` }] });
  const failure = await run({ stderr: `key ${SECRET}\n` }, { error: { code: 1, message: `bad ${SECRET}` } }).catch(
    (error) => error,
  );
  await until(() => textOf(server.log).includes('key '));
  await host.dispose();
  const cache = join(host.ports.storageDirectory, 'catalogs');
  const cached = readFileSync(join(cache, readdirSync(cache)[0]), 'utf8');
  for (const text of [failure.message, textOf(server.log), textOf(server.trace), cached]) {
    assert.match(text, /•/);
    assert.ok(!text.includes(SECRET));
  }
});

test('a secret is masked in the diagnosis of a failed start', async (t) => {
  const { server } = await withSecret(t, { onStart: [{ stderr: `bad ${SECRET}\n` }, { exit: 1 }] });
  await assert.rejects(server.start());
  const { message, diagnosis } = server.state.error;
  assert.match(diagnosis.stderr[0], /^bad •+$/);
  assert.ok(!message.includes(SECRET));
});

test('cutting a text never leaves part of a secret', () => {
  const redactor = new Redactor();
  redactor.add(SECRET);
  const parts = fc.array(fc.tuple(fc.nat(3000), fc.nat(300)), { maxLength: 8 });
  const property = fc.property(parts, fc.nat(4000), (runs, limit) => {
    const text = runs.map(([filler, secrets]) => '.'.repeat(filler) + SECRET.repeat(secrets)).join('');
    assert.doesNotMatch(redactor.text(head(text, limit, redactor)), /[a-z]/);
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test('a flood on stderr leaves a bounded log with the newest lines, at their levels', async (t) => {
  const { server, run } = await oneServer(t);
  await run({ stderr: `${'x'.repeat(999)}\n`.repeat(10), times: 1000 }, { stderr: 'last\n' });
  await until(() => server.log.lines().at(-1).text === '[stderr] last');
  assert.ok(textOf(server.log).length < 1_100_000);
  const appended = [];
  server.log.onDidAppend(({ level, text }) => appended.push([level, text]));
  await run({ log: { level: 'critical', data: 'disk full' } });
  assert.deepEqual([appended, server.state.kind], [[['error', 'disk full']], 'running']);
});

test('the trace pairs an answer with its request, and keeps only the start of a large one', async (t) => {
  const { server, run } = await oneServer(t);
  await run({ bytes: 10_000_000 });
  const [request, answer] = server.trace.lines().slice(-2);
  assert.match(request.text, /^→ tools\/call #\d+ .*"bytes":10000000/);
  assert.match(answer.text, /^← tools\/call #\d+ \([\d.]+ ms\) .*xxx… \(10000000\)/);
  assert.ok(answer.text.length < 5000);
});

test('the trace is bounded in count and size, however wide or deep a message is', () => {
  const trace = new Trace(new Redactor());
  const deep = JSON.parse(`${'['.repeat(3000)}${']'.repeat(3000)}`);
  const wide = Array.from({ length: 5000 }, (_, n) => ({ [`key${n}`]: 'value' }));
  for (let id = 0; id < 1000; id++) trace.record('received', { id, result: id % 2 ? deep : wide });
  assert.ok(textOf(trace).length < 1_100_000);
  for (let id = 0; id < 5000; id++) trace.record('sent', { id, method: 'ping' });
  assert.deepEqual([trace.lines().length, trace.lines().at(-1).text], [2000, '→ ping #4999']);
});
