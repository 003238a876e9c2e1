import assert from 'node:assert/strict';
import { test } from 'node:test';
import { bestModel } from '../../../src/core/requests/model-choice';

const models = ['GPT-4o', 'Gemini 2.5 Pro', 'GPT-4o mini', 'Claude 3.5 Sonnet'].map((name, id) => ({ id, name }));
const hints = (...names) => names.map((name) => ({ name }));

test('hints come first, in order, and priorities settle the rest', () => {
  for (const [preferences, expected] of [
    [undefined, 'GPT-4o'],
    [{ hints: hints('llama', 'claude-3-5', 'gpt') }, 'Claude 3.5 Sonnet'],
    [{ hints: [{}, ...hints('', 'llama')] }, 'GPT-4o'],
    [{ costPriority: 0.9, intelligencePriority: 0.2 }, 'GPT-4o mini'],
    [{ intelligencePriority: 1 }, 'Gemini 2.5 Pro'],
    [{ hints: hints('gpt'), intelligencePriority: 1 }, 'GPT-4o'],
    [{ hints: hints('gpt'), speedPriority: 1 }, 'GPT-4o mini'],
  ]) {
    assert.equal(bestModel(models, preferences).name, expected);
  }
});
