import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setUp } from './support';

test('deny beats ask, ask beats allow and grants, and each names its rule', async (t) => {
  const { call, user, configure, record } = await setUp(t, { always: 'always' });
  await call('echo');
  configure({
    approvals: [
      { tool: 's/*', action: 'allow' },
      { tool: 's/echo', when: { repo: 'acme/*' }, action: 'ask' },
      { tool: '*/ec*', when: { force: true }, action: 'deny' },
    ],
  });
  const decide = async (args) => (await record.get((await call('echo', args)).recordId)).decision;
  assert.deepEqual(await decide({}), { allowed: true, by: 'rule', rule: 'allow s/* (user settings)' });
  const asking = 'ask s/echo when {"repo":"acme/*"} (user settings)';
  assert.equal((await decide({ repo: 'acme/web' })).rule, asking);
  assert.equal(user.asked.at(-1).rule, asking);
  const denial = { allowed: false, by: 'rule', rule: 'deny */ec* when {"force":true} (user settings)' };
  assert.deepEqual(await decide({ repo: 'acme/web', force: true }), denial);
  assert.equal(user.asked.length, 2);
});

test('a tool denied outright does not start its server', async (t) => {
  const approvals = [
    { tool: 's/echo', action: 'deny' },
    { tool: 's/add', when: { a: 1 }, action: 'deny' },
  ];
  const { call, gate, servers, server } = await setUp(t, { approvals });
  await servers.get('s').start();
  await servers.get('s').stop();
  const started = server.pids().length;
  assert.equal((await call('echo')).status, 'denied');
  assert.deepEqual([servers.get('s').state.kind, server.pids().length], ['stopped', started]);
  assert.deepEqual([gate.isDenied('s', 'echo'), gate.isDenied('s', 'add')], [true, false]);
});

test("a workspace's ask and deny hold at once, and its allow only once accepted, as written", async (t) => {
  const workspaceApprovals = [
    { tool: 's/echo', when: { n: 1 }, action: 'allow' },
    { tool: 's/add', when: { a: 1 }, action: 'ask' },
    { tool: 's/add', when: { a: 2 }, action: 'deny' },
  ];
  let host = await setUp(t, { always: 'deny', approvals: [{ tool: 's/add', action: 'allow' }], workspaceApprovals });
  const decidedBy = async (...given) => (await host.record.get((await host.call(...given)).recordId)).decision.by;
  assert.equal(await decidedBy('add', { a: 1, b: 0 }), 'user');
  assert.equal((await host.call('add', { a: 2, b: 0 })).status, 'denied');
  assert.equal(await decidedBy('echo', { n: 1 }), 'user');

  await host.rules.accept(host.rules.proposed().map(({ id }) => id));
  host = await host.reopen();
  assert.equal(await decidedBy('echo', { n: 1 }), 'rule');
  host.configure({ workspaceApprovals: [{ tool: 's/echo', action: 'allow' }] });
  assert.equal(await decidedBy('echo', { n: 1 }), 'user');
  assert.deepEqual(
    host.rules.proposed().map(({ accepted }) => accepted),
    [false],
  );
});

test('a rule that cannot be read gets a diagnostic and loosens nothing', async (t) => {
  const { call, user, configure } = await setUp(t, { always: 'deny' });
  const allowAll = { tool: '*', action: 'allow' };
  const holdingBack = [
    [{ tool: 's/echo', action: 'Deny' }, [1, 'action']],
    [{ tool: 'echo', action: 'deny' }, [1, 'tool']],
    [{ tool: 's/{echo', action: 'deny' }, [1, 'tool']],
    [{ tool: 's/echo', action: 'deny', when: { n: { above: 3 } } }, [1, 'when', 'n']],
    [{ tool: 's/echo', action: 'ask', when: { n: '!safe' } }, [1, 'when', 'n']],
    [{ tool: 's/echo', action: 'deny', when: { n: '${workspaceFolder:gone}/**' } }, [1, 'when', 'n']],
    ['deny s/echo', [1]],
  ];
  for (const [rule, path] of holdingBack) {
    assert.deepEqual(
      configure({ approvals: [allowAll, rule] }).approvals.map((each) => each.path),
      [path],
    );
    assert.equal((await call('echo')).status, 'denied', JSON.stringify(rule));
  }
  for (const more of [{ wen: { n: 1 } }, { when: 'n' }, { when: { n: [] } }, { when: null }]) {
    assert.equal(configure({ approvals: [{ ...allowAll, ...more }] }).approvals.length, 1);
    assert.equal((await call('echo')).status, 'denied');
  }
  assert.equal(configure({ approvals: [allowAll], workspaceApprovals: { tool: 's/echo' } }).approvals.length, 1);
  await call('echo');
  assert.match(user.asked.at(-1).rule, /unreadable/);
});
