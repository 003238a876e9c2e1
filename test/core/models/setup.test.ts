import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Redactor } from '../../../src/core/base/redactor';
import { listEndpointModels, tryModel } from '../../../src/core/models/discovery';
import { ModelKeys, readKey } from '../../../src/core/models/keys';
import { readModelSettings, splitWindow } from '../../../src/core/models/settings';
import { endpointUrl } from '../../../src/core/models/url';
import { reply, stream } from '../../servers/model-endpoint.mjs';
import { modelOn } from './local-model';

const good = { url: 'http://localhost:11434/v1', model: 'small' };
const { signal } = new AbortController();

test('an entry gets its defaults, and its window leaves room for the answer', () => {
  const { models, problems } = readModelSettings({ A: good, B: { ...good, contextWindow: 4096, maxOutputTokens: 96 } });
  assert.deepEqual(problems, []);
  assert.deepEqual([models[0].images, models[0].tools], [false, true]);
  assert.deepEqual(models.map(splitWindow), [
    { maxInputTokens: 24_576, maxOutputTokens: 8192 },
    { maxInputTokens: 4000, maxOutputTokens: 96 },
  ]);
});

test('a bad entry is named with its cause, and the others stay', () => {
  const cases = [
    ['small', /must be an object/],
    [{ url: good.url }, /needs "model"/],
    [{ model: 'small', baseUrl: good.url }, /"baseUrl" is not one of its fields: url/],
    [{ ...good, url: 'localhost:11434' }, /must start with http/],
    [{ ...good, url: 'https://me:hunter2@example.com' }, /no user name, password/],
    [{ ...good, apiKey: 'hunter2' }, /Remove "apiKey" and run "MCP Host: Set a Model's API Key"/],
    [{ ...good, contextWindow: '8192' }, /"contextWindow" must be a whole number/],
    [{ ...good, contextWindow: 4096, maxOutputTokens: 4096 }, /less than "contextWindow", which is 4096/],
    [{ ...good, images: 'yes' }, /"images" must be true or false/],
  ];
  for (const [entry, cause] of cases) {
    const { models, problems } = readModelSettings({ Bad: entry, Good: good });
    assert.deepEqual(
      models.map(({ name }) => name),
      ['Good'],
    );
    assert.match(problems[0], /"Bad"/);
    assert.match(problems[0], cause);
    assert.doesNotMatch(problems[0], /hunter2/);
  }
  assert.match(readModelSettings([good]).problems[0], /must be an object/);
});

test('a URL means the same however it was copied', () => {
  for (const typed of ['', '/', '/v1', '/v1/ ', '/v1/chat/completions']) {
    assert.equal(endpointUrl(` HTTP://LocalHost:11434${typed}`), good.url);
  }
  assert.equal(endpointUrl('https://example.com/chat/completions'), 'https://example.com');
});

test('a key is found only under the URL it was given for, and is hidden once read', async () => {
  const saved = new Map();
  const store = {
    get: async (k) => saved.get(k),
    store: async (k, v) => saved.set(k, v),
    delete: async (k) => saved.delete(k),
  };
  const url = 'https://example.com/v1';
  await new ModelKeys(store, new Redactor()).save({ url, key: readKey(' Bearer sk-test-123456\n') });
  const redactor = new Redactor();
  const keys = new ModelKeys(store, redactor);
  assert.equal((await keys.endpoint(url)).key, 'sk-test-123456');
  assert.doesNotMatch(redactor.text('sk-test-123456'), /123456/);
  for (const other of ['http://example.com/v1', 'https://example.com/v2', 'https://example.com:8443/v1']) {
    assert.equal((await keys.endpoint(other)).key, undefined);
  }
  await keys.save({ url, key: readKey('') });
  assert.equal(saved.size, 0);
  assert.throws(() => readKey('sk-密钥'), /ASCII/);
});

test('a list gives what the endpoint knows of each model', async (t) => {
  const list = async (status, body) => {
    const { url } = await modelOn(t, (_request, response) => reply(response, status, body));
    return listEndpointModels({ url }, signal);
  };
  const data = [
    { id: 'c', meta: { n_ctx: 4096, n_ctx_train: 131_072 } },
    { id: 'a', context_length: 200_000, architecture: { input_modalities: ['text', 'image'] } },
    { id: 'b' },
    null,
  ];
  assert.deepEqual(await list(200, { data, models: [{ model: 'c', capabilities: ['completion', 'multimodal'] }] }), [
    { id: 'a', contextWindow: 200_000, images: true },
    { id: 'b', contextWindow: undefined, images: undefined },
    { id: 'c', contextWindow: 4096, images: true },
  ]);
  assert.deepEqual(await list(200, { data: null }), []);
  assert.equal(await list(404, {}), undefined);
  await assert.rejects(list(200, { hello: 1 }), /OpenAI-compatible/);
  await assert.rejects(list(401, {}), { code: 'needsSignIn' });
});

test('trying a model finds a bad key and a lack of tools, and accepts one that is still thinking', async (t) => {
  const { settings } = await modelOn(t, ({ headers, body }, response) => {
    if (headers.authorization !== 'Bearer right') reply(response, 401, {});
    else if (body.tools && body.model === 'plain') reply(response, 400, { error: 'plain does not support tools' });
    else stream(response, [{ reasoning: 'Hm' }], 'length');
  });
  await assert.rejects(tryModel(settings, 'wrong', signal), { code: 'needsSignIn' });
  assert.deepEqual(await tryModel(settings, 'right', signal), { tools: true });
  assert.deepEqual(await tryModel({ ...settings, model: 'plain' }, 'right', signal), { tools: false });
});
