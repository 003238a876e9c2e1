import assert from 'node:assert/strict';
import { fixture, makeHost } from '../../support/host';

export const ERAS = ['legacy', 'modern'];

/** A host with a real server, `asker`, that asks whatever the test tells it to. */
export async function askingHost(t, era, { entry = {}, ...options } = {}) {
  const asker = { ...fixture('asks-the-client.mjs', era), ...entry };
  const host = makeHost(t, { ...options, servers: { asker } });
  assert.equal((await host.servers.get('asker').live()).catalog.info.era, era);

  const call = (method, params, request = {}) =>
    host.gate.callTool({
      server: 'asker',
      tool: 'ask',
      args: params ? { method, params } : { method },
      caller: { origin: 'api' },
      ...request,
    });

  /** What the server received. */
  async function ask(...args) {
    const outcome = await call(...args);
    assert.equal(outcome.status, 'done', outcome.error?.message ?? JSON.stringify(outcome.result));
    return JSON.parse(outcome.result.content[0].text);
  }

  /** A legacy server is sent the error. A modern one is not asked again, and the call fails with it. */
  async function refusal(...args) {
    const outcome = await call(...args);
    assert.notEqual(outcome.status, 'done');
    return era === 'legacy' ? JSON.parse(outcome.result.content[0].text) : outcome.error;
  }

  return { ...host, entry: asker, call, ask, refusal };
}

/** Streams `reply`, a list of texts and tool calls or a function that gives one, and ignores every limit. */
export function scriptedModel(id, reply = ['Fine.']) {
  const model = {
    id,
    name: id,
    maxInputTokens: 100_000,
    acceptsImages: true,
    requests: [],
    signals: [],
    async *send(request, signal) {
      model.requests.push(structuredClone(request));
      model.signals.push(signal);
      for await (const part of typeof reply === 'function' ? reply(request) : reply) {
        yield typeof part === 'string' ? { type: 'text', text: part } : { type: 'toolCall', ...part };
      }
    },
  };
  return model;
}
