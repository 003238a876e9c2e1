import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { Answer } from '../../../src/core/models/answer';
import { callDelta, reply, stream, writeDeltas } from '../../servers/model-endpoint.mjs';
import { modelOn } from './local-model';

const textOf = (parts) => parts.map((part) => part.text ?? '').join('');

test('text arrives before the answer ends', async (t) => {
  let open;
  const { send } = await modelOn(t, (_request, response) => writeDeltas((open = response), [{ content: '巴' }]));
  const parts = send();
  assert.deepEqual((await parts.next()).value, { type: 'text', text: '巴' });
  stream(open, [{ content: '黎' }]);
  assert.equal((await parts.next()).value.text, '黎');
  assert.equal((await parts.next()).done, true);
});

const ADD = ['add', { a: 1 }];
const GREET = ['greet', { name: 'x' }];
const [A, G] = ['{"a":1}', '{"name":"x"}'];
// Each fragment is [index and id, name, arguments].
// prettier-ignore
const QUIRKS = {
  'split arguments': [[[{ index: 0, id: 'a' }, 'add', ''], [{ index: 0 }, null, '{"a"'], [{ index: 0 }, null, ':1}']], [ADD]],
  'interleaved calls': [[[{ index: 0, id: 'a' }, 'add', '{"a"'], [{ index: 1, id: 'b' }, 'greet', G], [{ index: 0 }, null, ':1}']], [ADD, GREET]],
  'no index': [[[{ id: 'a' }, 'add', '{"a"'], [{ id: 'b' }, 'greet', G], [{ id: 'a' }, null, ':1}']], [ADD, GREET]],
  'no id and no index': [[[{}, 'add', '{"a"'], [{}, null, ':1}'], [{}, 'add', A], [{}, 'greet', G]], [ADD, ADD, GREET]],
  'index 0 for every call': [[[{ index: 0, id: 'a' }, 'add', A], [{ index: 0, id: 'b' }, 'greet', G]], [ADD, GREET]],
  'one id for every call': [[[{ index: 0, id: 'a' }, 'add', A], [{ index: 1, id: 'a' }, 'greet', G]], [ADD, GREET]],
  'a new id on every fragment': [[[{ index: 0, id: 'a' }, 'add', '{"a"'], [{ index: 0, id: 'b' }, '', ':1}']], [ADD]],
  'the name on every fragment': [[[{ index: 0, id: 'a' }, 'add', '{"a"'], [{ index: 0, id: 'a' }, 'add', ':1}']], [ADD]],
  'a split name': [[[{ index: 0, id: 'a' }, 'gre', ''], [{ index: 0 }, 'et', G]], [GREET]],
  'empty, null and missing arguments': [[[{ index: 0 }, 'x', ''], [{ index: 1 }, 'y', 'null'], [{ index: 2 }, 'z']], [['x', {}], ['y', {}], ['z', {}]]],
  'an opening {}': [[[{ index: 0, id: 'a' }, 'add', '{}'], [{ index: 0 }, null, A]], [ADD]],
  'arguments as an object': [[[{ index: 0 }, 'add', { a: 1 }]], [ADD]],
  'arguments encoded twice': [[[{ index: 0 }, 'add', JSON.stringify(A)]], [ADD]],
  'arguments that are not JSON': [[[{ index: 0 }, 'add', '{a: 1}']], [['add', '{a: 1}']]],
};

for (const [quirk, [fragments, expected]] of Object.entries(QUIRKS)) {
  test(`tool calls with ${quirk}`, async (t) => {
    const deltas = fragments.map((fragment) => callDelta(...fragment));
    const calls = await (await modelOn(t, (_request, response) => stream(response, deltas))).ask();
    assert.deepEqual(
      calls.map(({ name, input }) => [name, input]),
      expected,
    );
    assert.equal(new Set(calls.map(({ id }) => id).filter(Boolean)).size, expected.length);
  });
}

test('an id that the conversation has used is replaced', async (t) => {
  const { ask } = await modelOn(t, (_request, response) => stream(response, [callDelta({ id: 'call_0' }, 'add', A)]));
  const [first] = await ask();
  const [second] = await ask({ messages: [{ role: 'assistant', parts: [first] }] });
  assert.equal(first.id, 'call_0');
  assert.match(second.id, /^[0-9a-f]{9}$/);
});

test('however a stream is split, it gives the same text and arguments', () => {
  const split = (text, size) => text.match(new RegExp(`[^]{1,${size}}`, 'g'));
  const property = fc.property(
    fc.string(),
    fc.string().map((text) => `<b>${text}</think>`),
    fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 })),
    fc.integer({ min: 1, max: 12 }),
    fc.boolean(),
    (thought, text, args, size, thinks) => {
      const json = JSON.stringify(args);
      const deltas = [
        ...split(thinks ? `\n<think>${thought}</think>\n\n${text}` : text, size).map((content) => ({ content })),
        ...split(json, size).map((piece) => callDelta({ index: 0 }, 'add', piece)),
      ];
      const answer = new Answer();
      assert.equal(deltas.map((delta) => answer.add({ choices: [{ delta }] })).join('') + answer.end(), text);
      assert.deepEqual(
        answer.calls.finish(new Set()).map(({ input }) => input),
        [JSON.parse(json)],
      );
    },
  );
  fc.assert(property, { seed: 7, numRuns: 300 });
});

test('reasoning, comments and usage are not text', async (t) => {
  const { ask } = await modelOn(t, (_request, response) => {
    writeDeltas(response, [
      { role: 'assistant', content: null, reasoning_content: 'Hm', tool_calls: null },
      { reasoning: 'Hm' },
    ]);
    response.write(': PROCESSING\r\n\r\ndata: {"choices":[],"usage":{}}\r\n\r\n');
    stream(response, [
      {
        content: [
          { type: 'thinking', thinking: [] },
          { type: 'text', text: '<th' },
        ],
      },
    ]);
  });
  assert.deepEqual(await ask(), [{ type: 'text', text: '<th' }]);
});

test('an answer in one piece is read too', async (t) => {
  const message = { content: 'Adding.', ...callDelta({ id: 'a' }, 'add', A) };
  const { ask } = await modelOn(t, (_request, response) => reply(response, 200, { choices: [{ message }] }));
  assert.deepEqual(await ask(), [
    { type: 'text', text: 'Adding.' },
    { type: 'toolCall', id: 'a', name: 'add', input: { a: 1 } },
  ]);
});

test('a call that was cut short is never given out', async (t) => {
  const start = [callDelta({ index: 0 }, 'delete_all', '')];
  const limited = await modelOn(t, (_request, response) => stream(response, [{ content: 'OK' }, ...start], 'length'));
  await assert.rejects(limited.ask({ maxTokens: 5 }), { code: 'limit', message: /ran out of tokens/ });
  for (const end of [(response) => response.end(), (response) => response.socket.end()]) {
    const { ask } = await modelOn(t, (_request, response) => {
      writeDeltas(response, start);
      response.write('\n', () => end(response));
    });
    await assert.rejects(ask(), { code: 'connectionLost', message: /broke off/ });
  }
});

test('the calls that were whole before the limit are kept', async (t) => {
  const deltas = [callDelta({ index: 0 }, 'add', A), callDelta({ index: 1 }, 'greet', '{"na')];
  const calls = await (await modelOn(t, (_request, response) => stream(response, deltas, 'length'))).ask();
  assert.deepEqual(
    calls.map(({ name, input }) => [name, input]),
    [ADD],
  );
});

test('text cut at the limit is an error unless the caller set the limit', async (t) => {
  const { ask } = await modelOn(t, (_request, response) => stream(response, [{ content: 'Half' }], 'length'));
  assert.equal(textOf(await ask({ maxTokens: 1 })), 'Half');
  await assert.rejects(ask(), { code: 'limit' });
});

test('cancelling mid-answer closes the request', async (t) => {
  const { send, requests } = await modelOn(t, (_request, response) => writeDeltas(response, [{ content: 'One' }]));
  const stop = new AbortController();
  const parts = send({}, stop.signal);
  await parts.next();
  const next = parts.next();
  stop.abort();
  await assert.rejects(next, { code: 'cancelled' });
  await requests[0].closed;
});

test('cancelling before the first byte closes the request', async (t) => {
  const stop = new AbortController();
  const { send, requests } = await modelOn(t, () => stop.abort());
  await assert.rejects(send({}, stop.signal).next(), { code: 'cancelled' });
  await requests[0].closed;
});

test('leaving the loop closes the request', async (t) => {
  const { send, requests } = await modelOn(t, (_request, response) => writeDeltas(response, [{ content: 'One' }]));
  for await (const part of send()) if (part.text === 'One') break;
  assert.equal(requests.length, 1);
  await requests[0].closed;
});
