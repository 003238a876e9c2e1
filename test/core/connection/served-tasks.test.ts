import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HostError } from '../../../src/core/base/errors';
import { until } from '../../support/host';
import { eliciting, FORM, RUN, serve, textOf } from './support';

const AS_TASK = { ask: { ...FORM, params: { ...FORM.params, task: { ttl: 60_000 } } } };
const [GET, RESULT, CANCEL] = ['get', 'result', 'cancel'].map((verb) => ({ askAboutTask: `tasks/${verb}` }));
const ACCEPTED = { action: 'accept', content: { name: 'Zoë' } };

/** Each form stays open until the test answers it through `forms`. */
async function serveForms(t, config = {}) {
  const forms = [];
  const elicit = (params, context) =>
    new Promise((resolve, reject) => forms.push({ params, ...context, resolve, reject }));
  const served = await serve(t, config, eliciting(elicit));
  const answers = async (steps, options = {}) => JSON.parse(textOf(await served.run(steps, options)));
  const asked = (method) =>
    until(() => served.heard.traffic.some(([way, sent]) => way === 'received' && sent.method === method));
  return { ...served, forms, answers, asked };
}

for (const transport of ['stdio', 'http']) {
  test(`a form sent as a task is polled and collected, over ${transport}`, async (t) => {
    const { server, forms, answers, asked } = await serveForms(t, { transport });
    assert.deepEqual(server.received('initialize')[0].params.capabilities.tasks, {
      cancel: {},
      requests: { elicitation: { create: {} } },
    });
    const caller = { origin: 'chat', chatId: 'one' };
    const call = answers([AS_TASK, GET, RESULT, GET, CANCEL], { caller });
    await asked('tasks/result');
    forms[0].resolve(ACCEPTED);
    const [{ task }, before, result, after, cancel] = await call;
    assert.deepEqual([task.status, before.status, after.status], ['working', 'working', 'completed']);
    assert.deepEqual(result, {
      ...ACCEPTED,
      _meta: { 'io.modelcontextprotocol/related-task': { taskId: task.taskId } },
    });
    assert.equal(cancel.error.code, -32602);
    assert.deepEqual([forms.length, forms[0].caller, forms[0].params], [1, caller, { ...FORM.params, mode: 'form' }]);
  });
}

test('a refusal fails the task, and is its result', async (t) => {
  const { forms, answers } = await serveForms(t);
  const call = answers([AS_TASK, RESULT, GET]);
  (await until(() => forms[0])).reject(new HostError('denied', 'No.'));
  const [, result, { status, statusMessage }] = await call;
  assert.deepEqual([result, status, statusMessage], [{ error: { code: -1, message: 'No.' } }, 'failed', 'No.']);
});

test('a task ends when the server cancels it, and when its call ends', async (t) => {
  const { forms, answers } = await serveForms(t);
  // The result comes only once the form is closed, and until then the call goes on.
  const [, cancelled, result] = await answers([AS_TASK, CANCEL, RESULT]);
  assert.deepEqual([cancelled.status, 'error' in result], ['cancelled', true]);

  const [{ task }] = await answers([AS_TASK]);
  assert.ok(forms[1].signal.aborted);
  const [state] = await answers([{ ask: { method: 'tasks/get', params: { taskId: task.taskId } } }]);
  assert.equal(state.status, 'cancelled');
});

test('a task that belongs to no call ends with the connection', async (t) => {
  const { connection, forms } = await serveForms(t, { on: { 'tools/list': [AS_TASK] } });
  await connection.list('tools');
  assert.equal(forms[0].signal.aborted, false);
  await connection.close();
  await until(() => forms[0].signal.aborted);
});

test('there is room for 100 tasks, and an ended one makes way', async (t) => {
  const { forms, answers } = await serveForms(t);
  const all = await answers([{ ...AS_TASK, times: 101 }, CANCEL, AS_TASK, GET]);
  const [refused, , admitted, forgotten] = all.slice(100);
  assert.match(refused.error.message, /at most 100/);
  assert.deepEqual([admitted.task.status, forgotten.error.code, forms.length], ['working', -32602, 101]);
});

test("a server's question about its task is answered, though ours has the same id and method", async (t) => {
  const question = '{"jsonrpc":"2.0","id":$ID,"method":"tasks/result","params":{"taskId":"theirs"}}\n';
  const { connection, server } = await serveForms(t, { on: { 'tasks/result': [{ stdout: question }] } });
  const tool = { ...RUN, execution: { taskSupport: 'required' } };
  await connection.sendToolCall(tool, { steps: [{ task: [{ text: 'Done' }] }] }, {});
  await until(() => server.records().some((entry) => entry.error?.message === 'There is no such task.'));
});
