import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { MAX_MESSAGE_BYTES, MAX_NESTING, MAX_NOTIFICATIONS_PER_SECOND } from '../../../src/core/connection/limits';
import { FrameReader } from '../../../src/core/connection/stdio/frames';
import { messageReader } from '../../../src/core/connection/stdio/messages';
import { until } from '../../support/host';
import { failure, serve, textOf } from './support';

const answer = (members) => ({ stdout: `{"jsonrpc":"2.0","id":$ID,${members}}\n` });
const nested = (levels) => '['.repeat(levels) + ']'.repeat(levels);

test('noise on stdout is logged, and the message beside it is read', async (t) => {
  const lines = ['Server v1', '{"level":"info","id":1,"method":"GET"}', '[INFO] {"unclosed":'];
  const { run, heard } = await serve(t, { onStart: [{ stdout: `\ufeff${lines.join('\r\n\n')}\nReady: ` }] });
  assert.deepEqual(
    heard.log,
    [...lines, 'Ready:'].map((line) => ['stdout', line]),
  );
  for (const stdout of ['\ufeff', 'working... ', '{"id": unfinished ', '{"msg":"glued"}']) {
    assert.equal(textOf(await run([{ stdout }, { text: '{"id":"}' }])), '{"id":"}');
  }
});

test('a logged copy of our request is not answered', async (t) => {
  const { run, server } = await serve(t);
  await run([{ stdout: 'received {"jsonrpc":"2.0","id":$ID,"method":"tools/call"}\n' }]);
  await run([]);
  assert.deepEqual(
    server.records().filter((entry) => entry.error),
    [],
  );
});

test('a sloppy answer is read, and a broken one fails its call at once', async (t) => {
  const { run } = await serve(t);
  const reply = (members) => run([answer(members), { hang: true }]);
  assert.equal(textOf(await reply('"error":null,"took":3,"result":{"content":"plain","_meta":null}')), 'plain');
  await failure(reply('"result":null,"error":"No such file"'), 'serverError', /No such file/);
  await failure(reply('"result":{"value":NaN}'), 'serverError', /not valid JSON/);
  const batch = '[{"jsonrpc":"2.0","id":"$ID","result":{"content":["batched"]}}]\n';
  assert.equal(textOf(await run([{ stdout: batch }, { hang: true }])), 'batched');
});

test('Content-Length frames work with the setting', async (t) => {
  const { run } = await serve(t, { framing: 'headers' }, { launch: { framing: 'headers' } });
  assert.equal(textOf(await run([{ stdout: 'banner' }, { text: '巴黎\n' }])), '巴黎\n');
});

test('Content-Length frames without the setting name it', async (t) => {
  const onStart = [{ stdout: 'Content-Length: 34\r\n\r\n{"jsonrpc":"2.0","method":"ready"}' }];
  const { diagnosis } = await failure(serve(t, { framing: 'headers', onStart }), 'unavailable', /Content-Length/);
  assert.match(diagnosis.nextStep, /"framing": "headers"/);
});

test('10 MB on stderr is drained and is no failure', async (t) => {
  const { run, heard } = await serve(t);
  const flood = [
    { stderr: `${'e'.repeat(999)}\n`, times: 5000 },
    { stderr: 'x'.repeat(1000), times: 5000 },
    { stderr: '\nlast\n' },
  ];
  assert.equal(textOf(await run([...flood, { text: 'fine' }])), 'fine');
  await until(() => heard.log.at(-1)[1] === 'last');
  assert.deepEqual([heard.log.length, heard.log.at(-2)[1].length, heard.lost], [5002, 8192, []]);
});

for (const config of [{}, { transport: 'http' }, { transport: 'http', json: true }]) {
  test(`a result past the size limit fails that call alone: ${JSON.stringify(config)}`, async (t) => {
    const { run, heard } = await serve(t, config);
    const stop = new AbortController();
    const other = run([{ hang: true }], { signal: stop.signal });
    await failure(run([{ bytes: MAX_MESSAGE_BYTES }]), 'limit', /limit of 100 MB/);
    stop.abort();
    await failure(other, 'cancelled');
    assert.deepEqual([textOf(await run([{ text: 'next' }])), heard.lost], ['next', []]);
  });
}

test('nesting past the limit fails that call alone', async (t) => {
  const { run } = await serve(t);
  const reply = (levels) => run([answer(`"result":{"structuredContent":${nested(levels)}}`), { hang: true }]);
  await failure(reply(100_000), 'limit', /limit of 256 levels/);
  assert.equal(JSON.stringify((await reply(MAX_NESTING - 2)).structuredContent), nested(MAX_NESTING - 2));
});

test('a flood of notifications is thinned, with a warning, and loses no change', async (t) => {
  const { run, heard } = await serve(t);
  t.mock.method(performance, 'now', () => 1e9);
  await run([{ log: { level: 'info', data: 'again' }, times: 3 * MAX_NOTIFICATIONS_PER_SECOND }, { changed: 'tools' }]);
  assert.equal(heard.log.length, MAX_NOTIFICATIONS_PER_SECOND + 1);
  assert.match(heard.log.at(-1)[1], /limit of 5000 notifications a second/);
  assert.deepEqual(heard.changed, ['tools']);
});

test('an oversized frame is skipped with its two ends known, wherever it is cut', () => {
  const seen = [];
  const reader = new FrameReader(
    'lines',
    { frame: (text) => seen.push(text), oversized: (...ends) => seen.push(ends) },
    1000,
  );
  for (const byte of Buffer.from(`${'a'.repeat(1000)}\n${'b'.repeat(900)}${'c'.repeat(900)}\nnext\n`))
    reader.push(Buffer.of(byte));
  assert.deepEqual(seen, ['a'.repeat(1000), ['b'.repeat(256), 'c'.repeat(256)], 'next']);
});

for (const framing of ['lines', 'headers']) {
  test(`no message is lost from ${framing} cut at random bytes, with noise between`, () => {
    const message = fc
      .record({
        id: fc.nat(),
        text: fc.string({ unit: 'grapheme' }),
        data: fc.jsonValue({ maxDepth: 3 }),
        idLast: fc.boolean(),
      })
      .map(({ id, idLast, ...result }) => (idLast ? { result, jsonrpc: '2.0', id } : { jsonrpc: '2.0', id, result }))
      .map((value) => JSON.stringify(value));
    const scraps = fc.constantFrom(
      '\n',
      '\r\n',
      '\ufeff',
      '{',
      '"',
      '\\',
      '{"id":',
      '{"level":30}',
      '\x1b[0m',
      '[1/2] ',
      '日志',
    );
    const noise = fc.array(fc.oneof(scraps, fc.string()), { maxLength: 5 }).map((parts) => parts.join(''));
    const frame = (json) =>
      framing === 'lines' ? `${json}\n` : `Content-Length: ${Buffer.byteLength(json)}\r\n\r\n${json}`;
    const sizes = fc.infiniteStream(fc.integer({ min: 1, max: 90 }));
    const property = fc.property(fc.array(fc.tuple(noise, message), { maxLength: 8 }), sizes, (parts, cuts) => {
      const read = [];
      const reader = messageReader(framing, {
        message: (value) => value.jsonrpc && read.push(JSON.stringify(value)),
        noise() {},
        unreadable: (_, cause) => assert.fail(cause),
      });
      const bytes = Buffer.from(parts.map(([before, json]) => before + frame(json)).join(''));
      for (let start = 0; start < bytes.length;) reader.push(bytes.subarray(start, (start += cuts.next().value)));
      assert.deepEqual(
        read,
        parts.map(([, json]) => json),
      );
    });
    fc.assert(property, { seed: 20260728, numRuns: 1000 });
  });
}
