import assert from 'node:assert/strict';
import { test } from 'node:test';
import { call, makeChat, names, nextArguments, results, textOf } from './chat';

const URI = 'x://Host/a%2Fb?y=a%26b';
const DOCS = {
  resources: [
    { uri: URI, name: 'Travel policy', text: 'Fly economy.' },
    { uri: 'x://two', name: 'Pair', contents: ['one', 'two'].map((text) => ({ uri: `x://two/${text}`, text })) },
  ],
  templates: [{ uriTemplate: 'x://users/{id}', name: 'User' }],
};

test('the model lists and reads resources, and only an unlisted one is asked about', async (t) => {
  const chat = await makeChat(t, { docs: DOCS });
  const read = (uri) => call('readResource', { server: 'docs', uri });
  const { requests, events } = await chat.ask([
    [
      call('listResources'),
      call('listResources', { query: 'the travel', server: null }),
      call('listResources', { server: 'no' }),
    ],
    [read(URI), read('x://two')],
    read('x://users/7'),
  ]);
  assert.deepEqual(names(requests[0]), ['listResources', 'readResource']);
  const [all, filtered, unknown] = results(requests[1]);
  assert.ok(all.includes(`"uri":"${URI}"`) && all.includes('"uriTemplate":"x://users/{id}"'));
  assert.match(filtered, /Travel policy.*1 to 1 of 1/s);
  assert.match(unknown, /^Error: .*docs/);
  assert.match(results(requests[2]).join(), /Fly economy.*x:\/\/two\/one.*x:\/\/two\/two/s);
  assert.deepEqual(
    chat.questions.map(({ subject }) => subject),
    ['x://users/7'],
  );
  assert.deepEqual(
    events.filter(({ type }) => type === 'resourceRead').map(({ outcome }) => outcome.status),
    ['done', 'done', 'done'],
  );
});

test('a long list is paged, and each resource comes once', async (t) => {
  const chat = await makeChat(t, { a: { resources: { count: 130 } }, b: { resources: { count: 120 } } });
  const seen = [];
  const follow = (request) => {
    const [page] = results(request);
    seen.push(...page.match(/"name":"\d+/g));
    const offset = /"offset": (\d+)/.exec(page)?.[1];
    return offset ? call('listResources', { offset }) : 'Done.';
  };
  await chat.ask([call('listResources'), ...Array(20).fill(follow)], { traits: { maxInputTokens: 8192 } });
  assert.deepEqual([seen.length, new Set(seen).size], [250, 130]);
});

test('another agent searches, calls, lists, reads and pages through the same gate', async (t) => {
  const long = `${'filler text '.repeat(20_000)}needle${' filler text'.repeat(20_000)}`;
  const tools = [{ name: '导出', description: 'Export a report', steps: [{ text: long }] }, { name: 'drop_report' }];
  const chat = await makeChat(t, { docs: { ...DOCS, tools } }, { approvals: [{ tool: '*/drop_*', action: 'deny' }] });
  const invoke = async (name, input) =>
    textOf(await chat.agent.outsideTools.invoke(`mcpHost_${name}`, input, new AbortController().signal));

  const found = await invoke('searchTools', { query: 'report' });
  assert.match(found, /"server":"docs","tool":"导出".*"inputSchema"/);
  assert.doesNotMatch(found, /drop_report/);
  assert.match(await invoke('searchTools', { query: '' }), /docs: 导出$/);

  const excerpt = await invoke('callTool', { server: 'docs', tool: '导出' });
  assert.match(excerpt, /call mcpHost_readResource with/);
  assert.match(await invoke('readResource', { ...nextArguments(excerpt), search: 'needle' }), /text needle filler/);
  assert.match(await invoke('callTool', { server: 'docs', tool: 'drop_report' }), /^Denied/);
  assert.match(await invoke('callTool', { tool: 'x' }), /"server" is required/);
  assert.match(await invoke('listResources', {}), /Travel policy/);
  assert.match(await invoke('readResource', { server: 'docs', uri: URI, offset: 4 }), />\neconomy\.\n</);
  assert.match(await invoke('readResource', { server: 'mcp-host', uri: 'mcp-host:text/0' }), /no longer kept/);
  assert.deepEqual(
    chat.questions.map(({ caller, subject }) => [caller, subject]),
    [[{ origin: 'agent' }, '导出']],
  );
  assert.equal(chat.fixtures.docs.received('tools/call').length, 1);
});
