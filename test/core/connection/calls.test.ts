import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../../support/host';
import { eliciting, failure, FORM, RUN, serve, textOf } from './support';

const text = (value) => ({ type: 'text', text: value });

for (const era of ['legacy', 'modern']) {
  test(`results of a ${era} server`, async (suite) => {
    const { connection, run, server } = await serve(suite, { era });

    await suite.test('each block is handled alone', async () => {
      const image = { type: 'image', data: 'AAAA', mimeType: 'image/png' };
      const content = [
        { ...text('first'), annotations: null },
        { type: 'video', title: 'clip', data: 'A'.repeat(5000) },
        image,
        { type: 'image', data: 'data:image/png;base64,AAAA' },
        { type: 'resource_link', uri: 'x://a', size: null },
        { type: 'resource', resource: { uri: 'x://b', text: 'b', blob: null } },
        { type: 'text', text: { a: 1 } },
      ];
      assert.deepEqual(await run([{ result: { content, isError: null, structuredContent: null } }]), {
        content: [
          text('first'),
          text('[Unsupported content] {"type":"video","title":"clip","data":"(5000 characters of binary data)"}'),
          image,
          image,
          { type: 'resource_link', uri: 'x://a', name: 'x://a' },
          { type: 'resource', resource: { uri: 'x://b', text: 'b' } },
          text('{"a":1}'),
        ],
      });
    });

    await suite.test('a bare value is not lost', async () => {
      assert.equal(textOf(await run([{ result: { sum: 42 } }])), '{"sum":42}');
    });

    await suite.test('a tool is callable whatever its output schema', async () => {
      const drafts = [
        'http://json-schema.org/draft-04/schema#',
        'http://json-schema.org/draft-07/schema#',
        'https://json-schema.org/draft/2020-12/schema',
      ];
      for (const $schema of drafts) {
        server.change({
          tools: [{ ...RUN, outputSchema: { $schema, type: 'object', properties: { a: { $ref: '#/no' } } } }],
        });
        const [tool] = (await connection.list('tools')).items;
        const result = await connection.sendToolCall(
          tool,
          { steps: [{ result: { structuredContent: { a: 1 } } }] },
          {},
        );
        assert.deepEqual([tool.outputSchema.$schema, result], [$schema, { content: [], structuredContent: { a: 1 } }]);
      }
    });

    await suite.test('sloppy prompts and reads keep their content', async () => {
      const messages = [
        { role: 'system', content: 'Rules' },
        { role: 'assistant', content: [text('a'), text('b')] },
      ];
      server.change({
        prompts: [{ name: 'p', messages }],
        resources: [{ uri: 'x://a', contents: [{ text: '' }, { uri: 'x://b', blob: 'AA==' }] }],
      });
      assert.deepEqual((await connection.getPrompt('p', {}, {})).messages, [
        { role: 'user', content: text('Rules') },
        { role: 'assistant', content: text('a') },
        { role: 'assistant', content: text('b') },
      ]);
      assert.deepEqual((await connection.readResource('x://a', {})).contents, [
        { uri: 'x://a', text: '' },
        { uri: 'x://b', blob: 'AA==' },
      ]);
    });
  });

  test(`a ${era} form closes with its connection, and the outcome is unknown`, async (t) => {
    const signals = [];
    const { connection, run } = await serve(
      t,
      { era },
      eliciting((_, { signal }) => new Promise(() => signals.push(signal))),
    );
    const call = failure(run([{ ask: FORM }]), 'connectionLost', /outcome is unknown/);
    await until(() => signals.length > 0);
    await connection.close();
    await call;
    assert.ok(signals[0].aborted);
    await failure(run([]), 'unavailable');
  });

  test(`a ${era} request with two callers in flight is ascribed only when there is no doubt`, async (t) => {
    const callers = [];
    const { run } = await serve(
      t,
      { era },
      eliciting(async (_, { caller }) => (callers.push(caller), { action: 'decline' })),
    );
    const stop = new AbortController();
    const other = run([{ hang: true }], { caller: { origin: 'chat', chatId: 'other' }, signal: stop.signal });
    await run([{ ask: FORM }], { caller: { origin: 'api' } });
    stop.abort();
    await failure(other, 'cancelled');
    assert.deepEqual(callers, [era === 'modern' ? { origin: 'api' } : undefined]);
  });
}

test('a form that the server withdraws closes, and deadlines run again', async (t) => {
  const signals = [];
  const { run, clock } = await serve(
    t,
    {},
    eliciting((_, { signal }) => new Promise(() => signals.push(signal))),
  );
  const stop = new AbortController();
  const call = run([{ ask: FORM }], { signal: stop.signal });
  await until(() => signals.length > 0);
  clock.timeoutMs = 300;
  const withdraw = { notify: { method: 'notifications/cancelled', params: { requestId: 'question-0' } } };
  await failure(run([withdraw, { hang: true }]), 'timeout');
  assert.ok(signals[0].aborted);
  stop.abort();
  await failure(call, 'cancelled');
});

test('a call that needs a page visited first goes on once the user has been there', async (t) => {
  const page = { mode: 'url', elicitationId: 'one', url: 'https://example.com/link', message: 'Link your account' };
  const refusal = {
    on: { 'tools/call': [{ error: { code: -32042, message: 'Visit', data: { elicitations: [page] } } }] },
  };
  const user = { action: 'decline', finish() {} };
  const urls = [];
  const { run, server } = await serve(
    t,
    refusal,
    eliciting(async ({ url }) => (urls.push(url), user.finish(), { action: user.action })),
  );
  await failure(run([]), 'denied');
  assert.deepEqual([urls, server.received('tools/call').length], [[page.url], 1]);
  user.action = 'accept';
  await failure(run([]), 'serverError', /still needs you/);
  user.finish = () => server.change({ on: {} });
  assert.equal(textOf(await run([{ text: 'linked' }])), 'linked');
});

test('a modern server cannot ask for input without end', async (t) => {
  const { run } = await serve(t, { era: 'modern' }, { handlers: { roots: { capability: {}, list: () => [] } } });
  const result = { resultType: 'input_required', inputRequests: { again: { method: 'roots/list' } } };
  await failure(run([{ result }]), 'limit', /limit of 100 times/);
});

for (const transport of ['stdio', 'http']) {
  test(`a dropped listen is reopened over ${transport}, and what it may have missed is announced`, async (t) => {
    const { connection, run, heard } = await serve(t, { era: 'modern', transport });
    await connection.watchResources(new Set(['x://a']));
    await run([{ dropListeners: true }]);
    await until(() => heard.updated.length === 1);
    assert.equal(heard.changed.length, 4);
    await run([{ updated: 'x://a' }]);
    await until(() => heard.updated.length === 2);
  });
}
