import { EndpointModel } from '../../../src/core/models/endpoint-model';
import { readModelEntry } from '../../../src/core/models/settings';
import { startEndpoint } from '../../servers/model-endpoint.mjs';

export const userSays = (text) => ({ role: 'user', parts: [{ type: 'text', text }] });

/** A model on an endpoint of its own, which closes with the test. */
export async function modelOn(t, handle, { key, ...entry } = {}) {
  const endpoint = await startEndpoint(handle);
  t.after(endpoint.close);
  return { ...endpoint, ...modelAt(endpoint.url, entry, key) };
}

export function modelAt(url, entry = {}, key) {
  const settings = readModelEntry('Local', { url, model: 'small', ...entry });
  const model = new EndpointModel(settings, { endpoint: async () => ({ url, key }) });
  const send = (request = {}, signal = new AbortController().signal) =>
    model.send({ messages: [userSays('Hi')], tools: [], ...request }, signal);
  const ask = async (request) => {
    const parts = [];
    for await (const part of send(request)) parts.push(part);
    return parts;
  };
  return { settings, model, send, ask };
}
