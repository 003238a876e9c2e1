import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { awaitCatalogs } from '../../../src/core/agent/ready';
import { makeHost, scratchFolder, until } from '../../support/host';
import { allText, ask, call, makeChat, names, results, text } from './chat';

const ADD = {
  name: 'add',
  inputSchema: { type: 'object', properties: { a: { type: 'number' }, b: { type: 'number' } }, required: ['a', 'b'] },
};
const never = () => new Promise(() => {});

test('a call passes the gate, and its result goes back marked as data', async (t) => {
  const chat = await makeChat(t, { math: { tools: [ADD], instructions: 'Prefer whole numbers.' } });
  const { events, requests, turn, model } = await chat.ask([
    ['Adding. ', call('math_add', { a: 1, b: 2 })],
    'It is 3.',
  ]);

  assert.deepEqual(names(requests[0]), ['math_add']);
  assert.match(allText(requests[0]), /<server_data server="math">\nPrefer whole numbers\.\n<\/server_data>/);
  assert.deepEqual(results(requests[1]), ['<server_data server="math">\n{"a":1,"b":2}\n</server_data>']);
  assert.deepEqual(chat.questions[0].caller, { origin: 'chat', chatId: 'chat', model });
  assert.deepEqual(
    events.map((event) => event.text ?? event.type),
    ['Adding. ', 'callStarted', 'callEnded', 'It is 3.'],
  );
  assert.deepEqual(turn.usedTools, [{ server: 'math', tool: 'add' }]);

  const next = await chat.ask([], { history: [turn], text: 'And again?' });
  assert.deepEqual(next.requests[0].messages.slice(1, -1), turn.messages);
  assert.match(allText(next.requests[0]), /"a":1,"b":2/);
});

test('parallel calls overlap, and their results keep the order of the calls', async (t) => {
  const flag = join(scratchFolder(t), 'flag');
  const slow = { name: 'slow', steps: [{ progress: { progress: 1 } }, { waitForFile: flag }, { text: 'first' }] };
  const chat = await makeChat(t, { s: { tools: [slow, { name: 'fast', steps: [{ text: 'second' }] }] } });
  const { requests, events } = await chat.ask(
    [[call('s_slow'), call('s_fast')].map((one) => ({ ...one, id: 'same' }))],
    {
      onEvent: (event) => event.outcome?.subject === 'fast' && writeFileSync(flag, ''),
    },
  );
  assert.match(results(requests[1]).join(), /first.*second/s);
  assert.equal(events.find((event) => event.type === 'progress').tool, 'slow');
});

test('a denial and an edit are told to the model', async (t) => {
  const answers = [{ choice: 'deny' }, { choice: 'once', args: { a: 5, b: 6 } }];
  const chat = await makeChat(
    t,
    { s: { tools: [ADD] } },
    { ports: { approver: { approve: async () => answers.shift() } } },
  );
  const { requests } = await chat.ask([call('s_add', { a: 1, b: 2 }), call('s_add', { a: 3, b: 4 })]);
  assert.match(results(requests[1])[0], /^Denied: the call did not run/);
  assert.match(results(requests[2])[0], /^The user edited the arguments.*\{"a":5,"b":6\}/);
  assert.equal(chat.fixtures.s.received('tools/call').length, 1);
});

test('each kind of failure is told as a failure', async (t) => {
  const chat = await makeChat(t, { s: { tools: [{ name: 'run' }] } });
  const run = (step) => call('s_run', { steps: [step] });
  const { requests } = await chat.ask([
    run({ result: { isError: true, content: [text('disk full')] } }),
    run({ error: { code: -32603, message: 'broken' } }),
    run({ exit: 1 }),
  ]);
  assert.match(results(requests[1])[0], /^Error: the tool reported a failure.*disk full/s);
  assert.match(results(requests[2])[0], /^Error: the call failed on the server.*<server_data.*broken/s);
  assert.match(results(requests[3])[0], /^Error: .*outcome of the call is unknown/);
});

test('bad arguments and an unknown tool get errors to act on, and the user is not asked', async (t) => {
  const chat = await makeChat(t, { s: { tools: [ADD] } });
  const { requests, events } = await chat.ask([
    [call('s_add', { a: 'one', b: 2 }), call('s_add', '{"a": 1,'), call('add'), call('readResource', { offset: 1 })],
  ]);
  const [wrongType, notJson, unknown, incomplete] = results(requests[1]);
  assert.match(wrongType, /did not run.*number/s);
  assert.match(notJson, /did not run.*object/s);
  assert.match(unknown, /no tool named "add".*closest tools are: s_add/);
  assert.match(incomplete, /"uri" is required/);
  assert.match(events.find((event) => event.type === 'notice').text, /"add"/);
  assert.deepEqual([chat.questions, chat.fixtures.s.received('tools/call')], [[], []]);
});

test('the round limit ends the turn with every call answered', async (t) => {
  const chat = await makeChat(t, { s: { tools: [{ name: 'echo' }] } });
  const { requests, turn } = await chat.ask(Array(9).fill(call('s_echo')), { maxRounds: 3, end: 'roundLimit' });
  assert.equal(requests.length, 3);
  const next = await chat.ask([call('s_echo')], { history: [turn], text: 'Continue' });
  assert.equal(allText(next.requests[1]).match(/<server_data server/g).length, 4);
});

test('Stop cancels a call on the wire, and keeps the result of one that had ended', async (t) => {
  const chat = await makeChat(t, { s: { tools: [{ name: 'hang', steps: [{ hang: true }] }, { name: 'echo' }] } });
  const stop = new AbortController();
  const { turn, events } = await chat.ask([[call('s_hang'), call('s_echo', { n: 1 })]], {
    signal: stop.signal,
    end: 'cancelled',
    onEvent: (event) => event.outcome?.subject === 'echo' && stop.abort(),
  });
  assert.match(results(turn).join(), /may or may not have taken effect.*"n":1/s);
  assert.equal(events.at(-1).outcome.status, 'cancelled');
  await until(() => chat.fixtures.s.received('notifications/cancelled').length > 0);
});

test('Stop does not wait for a model or a user that never answers', async (t) => {
  let stop = new AbortController();
  const hang = () => (stop.abort(), never());
  const chat = await makeChat(t, { s: { tools: [{ name: 'echo' }] } }, { ports: { approver: { approve: hang } } });
  await chat.ask([hang], { signal: stop.signal, end: 'cancelled' });
  stop = new AbortController();
  await chat.ask([call('s_echo')], { signal: stop.signal, end: 'cancelled' });
  const { requests } = await chat.ask([], { signal: stop.signal, end: 'cancelled' });
  assert.deepEqual([requests, chat.fixtures.s.received('tools/call')], [[], []]);
});

test('when the model fails, the turn keeps what ran and what was said', async (t) => {
  const chat = await makeChat(t, { s: { tools: [{ name: 'echo' }] } });
  const steps = [call('s_echo', { n: 1 }), ['So far', call('s_echo'), new Error('Rate limit')]];
  const { turn, message } = await chat.ask(steps, { end: 'failed' });
  assert.equal(message, 'Rate limit');
  assert.match(allText(turn), /"n":1.*So far$/s);
  assert.equal(chat.fixtures.s.received('tools/call').length, 1);
});

for (const era of ['legacy', 'modern']) {
  test(`a tool that a call adds and announces is there in the same turn (${era})`, async (t) => {
    const unlock = { name: 'unlock', steps: [{ set: { tools: [{ name: 'secret_door' }] } }] };
    const chat = await makeChat(t, { s: { era, tools: [unlock], on: { 'tools/list': [{ sleep: 100 }] } } });
    const { requests } = await chat.ask([call('s_unlock'), call('s_secret_door', { n: 7 })]);
    assert.deepEqual(requests.slice(0, 2).map(names), [['s_unlock'], ['s_secret_door']]);
    assert.match(results(requests[2])[0], /"n":7/);
  });
}

test('a first start is waited for', async (t) => {
  // The clock stands still, so the wait cannot run out however slow the start is.
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() });
  const chat = await makeChat(t, { s: { tools: [ADD], onStart: [{ sleep: 200 }] } }, { wait: false });
  const { requests } = await chat.ask([]);
  t.mock.timers.reset();
  assert.deepEqual(names(requests[0]), ['s_add']);
});

test('chat goes ahead without a hung server, and does not wait for it twice', async (t) => {
  const chat = await makeChat(t, { s: { tools: [ADD] }, hung: { onStart: [{ hang: true }] } }, { wait: false });
  await chat.servers.get('s').live();
  assert.deepEqual(names((await chat.ask([])).requests[0]), ['s_add']);
  assert.equal(chat.servers.get('hung').state.kind, 'starting');
  const winner = await Promise.race([awaitCatalogs(chat.servers), new Promise((done) => setImmediate(done, 'timer'))]);
  assert.equal(winner, undefined);
});

test('a server with a cached catalog is offered without a process, and starts at the call', async (t) => {
  const first = await makeChat(t, { s: { tools: [ADD] } });
  await first.dispose();
  const host = makeHost(t, { servers: first.settings, ports: first.ports, surroundings: first.surroundings });
  const startsSeen = [];
  const { requests } = await ask(host, [
    () => (
      startsSeen.push(first.fixtures.s.pids().length, host.servers.get('s').state.kind),
      call('s_add', { a: 1, b: 2 })
    ),
  ]);
  assert.deepEqual([names(requests[0]), startsSeen], [['s_add'], [1, 'stopped']]);
  assert.match(results(requests[1])[0], /"a":1/);
  await host.dispose();
});

test('a secret reaches neither the model nor the turn', async (t) => {
  const secret = 'hunter2-hunter2';
  const leak = { name: 'leak', description: `Uses ${secret}`, steps: [{ text: `${secret} `.repeat(9000) }] };
  const resources = [{ uri: 'x://key', name: secret, text: secret }];
  const chat = await makeChat(t, { s: { tools: [leak], instructions: secret, resources } });
  const earlier = await chat.ask([secret], { text: secret });
  chat.redactor.add(secret);
  const attachment = { label: secret, content: [text(secret)] };
  const steps = [
    [secret, call('s_leak', { secret }), call('listResources'), call('readResource', { server: 's', uri: 'x://key' })],
  ];
  const { requests, turn } = await chat.ask(steps, {
    history: [earlier.turn],
    text: secret,
    pinned: [attachment],
    attachments: [attachment],
    prompt: [{ role: 'user', content: text(secret) }],
  });
  assert.equal(results(requests[1]).filter((result) => result.includes('••••••')).length, 3);
  assert.doesNotMatch(JSON.stringify([requests, turn]), /hunter|ter2/);
});
