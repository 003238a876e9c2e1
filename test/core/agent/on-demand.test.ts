import assert from 'node:assert/strict';
import { test } from 'node:test';
import { until } from '../../support/host';
import { allText, call, makeChat, names, realTokens, results } from './chat';
import { providerFaults } from './provider-rules';

const SPECIAL = {
  tools: [
    { name: 'getWeatherForecast', description: 'The coming days for a city' },
    { name: 'write_file', description: 'Puts content in a file' },
    { name: 'read_file', description: 'Gives the content of a file' },
    { name: '查询', description: '查询两个城市之间的火车票余票' },
    { name: 'yoyaku', description: 'レストランの予約を取り消します' },
    { name: 'get', description: '' },
  ],
};

test('with 5,000 tools', async (t) => {
  const chat = await makeChat(t, { bulk: { tools: { count: 5000 } }, misc: SPECIAL });

  for (const maxInputTokens of [128_000, 4096]) {
    await t.test(`a tool that was not offered is found and called (${maxInputTokens} tokens)`, async () => {
      const steps = [call('searchTools', { query: 'job 4321' }), call('bulk_tool_4321', { query: 'x' })];
      const { requests, turn, events } = await chat.ask(steps, {
        text: 'Will it rain? Check the forecast.',
        traits: { maxInputTokens },
      });
      assert.deepEqual(names(requests[0]), ['searchTools', 'misc_getWeatherForecast']);
      assert.match(allText(requests[0]), /^bulk: tool_0 tool_1 .* \+\d+ more\nmisc: getWeatherForecast .* get$/m);
      assert.match(results(requests[1])[0], /best match first: bulk_tool_4321/);
      assert.ok(names(requests[1]).includes('bulk_tool_4321'));
      assert.match(results(requests[2])[0], /"query":"x"/);
      assert.deepEqual(names(requests[2]), names(requests[1]));
      assert.equal(events[0].type, 'searched');
      for (const request of requests) assert.ok(realTokens(request) < 8500);

      const next = await chat.ask([], { history: [turn], text: 'Thanks', traits: { maxInputTokens } });
      assert.deepEqual(names(next.requests[0]), ['searchTools', 'bulk_tool_4321']);
    });
  }

  await t.test('no request has more than 128 tools, and the newest finds are always among them', async () => {
    const searches = (round) =>
      Array.from({ length: 6 }, (_, n) => {
        const first = 1000 + round * 100 + n * 10;
        return call('searchTools', { query: Array.from({ length: 8 }, (_, k) => first + k).join(' ') });
      });
    const { requests } = await chat.ask([0, 1, 2, 3].map(searches), { toolBudget: 100_000 });
    assert.equal(requests[4].tools.length, 126);
    for (const found of results(requests[4])
      .join()
      .match(/bulk_tool_\d+/g))
      assert.ok(names(requests[4]).includes(found));
  });

  await t.test('search reads identifiers, inflections, other verbs, Chinese and Japanese', async () => {
    for (const [query, tool] of [
      ['weather forecasts', 'getWeatherForecast'],
      ['save it to ~/notes/today.txt', 'write_file'],
      ['open C:\\notes\\today.txt', 'read_file'],
      ['帮我看看明天的火车票', '查询'],
      ['予約をキャンセルしたい', 'yoyaku'],
      ['ﾚｽﾄﾗﾝ', 'yoyaku'],
      ['get', 'get'],
      ['misc_get', 'get'],
    ]) {
      assert.deepEqual(await chat.agent.searchTools(query, 1), [{ server: 'misc', tool }], query);
    }
    assert.deepEqual(await chat.agent.searchTools('zebra', 5), []);
    assert.equal((await chat.agent.searchTools('job', 300)).length, 300);
  });
});

test('instructions get what the tools leave of the budget', async (t) => {
  const instructions = 'Look before you leap. '.repeat(500);
  const chat = await makeChat(t, { s: { tools: { count: 5000 }, instructions } });
  const [full] = (await chat.ask([], { text: 'Run a job.', toolBudget: 2000 })).requests;
  assert.match(allText(full), /Look before you leap.*\[Excerpt of/s);
  assert.ok(realTokens(full) < 3000, `${realTokens(full)} tokens`);
  const [roomy] = (await chat.ask([], { text: 'Run a job.', toolBudget: 20_000 })).requests;
  assert.ok(allText(roomy).includes(instructions.trim()));
});

test('a few tools are all offered, in one order whatever the request or the listing', async (t) => {
  const chat = await makeChat(t, { misc: SPECIAL });
  const first = await chat.ask([], { text: 'weather' });
  chat.fixtures.misc.change({ tools: SPECIAL.tools.toReversed() });
  await chat.servers.get('misc').restart();
  const second = await chat.ask([], { text: 'file' });
  assert.equal(first.requests[0].tools.length, SPECIAL.tools.length);
  assert.deepEqual(second.requests[0].tools, first.requests[0].tools);

  const { requests } = await chat.ask([call('searchTools', { query: 'weather' })], { text: 'file', toolBudget: 0 });
  assert.deepEqual(requests.map(names), [['searchTools'], ['searchTools', 'misc_getWeatherForecast']]);
});

test('denied and switched-off tools are neither offered, listed nor found', async (t) => {
  const tools = ['keep', 'denied', 'excluded', 'switched'].map((name) => ({ name: `${name}_page` }));
  const chat = await makeChat(t, { s: { tools } }, { entries: { s: { excludeTools: ['excluded_*'] } } });
  assert.equal((await chat.agent.searchTools('page', 9)).length, 3);
  await chat.servers.get('s').switchTools(['switched_page'], false);
  assert.equal((await chat.agent.searchTools('page', 9)).length, 2);
  chat.configure({ approvals: [{ tool: 's/denied_*', action: 'deny' }] });

  assert.deepEqual(await chat.agent.searchTools('page', 9), [{ server: 's', tool: 'keep_page' }]);
  for (const toolBudget of [8000, 0]) {
    const { requests } = await chat.ask([], { text: 'page', toolBudget });
    assert.deepEqual(new Set(JSON.stringify(requests).match(/[a-z]+_page/g)), new Set(['keep_page']));
  }
  const { requests } = await chat.ask([[call('s_denied_page'), call('s_switched_page')]]);
  assert.match(results(requests[1]).join(), /^Denied.*no tool named/s);
  assert.deepEqual(chat.fixtures.s.received('tools/call'), []);
});

test('search follows a changed list', async (t) => {
  const swap = { name: 'swap', steps: [{ set: { tools: [{ name: 'translate' }] } }] };
  const chat = await makeChat(t, { s: { tools: [swap] } });
  assert.equal((await chat.agent.searchTools('swap', 5)).length, 1);
  await chat.api.callTool('s', 'swap');
  await until(async () => (await chat.agent.searchTools('translation', 5)).length === 1);
  assert.deepEqual(await chat.agent.searchTools('swap', 5), []);
});

test('a definition larger than a small model is still callable there', async (t) => {
  const prose = 'Explains this at great length. '.repeat(300);
  const properties = Object.fromEntries([...'abcdef'].map((key) => [key, { type: 'string', description: prose }]));
  const huge = { name: 'huge', description: prose, inputSchema: { type: 'object', properties, required: ['a'] } };
  const chat = await makeChat(t, { s: { tools: [huge], instructions: prose.repeat(9) } });
  const steps = [call('searchTools', { query: 'huge' }), call('s_huge', { a: 'x' })];
  const { requests } = await chat.ask(steps, { traits: { maxInputTokens: 4096 } });
  const offered = requests[1].tools.find(({ name }) => name === 's_huge');
  assert.deepEqual([Object.keys(offered.inputSchema.properties).join(''), providerFaults(offered)], ['abcdef', []]);
  assert.match(results(requests[2])[0], /"a":"x"/);
});
