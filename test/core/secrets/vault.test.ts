import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Redactor } from '../../../src/core/base/redactor';
import { SecretVault } from '../../../src/core/secrets/vault';
import { memorySecrets, memoryState } from '../../support/host';
import { makePlace } from '../config/support';

function setUp(t, stores = { store: memorySecrets(), globalState: memoryState() }) {
  const { read } = makePlace(t);
  const user = { types: ' hunter-two\n', agrees: false, asked: [] };
  const redactor = new Redactor();
  const prompts = {
    askValue: async ({ entry }) => (user.asked.push(`value for ${entry.name}`), user.types),
    confirmUse: async ({ entry, givenTo }) => (user.asked.push(`${entry.name} after [${givenTo}]`), user.agrees),
  };
  const vault = new SecretVault({ ...stores, redactor, prompts });
  const start = (name, scope, host = 'a.example') => {
    const [entry] = read({ [name]: { url: `https://${host}`, headers: { A: '${secret:key}' } } }, scope).entries;
    return vault.valuesFor(entry, entry.plan());
  };
  return { vault, user, start, stores, redactor };
}

test('a secret is asked for once, by servers that start together and in later windows', async (t) => {
  const { start, user, stores } = setUp(t);
  const values = await Promise.all(['a', 'b', 'c'].map((name) => start(name, 'user')));
  assert.deepEqual(values, Array(3).fill({ key: 'hunter-two' }));
  assert.deepEqual(user.asked, ['value for a']);
  assert.doesNotMatch(JSON.stringify([...stores.globalState.values]), /hunter/);

  const later = setUp(t, stores);
  assert.deepEqual(await later.start('a', 'user'), { key: 'hunter-two' });
  assert.deepEqual(later.user.asked, []);
  assert.equal(later.redactor.text('is hunter-two'), 'is ••••••');
});

test('one dismissal answers every waiting server, and the next start asks again', async (t) => {
  const { start, user, vault } = setUp(t);
  user.types = undefined;
  await Promise.all(['a', 'b'].map((name) => assert.rejects(start(name, 'user'), { code: 'denied' })));
  assert.deepEqual([user.asked, vault.list()], [['value for a'], []]);
  user.types = 'now';
  assert.deepEqual(await start('b', 'user'), { key: 'now' });
});

test("a workspace's server needs agreement for another's secret, even under the same name or in the same moment", async (t) => {
  const { start, user } = setUp(t);
  await Promise.all([start('a', 'user'), assert.rejects(start('a', 'workspace'), { code: 'denied' })]);
  user.agrees = true;
  await start('a', 'workspace');
  await start('a', 'workspace');
  assert.deepEqual(user.asked, ['value for a', 'a after [a]', 'a after [a]']);
});

test('agreement ends when the launch changes, or the secret is forgotten', async (t) => {
  const { start, user, vault } = setUp(t);
  await start('w', 'workspace');
  await assert.rejects(start('w', 'workspace', 'b.example'), { code: 'denied' });
  await vault.forget('key');
  await start('mine', 'user');
  await assert.rejects(start('w', 'workspace'), { code: 'denied' });
  assert.deepEqual(user.asked, ['value for w', 'w after []', 'value for mine', 'w after [mine]']);
});

test('a window can tell that another changed or forgot a secret', async (t) => {
  const { start, vault, stores } = setUp(t);
  const other = setUp(t, stores).vault;
  await start('a', 'user');
  assert.equal(await vault.fateOf('key'), 'same');
  await other.set('key', 'new');
  assert.equal(await vault.fateOf('key'), 'changed');
  await other.forget('key');
  assert.equal(await vault.fateOf('key'), 'forgotten');
});
