import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callDelta, reply, stream } from '../../servers/model-endpoint.mjs';
import { modelOn, userSays } from './local-model';

const ok = (_request, response) => stream(response, [{ content: 'OK' }]);
const image = { type: 'image', mimeType: 'image/png', data: 'AAAA' };
const tools = [{ name: 'shoot', description: 'Takes a picture.', inputSchema: { type: 'object' } }];
const messages = [
  userSays('Rules.'),
  userSays('Look.'),
  { role: 'assistant', parts: [{ type: 'toolCall', id: 'a', name: 'shoot', input: '{broken' }] },
  {
    role: 'user',
    parts: [
      { type: 'text', text: 'And?' },
      { type: 'toolResult', callId: 'a', content: [image] },
    ],
  },
];

test('a conversation goes out in the form that strict servers accept', async (t) => {
  const { ask, requests } = await modelOn(t, ok, { images: true, maxOutputTokens: 100 });
  await ask({ messages, tools, requireTool: true, maxTokens: 500, temperature: 0 });
  assert.equal(requests[0].path, '/v1/chat/completions');
  assert.deepEqual(requests[0].body, {
    model: 'small',
    stream: true,
    messages: [
      { role: 'user', content: 'Rules.\n\nLook.' },
      {
        role: 'assistant',
        content: null,
        tool_calls: [{ id: 'a', type: 'function', function: { name: 'shoot', arguments: '{}' } }],
      },
      { role: 'tool', tool_call_id: 'a', content: '[The image follows in the next message.]' },
      {
        role: 'user',
        content: [
          { type: 'image_url', image_url: { url: 'data:image/png;base64,AAAA' } },
          { type: 'text', text: 'And?' },
        ],
      },
    ],
    tools: [
      {
        type: 'function',
        function: { name: 'shoot', description: 'Takes a picture.', parameters: { type: 'object' } },
      },
    ],
    tool_choice: 'required',
    max_tokens: 100,
    temperature: 0,
  });
});

test('a model without images or tools gets a note and no tools', async (t) => {
  const { ask, requests } = await modelOn(t, ok, { tools: false });
  await ask({ messages: [...messages, { role: 'user', parts: [image] }], tools });
  const { body } = requests[0];
  assert.deepEqual(Object.keys(body), ['model', 'stream', 'messages']);
  assert.doesNotMatch(JSON.stringify(body), /AAAA/);
  assert.equal(JSON.stringify(body).match(/An image is left out/g).length, 2);
});

test('reasoning goes back beside its call, and a blank stands in where it is demanded and unknown', async (t) => {
  const reasoningIn = ({ body }) =>
    body.messages.filter(({ role }) => role === 'assistant').map((m) => m.reasoning_content);
  const { ask, requests } = await modelOn(t, (request, response) => {
    if (!reasoningIn(request).every(Boolean))
      reply(response, 400, { error: { message: 'Missing `reasoning_content`' } });
    else stream(response, [{ reasoning_content: 'I ' }, { reasoning_content: 'look.' }, callDelta({}, 'shoot', '{}')]);
  });
  const parts = await ask();
  await ask({ messages: [...messages, { role: 'assistant', parts }] });
  assert.deepEqual(requests.map(reasoningIn), [[], [undefined, 'I look.'], [' ', 'I look.']]);
});

test('the limit is renamed for a server that asks, once', async (t) => {
  const error = { message: "Use 'max_completion_tokens' instead." };
  const { ask, requests } = await modelOn(t, (_request, response) => reply(response, 400, { error }));
  await assert.rejects(ask({ maxTokens: 9 }), /HTTP 400/);
  assert.deepEqual(
    requests.map(({ body }) => [body.max_tokens, body.max_completion_tokens]),
    [
      [9, undefined],
      [undefined, 9],
    ],
  );
});

test('nothing is taken from OPENAI_ variables', async (t) => {
  const other = await modelOn(t, ok);
  const variables = {
    OPENAI_BASE_URL: other.url,
    OPENAI_API_KEY: 'leak',
    OPENAI_ADMIN_KEY: 'leak',
    OPENAI_ORG_ID: 'leak',
    OPENAI_PROJECT_ID: 'leak',
    OPENAI_CUSTOM_HEADERS: 'X-Token: leak\nAuthorization: leak\nNot a name: leak',
  };
  Object.assign(process.env, variables);
  t.after(() => Object.keys(variables).forEach((name) => delete process.env[name]));
  for (const key of [undefined, 'mine']) {
    const { ask, requests } = await modelOn(t, ok, { key });
    await ask();
    assert.equal(requests[0].headers.authorization, key && 'Bearer mine');
    assert.doesNotMatch(JSON.stringify(requests[0].headers), /leak/);
  }
  assert.equal(other.requests.length, 0);
  assert.equal(process.env.OPENAI_CUSTOM_HEADERS, variables.OPENAI_CUSTOM_HEADERS);
});

test('a redirect is named and not followed', async (t) => {
  const other = await modelOn(t, ok);
  const { ask } = await modelOn(t, (_request, response) => reply(response, 307, {}, { location: other.url }), {
    key: 'mine',
  });
  await assert.rejects(ask(), (error) => error.message.includes(`redirects to ${other.url}`));
  assert.equal(other.requests.length, 0);
});
