import assert from 'node:assert/strict';
import { test } from 'node:test';
import { reply, startEndpoint, stream, writeDeltas } from '../../servers/model-endpoint.mjs';
import { modelAt, modelOn } from './local-model';

const KEY = 'sk-test-123456';
const said = (message) => ({ error: { message } });

// prettier-ignore
const REFUSALS = {
  'a bad key': [401, said(`Wrong key ${KEY}`), 'needsSignIn', /refused the key\. Run "MCP Host: Set a Model's API Key".*Wrong key •+$/],
  'a bad key as a 400': [400, [said('API key not valid.')], 'needsSignIn', /refused the key/],
  'a rate limit': [429, said('Too many tokens a minute'), 'limit', /rate limit .* Try again in 20 s/],
  'no credit': [402, said('Insufficient Balance'), 'limit', /out of credit/],
  'a spent quota': [429, said('You exceeded your current quota'), 'limit', /out of credit or quota/],
  'an overlong request': [400, said('request (9000 tokens) exceeds the available context size'), 'limit', /too long.*"contextWindow".*9000/],
  'an overlong request with no error field': [400, { message: 'maximum context length is 4096' }, 'limit', /too long/],
  'an overlarge body': [413, '<html>', 'limit', /too long.*serves\.$/],
  'an unknown model': [404, { error: 'model "small" not found' }, 'invalid', /no such model.*"small" not found/],
  'a model without tools': [400, said('small does not support tools'), 'serverError', /set "tools" to false/],
  'a model without images': [500, said('image input is not supported'), 'serverError', /set "images" to false/],
  'a server error': [503, { detail: 'Loading model' }, 'serverError', /HTTP 503\. It said: Loading model$/],
  'an error with status 200': [200, { error: 'Unexpected endpoint' }, 'serverError', /Unexpected endpoint/],
};

for (const [name, [status, body, code, message]] of Object.entries(REFUSALS)) {
  test(`${name} is explained and not retried`, async (t) => {
    const refuse = (_request, response) => reply(response, status, body, { 'retry-after': '20' });
    const { ask, requests } = await modelOn(t, refuse, { key: KEY });
    await assert.rejects(ask(), { code, message });
    assert.equal(requests.length, 1);
  });
}

test('a missing key is told apart from a wrong one', async (t) => {
  const { ask } = await modelOn(t, (_request, response) => response.writeHead(401).end());
  await assert.rejects(ask(), { code: 'needsSignIn', message: /needs a key.*enter one\.$/ });
});

test('an error inside the stream is explained like a status', async (t) => {
  const { ask } = await modelOn(t, (_request, response) => {
    writeDeltas(response, [{ content: 'One' }]);
    response.end(`data: ${JSON.stringify({ error: { code: 429, message: 'Upstream is busy' } })}\n\n`);
  });
  await assert.rejects(ask(), { code: 'limit', message: /rate limit.*Upstream is busy/ });
});

test('a filtered answer is not taken as whole', async (t) => {
  const { ask } = await modelOn(t, (_request, response) => stream(response, [{ content: 'One' }], 'content_filter'));
  await assert.rejects(ask(), /content filter/);
});

test('a connection that closes before any answer is tried once more', async (t) => {
  const { ask, requests } = await modelOn(t, (_request, response) => {
    if (requests.length === 2) stream(response, [{ content: 'OK' }]);
    else response.socket.destroy();
  });
  assert.deepEqual(await ask(), [{ type: 'text', text: 'OK' }]);
  await assert.rejects(ask(), { code: 'unavailable' });
  assert.equal(requests.length, 4);
});

test('a web page is not an endpoint', async (t) => {
  const { ask } = await modelOn(t, (_request, response) => response.end('<!doctype html>\n\n<p>Hello'));
  await assert.rejects(ask(), { code: 'invalid', message: /did not answer as an OpenAI-compatible API/ });
});

test('a refused connection and a failed handshake give their cause', async () => {
  const { url, close } = await startEndpoint(() => {});
  await assert.rejects(modelAt(url.replace('http', 'https')).ask(), {
    code: 'unavailable',
    message: /could not be reached: .*SSL/,
  });
  await close();
  await assert.rejects(modelAt(url).ask(), {
    code: 'unavailable',
    message: /refused the connection\. Start the model server/,
  });
});
