import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HostError } from '../../../src/core/base/errors';
import { until } from '../../support/host';
import { manualDeadlines } from './manual-deadlines';
import { failure, FORM, RUN, serve, textOf } from './support';

const SAMPLING = {
  method: 'sampling/createMessage',
  params: { messages: [{ role: 'user', content: { type: 'text', text: 'Hello' } }], maxTokens: 5, systemPrompt: null },
};
const TASK_TOOL = { ...RUN, execution: { taskSupport: 'required' } };
const ODD_URI = 'x://Host/a%2Fb/../c?y=a%26b';
const ACCEPTED = { action: 'accept', content: { name: 'Zoë' } };
const CHAT = { origin: 'chat', chatId: 'one' };

const BEHAVIOURS = {
  async 'says what it is connected to'({ connection, era }) {
    const { name, instructions, capabilities, protocolVersion } = connection.info;
    assert.deepEqual([name, instructions, connection.info.era], ['fixture', 'Be kind.', era]);
    assert.equal(protocolVersion, era === 'modern' ? '2026-07-28' : '2025-11-25');
    assert.deepEqual(capabilities.resources, { listChanged: true, subscribe: true });
  },

  async 'lists, reads, gets and completes'({ connection }) {
    assert.equal((await connection.list('prompts')).items.length, 5);
    assert.equal((await connection.list('resources')).items[0].uri, ODD_URI);
    assert.deepEqual((await connection.readResource(ODD_URI, {})).contents, [{ uri: ODD_URI, text: '巴黎' }]);
    assert.equal((await connection.getPrompt('prompt_4', { a: 'b' }, {})).messages[0].content.text, '{"a":"b"}');
    const params = { ref: { type: 'ref/prompt', name: 'prompt_4' }, argument: { name: 'city', value: 'P' } };
    assert.deepEqual(await connection.complete(params, {}), ['Paris', 'Porto']);
  },

  async 'gives each of many calls its own answer'({ run }) {
    const numbers = Array.from({ length: 20 }, (_, n) => n);
    const results = await Promise.all(numbers.map((n) => run([{ sleep: 20 - n }, { text: String(n) }])));
    assert.deepEqual(results.map(textOf), numbers.map(String));
  },

  async "passes on the server's error"({ run }) {
    await failure(run([{ error: { code: -32000, message: 'Out of paper' } }]), 'serverError', /-32000: Out of paper/);
  },

  async 'returns a 20 MB result'({ run }) {
    assert.equal(textOf(await run([{ bytes: 20e6 }])).length, 20e6);
  },

  async 'logs at the level given, and reports traffic'({ run, heard }) {
    await run([{ log: { level: 'warning', logger: 'db', data: { slow: true } } }, { text: 'traced' }]);
    assert.deepEqual(heard.log.at(-1), ['warning', 'db: {"slow":true}']);
    const [, sent] = heard.traffic.findLast(([direction]) => direction === 'sent');
    const [direction, answer] = heard.traffic.at(-1);
    assert.deepEqual(
      [sent.method, direction, answer.id, textOf(answer.result)],
      ['tools/call', 'received', sent.id, 'traced'],
    );
  },

  async 'hears of a changed list'({ run, heard }) {
    await run([{ changed: 'tools' }, { changed: 'resources' }]);
    await until(() => heard.changed.length === 3);
    assert.deepEqual(heard.changed, ['tools', 'resources', 'templates']);
  },

  async 'follows exactly the watched resources'({ connection, run, heard }) {
    await connection.watchResources(new Set(['x://a', 'x://b']));
    await connection.watchResources(new Set(['x://b', ODD_URI]));
    await run([{ updated: 'x://a' }, { updated: 'x://b' }, { updated: ODD_URI }]);
    await until(() => heard.updated.includes(ODD_URI));
    // For a moment the old stream of a modern HTTP server may be open beside the new one.
    assert.deepEqual([...new Set(heard.updated)].slice(-2), ['x://b', ODD_URI]);
    await until(async () => {
      heard.updated.length = 0;
      await run([{ updated: 'x://a' }, { updated: 'x://b' }]);
      await until(() => heard.updated.includes('x://b'));
      return !heard.updated.includes('x://a');
    });
  },

  async 'times out on silence and says so on the wire'({ run, clock, cancelled }) {
    clock.timeoutMs = 300;
    await failure(run([{ hang: true }]), 'timeout', /0\.3 s/);
    await cancelled();
  },

  async 'lets progress outlast the timeout'({ run, clock, deadline }) {
    clock.timeoutMs = deadline.timeoutMs;
    const seen = [];
    const steps = Array.from({ length: 24 }, (_, n) => ({ progress: { progress: n, total: 24, message: null } }));
    await run(steps, { onProgress: (progress) => (seen.push(progress), deadline.pass(0.9)) });
    assert.deepEqual([seen.length, seen.at(-1)], [24, { progress: 23, total: 24 }]);
  },

  async 'cancels on the wire'({ run, cancelled }) {
    const stop = new AbortController();
    const call = run([{ progress: { progress: 1 } }, { hang: true }], {
      signal: stop.signal,
      onProgress: () => stop.abort(),
    });
    await failure(call, 'cancelled');
    await cancelled();
  },

  async 'answers for roots, sampling and a form, knowing the caller'({ run, user }) {
    const callers = [];
    user.elicit = async (params, { caller }) => (callers.push([params.message, caller]), ACCEPTED);
    const result = await run([{ ask: { method: 'roots/list' } }, { ask: SAMPLING }, { ask: FORM }], { caller: CHAT });
    const [roots, sample, form] = JSON.parse(textOf(result));
    assert.deepEqual([roots.roots, sample.content.text, form], [[{ uri: 'file:///work' }], 'Hello back', ACCEPTED]);
    assert.deepEqual(callers, [['Name?', CHAT]]);
  },

  async 'waits for a form that is answered after the timeout'({ run, user, clock, deadline }) {
    clock.timeoutMs = deadline.timeoutMs;
    user.elicit = async () => (deadline.pass(2), ACCEPTED);
    assert.deepEqual(JSON.parse(textOf(await run([{ ask: FORM }]))), [ACCEPTED]);
  },

  async 'closes the form when its call is cancelled'({ run, user }) {
    const stop = new AbortController();
    const signals = [];
    user.elicit = (_, { signal }) => {
      signals.push(signal);
      stop.abort();
      return new Promise(() => {});
    };
    await failure(run([{ ask: FORM }], { signal: stop.signal }), 'cancelled');
    assert.ok(signals[0].aborted);
  },

  async "tells of the user's refusal"({ run, user, era }) {
    user.elicit = () => Promise.reject(new HostError('denied', 'No.'));
    const call = run([{ ask: FORM }]);
    if (era === 'modern') await failure(call, 'denied');
    else assert.deepEqual(JSON.parse(textOf(await call)), [{ error: { code: -1, message: 'No.' } }]);
  },

  async 'follows a task through progress and input'({ connection, user }) {
    const seen = [];
    user.elicit = () => until(() => seen.includes('Halfway') && ACCEPTED);
    const steps = [{ task: [{ progress: { message: 'Halfway' } }, { ask: FORM }] }];
    const result = await connection.sendToolCall(
      TASK_TOOL,
      { steps },
      { onProgress: ({ message }) => seen.push(message) },
    );
    assert.deepEqual([JSON.parse(textOf(result)), seen], [[ACCEPTED], ['Halfway']]);
  },

  async 'reports a failed task'({ connection }) {
    const steps = [{ task: [{ error: { code: -32603, message: 'Disk full' } }] }];
    await failure(connection.sendToolCall(TASK_TOOL, { steps }, {}), 'serverError', /Disk full/);
  },

  async 'cancels a task'({ connection, server }) {
    const stop = new AbortController();
    const steps = [{ task: [{ progress: { message: 'Started' } }, { hang: true }] }];
    const options = { signal: stop.signal, onProgress: () => stop.abort() };
    await failure(connection.sendToolCall(TASK_TOOL, { steps }, options), 'cancelled');
    await until(() => server.received('tasks/cancel').length === 1);
  },

  async 'makes changed roots known'({ connection, server, heard, era }) {
    heard.changed.length = 0;
    connection.announceRootsChanged();
    if (era === 'modern') assert.deepEqual(heard.changed, ['tools', 'prompts', 'resources', 'templates']);
    else await until(() => server.received('notifications/roots/list_changed').length === 1);
  },

  async 'fails a call that is cut off, and never sends it again'({ run, server, heard, transport }) {
    const before = server.received('tools/call').length;
    assert.deepEqual(heard.lost, []);
    await failure(
      run([{ progress: { progress: 1 } }, { sleep: 20 }, { cut: true }]),
      'connectionLost',
      /outcome is unknown/,
    );
    assert.equal(server.received('tools/call').length, before + 1);
    if (transport === 'http') assert.equal(textOf(await run([{ text: 'Still here' }])), 'Still here');
    else await failure(run([]), 'unavailable');
    assert.equal(heard.lost.length, transport === 'http' ? 0 : 1);
  },
};

const WAYS = [
  ['stdio', 'legacy'],
  ['stdio', 'modern'],
  ['http', 'legacy'],
  ['http', 'modern'],
  ['sse', 'legacy'],
];

test('one list of behaviours', { concurrency: true }, async (suite) => {
  const newDeadline = manualDeadlines(suite);
  await Promise.all(
    WAYS.map(([transport, era]) => suite.test(`${transport}, ${era}`, (t) => runAll(t, transport, era, newDeadline))),
  );
});

async function runAll(t, transport, era, newDeadline) {
  const user = {};
  const reply = { role: 'assistant', model: 'scripted', content: { type: 'text', text: 'Hello back' } };
  const handlers = {
    roots: { capability: { listChanged: true }, list: () => [{ uri: 'file:///work' }] },
    sampling: { capability: {}, createMessage: async () => reply },
    elicitation: { capability: { form: {} }, elicit: (params, context) => user.elicit(params, context) },
  };
  const config = {
    transport,
    era,
    pageSize: 2,
    instructions: 'Be kind.',
    prompts: { count: 5 },
    resources: [{ uri: ODD_URI, name: 'odd', text: '巴黎' }],
    completions: { city: ['Paris', 'Porto', 'Rome'] },
  };
  const served = await serve(t, config, { handlers });
  const { server, heard, clock } = served;
  const cancelled = () => {
    const [, { id }] = heard.traffic.findLast(([, message]) => message.method === 'tools/call');
    const closesStream = transport === 'http' && era === 'modern';
    return until(() =>
      server.records().some((entry) => (closesStream ? entry.closedEarly : entry.params?.requestId) === id),
    );
  };
  for (const [name, behaviour] of Object.entries(BEHAVIOURS)) {
    clock.timeoutMs = 30_000;
    await t.test(name, () => behaviour({ ...served, user, transport, era, cancelled, deadline: newDeadline() }));
  }
}
