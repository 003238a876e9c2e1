import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { test } from 'node:test';
import fc from 'fast-check';
import { makeHost } from '../../support/host';
import { allText, ask, call, makeChat, PNG, results, text } from './chat';

const digests = (encoding) =>
  Array.from({ length: 40 }, (_, n) => createHash('sha256').update(String(n)).digest(encoding)).join(' ');
const FILLERS = [
  'The quick brown fox jumps over the lazy dog. ',
  '查询两个城市之间的火车票。',
  '{"id":1207,"price":19.95,"tags":["a","b"]},\n',
  digests('hex'),
  digests('base64'),
];
const fill = (filler, length) => filler.repeat(Math.ceil(length / filler.length)).slice(0, length);

function turnWith(n, answers, input = {}) {
  const ids = answers.map((_, k) => `turn${n}-${k}`);
  const messages = [
    { role: 'user', parts: [text(`question ${n}.`)] },
    { role: 'assistant', parts: ids.map((id) => ({ ...call('s_run', input), id })) },
    { role: 'user', parts: ids.map((callId, k) => ({ type: 'toolResult', callId, content: [answers[k]] })) },
    { role: 'assistant', parts: [text(`answer ${n}.`)] },
  ];
  return { version: 1, messages, usedTools: [] };
}

test('whatever the sizes, each request fits, is well formed and holds the question', async (t) => {
  const sizes = [30, 900, 30_000];
  const outputs = FILLERS.flatMap((filler) => sizes.map((size) => fill(filler, size)));
  const tools = outputs.map((output, n) => ({ name: `t${n}`, steps: [{ text: output }] }));
  const chat = await makeChat(t, { s: { tools, instructions: fill(FILLERS[0], 9000) } });
  const body = fc.constantFrom(...outputs);
  const block = fc.oneof(
    { weight: 6, arbitrary: body.map(text) },
    fc.constant({ type: 'image', mimeType: 'image/png', data: PNG }),
  );
  const attachments = fc.array(
    block.map((one) => ({ label: 'file', content: [one] })),
    { maxLength: 4 },
  );
  const oneCall = fc.tuple(fc.nat(tools.length - 1), body).map(([n, value]) => call(`s_t${n}`, { value }));
  const scenario = fc.record({
    maxInputTokens: fc.constantFrom(2048, 4096, 8192, 32_000),
    history: fc.array(fc.tuple(fc.array(block, { minLength: 1, maxLength: 3 }), body), { maxLength: 8 }),
    pinned: attachments,
    attachments,
    pasted: body,
    rounds: fc.array(fc.array(oneCall, { minLength: 1, maxLength: 4 }), { maxLength: 3 }),
  });
  await fc.assert(
    fc.asyncProperty(scenario, async ({ maxInputTokens, history, pasted, rounds, ...rest }) => {
      const { requests, turn } = await chat.ask(rounds, {
        ...rest,
        text: `My question: ${pasted}`,
        history: history.map(([answers, value], n) => turnWith(n, answers, { value })),
        traits: { maxInputTokens },
      });
      for (const request of requests) assert.match(allText(request), /My question: /);
      assert.ok(JSON.stringify(turn).length < 100_000);
    }),
    { seed: 6, numRuns: 40, endOnFailure: true },
  );
});

test('of 100 turns, the newest stay whole, older ones are excerpts, and the oldest go', async (t) => {
  const history = Array.from({ length: 100 }, (_, n) => turnWith(n, [text(fill(FILLERS[0], 6000))]));
  const host = makeHost(t);
  const [request] = (await ask(host, [], { history, traits: { maxInputTokens: 32_000 } })).requests;
  const kept = [...allText(request).matchAll(/question (\d+)\./g)].map(([, n]) => Number(n));
  assert.ok(kept.length > 20 && kept.length < 100);
  assert.deepEqual(kept, [...Array(100).keys()].slice(-kept.length));
  assert.deepEqual(
    request.messages.slice(-41, -1),
    history.slice(-10).flatMap(({ messages }) => messages),
  );
  assert.match(allText({ messages: request.messages.slice(0, 6) }), /left out for lack of room.*\[Excerpt of 6000/s);

  const [roomy] = (await ask(host, [], { history, traits: { maxInputTokens: 1_000_000 } })).requests;
  assert.deepEqual(
    roomy.messages.slice(1, -1),
    history.flatMap(({ messages }) => messages),
  );
});

test('more parallel calls than a small window holds still leave the newest results', async (t) => {
  const chat = await makeChat(t, { s: { tools: [{ name: 'echo' }] } });
  const calls = Array.from({ length: 120 }, (_, n) => call('s_echo', { n }));
  const { requests, turn } = await chat.ask([calls], { traits: { maxInputTokens: 4096 } });
  assert.match(results(requests[1]).at(-1), /"n":119/);
  assert.match(allText(requests[1]), /\d+ more tool calls ran/);
  assert.equal(turn.messages[2].parts.length, 120);
});

test('a window too small for anything is a clear failure, and nothing is sent', async (t) => {
  const { message, requests } = await ask(makeHost(t), [], { traits: { maxInputTokens: 50 }, end: 'failed' });
  assert.match(message, /does not fit this model/);
  assert.deepEqual(requests, []);
});

test('the user is told when their own words are shortened', async (t) => {
  const host = makeHost(t);
  const notices = async (length) =>
    (await ask(host, [], { text: fill(FILLERS[0], length), traits: { maxInputTokens: 4096 } })).events.filter(
      ({ type }) => type === 'notice',
    );
  assert.deepEqual(await notices(9000), []);
  assert.match((await notices(90_000))[0].text, /too long for this model/);
});
