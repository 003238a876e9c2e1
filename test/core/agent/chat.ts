import assert from 'node:assert/strict';
import { countTokens } from 'gpt-tokenizer';
import { configurable } from '../../servers/configurable';
import { makeHost } from '../../support/host';
import { providerFaults } from './provider-rules';

export const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

export const text = (text) => ({ type: 'text', text });
export const call = (name, input = {}) => ({ type: 'toolCall', name, input });
export const names = (request) => request.tools.map(({ name }) => name);

export function textOf(parts) {
  return parts.map((part) => (part.type === 'toolResult' ? textOf(part.content) : (part.text ?? ''))).join('');
}

export const allText = ({ messages }) => messages.map(({ parts }) => textOf(parts)).join('\n');

/** The text of each result in the last message. */
export const results = ({ messages }) => messages.at(-1).parts.map((part) => textOf(part.content));

/** The arguments that a note at the end of an excerpt or a page tells the model to send. */
export const nextArguments = (result) => JSON.parse(/ with (\{"server".*?\})/.exec(result)?.[1] ?? 'null');

/** Counted by a real tokenizer, with what providers add for each message, call, image and tool. */
export function realTokens({ messages, tools = [] }) {
  const count = (part) => {
    if (part.type === 'image') return 1600;
    if (part.type === 'text') return countTokens(part.text);
    if (part.type === 'toolCall') return 8 + countTokens(part.id + part.name + JSON.stringify(part.input));
    return part.content.reduce((sum, item) => sum + count(item), 8 + countTokens(part.callId));
  };
  const parts = messages.flatMap((message) => message.parts);
  return parts.reduce((sum, part) => sum + count(part), messages.length * 4) + countTokens(JSON.stringify(tools));
}

/** Every call is answered by the very next message, in order, and nothing is empty. */
function assertWellFormed(messages) {
  const idsOf = (message, type) =>
    (message?.parts ?? []).filter((part) => part.type === type).map((part) => part.id ?? part.callId);
  for (let at = 0; at <= messages.length; at++) {
    assert.deepEqual(idsOf(messages[at], 'toolResult'), idsOf(messages[at - 1], 'toolCall'));
  }
  const ids = messages.flatMap((message) => idsOf(message, 'toolCall'));
  assert.equal(new Set(ids).size, ids.length);
  assert.ok(messages.every(({ parts }) => parts.length > 0 && parts.every((part) => part.text !== '')));
}

/** A model that refuses what a provider would. Each step is text, parts, or a function from the request to those. */
export function scriptedModel(steps, traits = {}) {
  let calls = 0;
  const model = {
    id: 'scripted',
    name: 'Scripted',
    maxInputTokens: 128_000,
    acceptsImages: true,
    ...traits,
    requests: [],
    async *send(request, signal) {
      const step = steps[model.requests.length] ?? 'Done.';
      model.requests.push(request);
      assertWellFormed(request.messages);
      assert.equal(request.messages.at(-1).role, 'user');
      assert.deepEqual(request.tools.flatMap(providerFaults), []);
      assert.ok(request.tools.length <= 128 && new Set(names(request)).size === request.tools.length);
      assert.ok(realTokens(request) <= model.maxInputTokens, `${realTokens(request)} tokens pass the limit`);
      for (const part of [typeof step === 'function' ? await step(request, signal) : step].flat()) {
        if (part instanceof Error) throw part;
        yield typeof part === 'string' ? text(part) : { id: `call${++calls}`, ...part };
      }
    },
  };
  return model;
}

/** A host with one running `configurable` server for each entry of `configs`. */
export async function makeChat(t, configs, { entries = {}, ...options } = {}) {
  const fixtures = {};
  const servers = {};
  for (const [name, config] of Object.entries(configs)) {
    fixtures[name] = await configurable(t, config);
    servers[name] = { ...fixtures[name].entry, ...entries[name] };
  }
  const host = makeHost(t, { servers, ...options });
  if (options.wait !== false) await Promise.all(host.servers.all().map((server) => server.live()));
  return { ...host, fixtures, settings: servers, ask: (steps, request) => ask(host, steps, request) };
}

/** Runs one turn, and fails unless it ends as `end` says. */
export async function ask({ agent }, steps, { traits, end = 'answered', onEvent, ...request } = {}) {
  const model = scriptedModel(steps, traits);
  const events = [];
  const defaults = { chatId: 'chat', history: [], pinned: [], attachments: [], prompt: [], text: 'Go.' };
  const result = await agent.run(
    { ...defaults, model, maxRounds: 25, toolBudget: 8000, signal: new AbortController().signal, ...request },
    (event) => (events.push(event), onEvent?.(event)),
  );
  assert.equal(result.end, end, result.message);
  assertWellFormed(result.turn.messages);
  assert.deepEqual(JSON.parse(JSON.stringify(result.turn)), result.turn);
  return { ...result, events, model, requests: model.requests };
}
