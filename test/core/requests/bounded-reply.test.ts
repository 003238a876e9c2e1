import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readBounded } from '../../../src/core/requests/bounded-reply';

async function* stream(...parts) {
  for (const part of parts) yield typeof part === 'string' ? { type: 'text', text: part } : part;
}

test('a one-word answer survives a limit of one token', async () => {
  assert.deepEqual(await readBounded(stream('pos', 'itive'), { maxTokens: 1 }), { text: 'positive', calls: [] });
  assert.equal((await readBounded(stream('positive, since'), { maxTokens: 1 })).text, 'positive');
});

test('text without spaces is cut too, and never inside a character', async () => {
  for (const unit of ['a', '汉', '😀']) {
    const { text, cutBy } = await readBounded(stream(unit.repeat(1000)), { maxTokens: 10 });
    assert.equal(cutBy, 'maxTokens');
    assert.ok(text.length > 0 && text.length < 50 && text.isWellFormed(), text);
  }
});

test('the earliest stop sequence wins, and an empty one is ignored', async () => {
  const reply = await readBounded(stream('a;b.c'), { maxTokens: 9, stopSequences: ['', '.', ';'] });
  assert.deepEqual(reply, { text: 'a', calls: [], cutBy: 'stopSequence' });
});

test('a tool call that passes the limit is dropped whole', async () => {
  const call = (input) => ({ type: 'toolCall', id: 'c', name: 'n', input });
  const reply = await readBounded(stream(call({}), call({ text: 'x'.repeat(500) })), { maxTokens: 20 });
  assert.deepEqual(reply, { text: '', calls: [call({})], cutBy: 'maxTokens' });
});

test('a stop sequence is found however the reply is split', async () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom('E', 'N', 'D', ' ', 'END', '汉'), maxLength: 3 }));
  const property = fc.asyncProperty(chunks, async (parts) => {
    const { text } = await readBounded(stream(...parts), { maxTokens: 1000, stopSequences: ['END'] });
    assert.equal(text, parts.join('').split('END')[0]);
  });
  await fc.assert(property, { seed: 5, numRuns: 500 });
});
