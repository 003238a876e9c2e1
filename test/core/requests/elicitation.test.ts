import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../support/host';
import { askingHost, ERAS } from './asking';

const ELICIT = 'elicitation/create';
const titled = [{ const: 'a', title: 'First' }];
const form = (properties, required = []) => ({
  message: 'Tell me.',
  requestedSchema: { type: 'object', properties, required },
});
const AGE = form({ age: { type: 'integer', minimum: 18 } }, ['age']);

for (const era of ERAS) {
  test(`${era}: elicitation`, async (t) => {
    const forms = {};
    const host = await askingHost(t, era, { ports: { forms } });

    await t.test('each type gets its control, and the answers keep their types', async () => {
      const content = {
        text: '巴黎',
        count: 0,
        sure: false,
        plain: 'a',
        titled: 'a',
        named: 'a',
        many: [],
        tags: ['a'],
      };
      let shown;
      forms.fill = async (request) => ((shown = request), { action: 'accept', content });
      const answer = await host.ask(
        ELICIT,
        form({
          text: { type: 'string', title: 'City', default: 'Oslo' },
          count: { type: 'number', default: 0 },
          sure: { type: 'boolean', default: false },
          plain: { type: 'string', enum: ['a'] },
          titled: { type: 'string', oneOf: titled },
          named: { type: 'string', enum: ['a'], enumNames: ['First'] },
          many: { type: 'array', items: { type: 'string', enum: ['a'] } },
          tags: { type: 'array', items: { anyOf: titled }, default: ['a'] },
        }),
      );
      assert.deepEqual(answer, { action: 'accept', content });
      assert.deepEqual([shown.server, shown.message], ['asker', 'Tell me.']);
      assert.deepEqual(
        shown.fields.map(({ title, initial, control }) => [title, initial, control.kind, control.choices?.[0].title]),
        [
          ['City', 'Oslo', 'text', undefined],
          ['count', 0, 'text', undefined],
          ['sure', false, 'one', 'Yes'],
          ['plain', undefined, 'one', 'a'],
          ['titled', undefined, 'one', 'First'],
          ['named', undefined, 'one', 'First'],
          ['many', undefined, 'many', 'a'],
          ['tags', ['a'], 'many', 'First'],
        ],
      );
    });

    await t.test("a secret in the server's wording is masked", async () => {
      host.redactor.add('key-98765');
      let shown;
      forms.fill = async (request) => ((shown = JSON.stringify(request)), { action: 'cancel' });
      const property = { type: 'string', title: 'Not key-98765', description: 'Replaces key-98765' };
      await host.ask(ELICIT, { ...form({ key: property }), message: 'key-98765 has expired.' });
      assert.match(shown, /has expired.*Not •.*Replaces •/);
      assert.doesNotMatch(shown, /key-98765/);
    });

    await t.test('decline and cancel stay distinct', async () => {
      for (const action of ['decline', 'cancel']) {
        forms.fill = async () => ({ action });
        assert.deepEqual(await host.ask(ELICIT, AGE), { action });
      }
    });

    await t.test('an answer that breaks the schema is not sent', async () => {
      for (const content of [{ age: 17 }, { age: '20' }, {}]) {
        forms.fill = async () => ({ action: 'accept', content });
        assert.match((await host.refusal(ELICIT, AGE)).message, /The answer to "age" was not sent/);
      }
    });

    await t.test('the form closes when the call is stopped', async () => {
      const stop = new AbortController();
      let closed = false;
      forms.fill = (_request, signal) =>
        new Promise((resolve) => {
          signal.addEventListener('abort', () => ((closed = true), resolve({ action: 'cancel' })));
          stop.abort();
        });
      assert.equal((await host.call(ELICIT, AGE, { signal: stop.signal })).status, 'cancelled');
      await until(() => closed);
    });

    const page = (url) => ({ mode: 'url', message: 'Pay.', url, ...(era === 'legacy' && { elicitationId: 'one' }) });

    await t.test('a page is shown by its whole address', async () => {
      const url = 'http://127.0.0.1/pay/a%2Fb?next=x%26y#top';
      for (const action of ['accept', 'decline', 'cancel']) {
        let shown;
        forms.visit = async (request) => ((shown = request), action);
        assert.deepEqual(await host.ask(ELICIT, page(url)), { action });
        assert.deepEqual([shown.server, shown.url.href, shown.untilDone], ['asker', url, era === 'modern']);
      }
    });

    await t.test('an unsafe address never reaches the user', async () => {
      forms.visit = t.mock.fn();
      for (const url of ['http://pages.invalid/', 'file:///notes.txt', 'command:mcpHost.openChat']) {
        assert.match((await host.refusal(ELICIT, page(url))).message, /https/);
      }
      assert.equal(forms.visit.mock.callCount(), 0);
    });

    await t.test('the form closes when the server stops', async () => {
      let signal;
      forms.fill = (_request, given) => ((signal = given), new Promise(() => {}));
      const call = host.call(ELICIT, AGE);
      await until(() => signal);
      await host.servers.get('asker').stop();
      assert.notEqual((await call).status, 'done');
      await until(() => signal.aborted);
    });
  });

  test(`${era}: a form answered after the timeout still succeeds`, async (t) => {
    const answer = { action: 'accept', content: { age: 30 } };
    const host = await askingHost(t, era, { ports: { forms: { fill: () => sleep(2500, answer) } } });
    host.configure({ servers: { asker: { ...host.entry, timeout: 2 } } });
    assert.equal(host.servers.get('asker').entry.policy.timeoutMs, 2000);
    assert.deepEqual(await host.ask(ELICIT, AGE), answer);
  });
}
