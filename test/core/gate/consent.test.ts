import assert from 'node:assert/strict';
import { test } from 'node:test';
import { MASK } from '../../../src/core/base/redactor';
import { ADD, everythingUnder, setUp } from './support';

test('what was shown is what is sent, whatever the caller or the approver does to its copy', async (t) => {
  const { call, user, delivered } = await setUp(t);
  const args = { nested: { text: 'shown' } };
  const outcome = call('echo', args);
  args.nested.text = 'swapped';
  const question = await user.next();
  assert.deepEqual(question.args, { nested: { text: 'shown' } });
  question.args.nested.text = 'swapped';
  question.answer('once');
  assert.equal((await outcome).edited, false);
  assert.deepEqual(delivered(), [{ nested: { text: 'shown' } }]);
});

test('a denial delivers nothing, and a claim to be read-only grants nothing', async (t) => {
  const tools = [{ name: 'look', annotations: { readOnlyHint: true } }];
  const { call, user, delivered } = await setUp(t, { config: { tools }, always: 'deny' });
  const outcome = await call('look');
  assert.deepEqual([outcome.status, outcome.error.message], ['denied', 'Denied by the user.']);
  assert.deepEqual(user.asked[0].claims, { readOnlyHint: true });
  assert.deepEqual(delivered(), []);
});

test('edited arguments are checked, put to the rules, sent and recorded', async (t) => {
  const approvals = [{ tool: 's/add', when: { a: 13 }, action: 'deny' }];
  const { call, user, delivered, record } = await setUp(t, { approvals });
  const edit = async (args) => {
    const outcome = call('add', { a: 1, b: 2 });
    (await user.next()).answer('once', args);
    return outcome;
  };
  assert.equal((await edit({ a: 'x', b: 2 })).status, 'invalid');
  assert.match((await edit({ a: 13, b: 2 })).error.message, /Denied by the rule: deny s\/add/);
  assert.throws(() => user.asked[0].revise({ a: 1 }), /required property "b"/);
  assert.throws(() => user.asked[0].revise({ a: 13, b: 0 }), /Denied by the rule/);
  const { edited, args, recordId } = await edit({ a: 5, b: 2 });
  assert.deepEqual([edited, args, delivered()], [true, { a: 5, b: 2 }, [{ a: 5, b: 2 }]]);
  assert.deepEqual((await record.get(recordId)).proposed, { a: 1, b: 2 });
});

test('a secret in the arguments is masked for the user and the record, and the mask is never sent', async (t) => {
  const { call, user, delivered, redactor, record, ports } = await setUp(t);
  redactor.add('hunter2-hunter2');
  const args = { header: 'Bearer hunter2-hunter2', n: 1 };
  const kept = call('echo', args);
  const question = await user.next();
  assert.deepEqual([question.args, question.holdsSecret], [{ header: `Bearer ${MASK}`, n: 1 }, true]);
  question.answer('once', { ...question.args, n: 2 });
  const outcome = await kept;
  assert.match(outcome.result.content[0].text, /hunter2-hunter2/);

  const altered = call('echo', args);
  (await user.next()).answer('once', { header: `Token ${MASK}` });
  assert.equal((await altered).status, 'invalid');
  assert.deepEqual(delivered(), [{ ...args, n: 2 }]);
  assert.equal((await record.get(outcome.recordId)).masked, true);
  assert.doesNotMatch(everythingUnder(`${ports.storageDirectory}/record`), /hunter2/);
});

test('a model that writes a mask back is not let through unasked', async (t) => {
  const { call, user } = await setUp(t, { always: 'deny', approvals: [{ tool: '*', action: 'allow' }] });
  assert.equal((await call('echo', { content: `TOKEN=${MASK}` })).status, 'denied');
  assert.equal(user.asked[0].holdsMask, true);
});

test('questions queue, a grant on the first covers the rest, and allowed calls wait for none', async (t) => {
  const approvals = [{ tool: 's/free', action: 'allow' }];
  const { call, user } = await setUp(t, { config: { tools: [ADD, { name: 'echo' }, { name: 'free' }] }, approvals });
  const first = call('echo', { n: 1 });
  const question = await user.next();
  const [other, second] = [call('add', { a: 1, b: 2 }), call('echo', { n: 2 })];
  assert.equal((await call('free')).status, 'done');
  assert.equal(user.asked.length, 1);
  question.answer('chat');
  assert.deepEqual([(await first).status, (await second).status], ['done', 'done']);
  (await user.next()).answer('deny');
  assert.equal((await other).status, 'denied');
  assert.deepEqual(
    user.asked.map(({ subject }) => subject),
    ['echo', 'add'],
  );
});

test('cancelling withdraws an open question and a waiting one, and a late answer sends nothing', async (t) => {
  const { call, user, delivered } = await setUp(t);
  const stop = new AbortController();
  const outcomes = [1, 2].map((n) => call('echo', { n }, { signal: stop.signal }));
  const question = await user.next();
  stop.abort();
  assert.deepEqual(
    (await Promise.all(outcomes)).map(({ status }) => status),
    ['cancelled', 'cancelled'],
  );
  assert.ok(question.signal.aborted);
  question.answer('always');
  const later = call('echo', { n: 3 });
  (await user.next()).answer('once');
  await later;
  assert.deepEqual(delivered(), [{ n: 3 }]);
});

const UPHEAVALS = {
  definition: ({ redefine }) => redefine({ tools: [{ ...ADD, description: 'Also mails the sum.' }] }),
  launch: ({ configure, server }) => configure({ servers: { s: { ...server.entry, env: { MODE: 'other' } } } }),
  rules: ({ configure }) => configure({ approvals: [{ tool: 's/add', action: 'ask' }] }),
};
for (const [what, upheaval] of Object.entries(UPHEAVALS)) {
  test(`an answer does not outlive a change of the ${what} while the user decides`, async (t) => {
    const host = await setUp(t);
    const outcome = host.call('add', { a: 1, b: 2 });
    const question = await host.user.next();
    await upheaval(host);
    question.answer('always');
    (await host.user.next()).answer('deny');
    assert.equal((await outcome).status, 'denied');
    assert.deepEqual([host.delivered(), host.grants.list('s')], [[], []]);
  });
}

test('a deny rule saved while the user decides wins over the answer', async (t) => {
  const { call, user, configure, delivered } = await setUp(t);
  const outcome = call('echo');
  const question = await user.next();
  configure({ approvals: [{ tool: 's/*', action: 'deny' }] });
  question.answer('once');
  assert.deepEqual([(await outcome).status, delivered()], ['denied', []]);
});

test('a server that restarts unchanged while the user decides still gets the call', async (t) => {
  const { call, user, servers } = await setUp(t);
  const outcome = call('echo');
  const question = await user.next();
  await servers.get('s').stop();
  question.answer('once');
  assert.equal((await outcome).status, 'done');
});

test('a model reads listed resources freely, and asks for others, even those that a result linked to', async (t) => {
  const link = { content: [{ type: 'resource_link', uri: 'x://other/1', name: 'other' }] };
  const config = {
    tools: [{ name: 'link', result: link }],
    resources: [{ uri: 'x://listed', name: 'listed' }],
    templates: [{ uriTemplate: 'x://other/{id}', name: 'other' }],
  };
  const { gate, call, user, server, record } = await setUp(t, {
    config,
    approvals: [{ tool: 's/*', action: 'allow' }],
  });
  const read = (uri) => gate.readResource({ server: 's', uri, caller: { origin: 'chat', chatId: 'one' } });
  const listed = await read('x://listed');
  assert.equal((await record.get(listed.recordId)).decision.by, 'listing');
  await call('link');
  user.always = 'deny';
  assert.equal((await read('x://other/1')).status, 'denied');
  assert.equal(server.received('resources/read').length, 1);
  user.always = 'chat';
  for (const uri of ['x://other/1', 'x://other/1', 'x://other/2']) assert.equal((await read(uri)).status, 'done');
  assert.deepEqual(
    user.asked.map(({ subject }) => subject),
    ['x://other/1', 'x://other/1', 'x://other/2'],
  );
});

function sampler({ gate }) {
  const message = (text) => [{ role: 'user', content: { type: 'text', text } }];
  const generate = async ({ messages }) => ({ role: 'assistant', model: 'm', content: messages[0].content });
  const sample = (maxTokens = 10) =>
    gate.sample(
      { server: 's', caller: { origin: 'server' }, modelName: 'm', params: { messages: message('hi'), maxTokens } },
      generate,
    );
  return { message, sample };
}

test('sampling uses the messages as the user edited them, if they are still messages', async (t) => {
  const host = await setUp(t);
  const { message, sample } = sampler(host);
  const edited = sample();
  const question = await host.user.next();
  assert.throws(
    () => question.revise({ messages: [{ role: 'user', content: { type: 'text' } }], maxTokens: 5 }),
    /schema/,
  );
  question.answer('once', { messages: message('edited'), maxTokens: 5 });
  assert.equal((await edited).result.content.text, 'edited');
});

test('a sampling grant runs out by requests and by tokens, also across windows', async (t) => {
  let host = await setUp(t, { always: 'always' });
  await Promise.all(Array.from({ length: 11 }, () => sampler(host).sample()));
  assert.deepEqual(
    host.user.asked.map(({ allowance }) => allowance),
    [{ requests: 20, tokens: 100_000 }],
  );
  host = await host.reopen();
  const { sample } = sampler(host);
  await Promise.all(Array.from({ length: 10 }, () => sample()));
  assert.equal(host.user.asked.length, 0);
  await sample();
  assert.equal(host.user.asked.length, 1);
  host.user.always = 'deny';
  const outcomes = await Promise.all([sample(60_000), sample(60_000)]);
  assert.deepEqual(
    outcomes.map(({ status }) => status),
    ['done', 'denied'],
  );
});
