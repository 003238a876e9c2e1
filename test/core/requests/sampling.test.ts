import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../../support/host';
import { askingHost, ERAS, scriptedModel } from './asking';

const SAMPLE = 'sampling/createMessage';
const text = (value) => ({ type: 'text', text: value });
const QUESTION = { messages: [{ role: 'user', content: text('Where to?') }], maxTokens: 50 };
const WEATHER = { name: '天气.查询', inputSchema: { type: 'object', properties: { 城市: { type: 'array' } } } };
const inChat = (model) => ({ caller: { origin: 'chat', chatId: 'chat', model } });

function* endless() {
  for (;;) yield 'and on ';
}

for (const era of ERAS) {
  test(`${era}: sampling`, async (t) => {
    let installed;
    let decide;
    const approver = { approve: async (question) => (question.kind === 'sampling' ? decide() : { choice: 'once' }) };
    const host = await askingHost(t, era, { ports: { approver, models: { list: async () => installed } } });
    t.beforeEach(() => {
      installed = [];
      decide = () => ({ choice: 'once' });
    });

    await t.test("the chat's model answers, whatever the server prefers", async () => {
      installed = [scriptedModel('other')];
      const params = { ...QUESTION, temperature: 0, modelPreferences: { hints: [{ name: 'other' }] } };
      const model = scriptedModel('chosen', ['Lis', 'bon']);
      assert.deepEqual(await host.ask(SAMPLE, params, inChat(model)), {
        role: 'assistant',
        model: 'chosen',
        content: text('Lisbon'),
        stopReason: 'endTurn',
      });
      assert.deepEqual([model.requests[0].maxTokens, model.requests[0].temperature], [50, 0]);
    });

    await t.test('outside a chat, the preferences choose', async () => {
      installed = [scriptedModel('first'), scriptedModel('second')];
      const answer = await host.ask(SAMPLE, { ...QUESTION, modelPreferences: { hints: [{ name: 'second' }] } });
      assert.equal(answer.model, 'second');
    });

    await t.test('with no model, the error says so and nobody is asked', async () => {
      decide = t.mock.fn();
      assert.match((await host.refusal(SAMPLE, QUESTION)).message, /language model, and none is installed/);
      assert.equal(decide.mock.callCount(), 0);
    });

    await t.test('a denial reaches no model', async () => {
      installed = [scriptedModel('unused')];
      decide = () => ({ choice: 'deny' });
      assert.equal((await host.refusal(SAMPLE, QUESTION)).code, era === 'legacy' ? -1 : 'denied');
      assert.deepEqual(installed[0].requests, []);
    });

    await t.test('the model gets the messages as the user edited them', async () => {
      installed = [scriptedModel('model')];
      decide = () => ({ choice: 'once', args: { ...QUESTION, messages: [{ role: 'user', content: text('Edited') }] } });
      await host.ask(SAMPLE, QUESTION);
      assert.deepEqual(installed[0].requests[0].messages, [{ role: 'user', parts: [text('Edited')] }]);
    });

    await t.test('a model that ignores maxTokens is cut off and cancelled', async () => {
      installed = [scriptedModel('endless', endless)];
      const answer = await host.ask(SAMPLE, { ...QUESTION, maxTokens: 10 });
      assert.equal(answer.stopReason, 'maxTokens');
      assert.match(answer.content.text, /^((and|on) ?){7,10}$/);
      assert.ok(installed[0].signals[0].aborted);
    });

    await t.test('a model that ignores a stop sequence is cut off', async () => {
      installed = [scriptedModel('model', ['one ST', 'OP two'])];
      const answer = await host.ask(SAMPLE, { ...QUESTION, stopSequences: ['STOP'] });
      assert.deepEqual([answer.content, answer.stopReason], [text('one '), 'stopSequence']);
    });

    await t.test('stopping the call cancels the model', async () => {
      const stop = new AbortController();
      const model = scriptedModel('silent', () => (stop.abort(), [new Promise(() => {})]));
      assert.equal((await host.call(SAMPLE, QUESTION, { ...inChat(model), signal: stop.signal })).status, 'cancelled');
      await until(() => model.signals[0].aborted);
    });

    await t.test("tools go out in the model's terms and come back in the server's", async () => {
      const input = { 城市: ['Oslo'] };
      const inItsTerms = (tool) => ({ [Object.keys(tool.inputSchema.properties)[0]]: ['Oslo'] });
      const model = scriptedModel('model', ({ tools, messages }) =>
        messages.length === 1
          ? ['Looking.', { id: 'c1', name: tools[0].name, input: inItsTerms(tools[0]) }]
          : ['Rain.'],
      );
      const params = { ...QUESTION, tools: [WEATHER], toolChoice: { mode: 'required' } };
      const first = await host.ask(SAMPLE, params, inChat(model));
      assert.equal(first.stopReason, 'toolUse');
      assert.deepEqual(first.content, [text('Looking.'), { type: 'tool_use', id: 'c1', name: WEATHER.name, input }]);
      const [offered] = model.requests[0].tools;
      assert.match(offered.name, /^[a-zA-Z_][a-zA-Z0-9_-]{0,62}$/);
      const [[key, cities]] = Object.entries(offered.inputSchema.properties);
      assert.match(key, /^[a-zA-Z0-9_.-]{1,64}$/);
      assert.ok(cities.items);
      assert.equal(model.requests[0].requireTool, true);

      const messages = [
        ...QUESTION.messages,
        { role: 'assistant', content: first.content },
        { role: 'user', content: [{ type: 'tool_result', toolUseId: 'c1', content: [text('9 °C')] }] },
      ];
      const second = await host.ask(SAMPLE, { ...QUESTION, messages, tools: [WEATHER] }, inChat(model));
      assert.deepEqual([second.content, second.stopReason], [text('Rain.'), 'endTurn']);
      assert.deepEqual(model.requests[1].messages.slice(1), [
        { role: 'assistant', parts: [text('Looking.'), { type: 'toolCall', id: 'c1', name: offered.name, input }] },
        { role: 'user', parts: [{ type: 'toolResult', callId: 'c1', content: [text('9 °C')] }] },
      ]);

      const stubborn = scriptedModel('stubborn', ['Rain.', { id: 'c2', name: offered.name, input }]);
      const last = await host.ask(SAMPLE, { ...params, messages, toolChoice: { mode: 'none' } }, inChat(stubborn));
      assert.deepEqual(last.content, text('Rain.'));
      assert.deepEqual(stubborn.requests[0].tools, []);
      const parts = stubborn.requests[0].messages.flatMap((message) => message.parts);
      assert.ok(parts.every((part) => part.type === 'text') && parts.some((part) => part.text === '9 °C'));
    });

    await t.test("a provider's error does not reach the server", async () => {
      installed = [scriptedModel('failing', () => assert.fail('Incorrect key sk-12345 for account 77'))];
      const { message } = await host.refusal(SAMPLE, QUESTION);
      assert.match(message, /could not answer/);
      assert.doesNotMatch(message, /sk-12345|77/);
    });

    await t.test('in a real chat, nothing of the conversation goes with it', async () => {
      host.redactor.add('key-98765');
      const params = { ...QUESTION, systemPrompt: 'Be brief, key-98765.', includeContext: 'allServers' };
      const model = scriptedModel('model', ({ tools }) => {
        const name = tools.find((tool) => tool.name.endsWith('ask'))?.name;
        return model.requests.length === 1 ? [{ id: 'c', name, input: { method: SAMPLE, params } }] : ['Done.'];
      });
      const { end } = await host.agent.run(
        {
          model,
          chatId: 'chat',
          history: [],
          pinned: [{ label: 'salaries', content: [text('Private figures')] }],
          attachments: [],
          prompt: [],
          text: 'A private question',
          maxRounds: 3,
          toolBudget: 8000,
          signal: new AbortController().signal,
        },
        () => {},
      );
      assert.equal(end, 'answered');
      assert.match(JSON.stringify(model.requests[0]), /Private figures.*A private question/);
      assert.deepEqual(model.requests[1].tools, []);
      assert.deepEqual(model.requests[1].messages, [
        { role: 'user', parts: [text('Be brief, ••••••.')] },
        { role: 'user', parts: [text('Where to?')] },
      ]);
    });
  });
}
