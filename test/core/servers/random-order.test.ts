import fc from 'fast-check';
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { configurable, isAlive } from '../../servers/configurable';
import { makeHost, until } from '../../support/host';

const ACTIONS = ['start', 'stop', 'restart', 'call', 'crash', 'relaunch', 'policy', 'toggle', 'remove', 'move'];
const steps = fc.array(
  fc.record({ action: fc.constantFrom(...ACTIONS), pauseMs: fc.constantFrom(undefined, undefined, 0, 20, 120) }),
  { minLength: 4, maxLength: 14, size: 'max' },
);

async function play(t, script) {
  const fixture = await configurable(t, { tools: [{ name: 'run' }] });
  const model = { present: true, disabled: false, shared: false, version: 0, timeout: 100, wanted: true };
  const settings = () => {
    const { present, disabled, shared, version, timeout } = model;
    const entry = present
      ? { one: { ...fixture.entry, env: { VERSION: `v${version}` }, disabled, timeout, start: 'eager' } }
      : {};
    return shared ? { servers: {}, workspaceServers: entry } : { servers: entry, workspaceServers: {} };
  };
  const host = makeHost(t, settings());
  const alive = () => fixture.pids().filter(isAlive);
  const outcomes = [];
  const use = (wanted, act) => {
    const server = host.servers.find('one');
    if (!server) return;
    model.wanted = wanted;
    outcomes.push(act(server).catch((error) => error));
  };
  const change = async (changes, relaunches = true) => {
    Object.assign(model, changes, relaunches && { wanted: true });
    host.configure(settings());
    const server = host.servers.find('one');
    if (server?.state.kind === 'needsConsent') await host.servers.approve([{ server, plan: server.plan }]);
  };
  const actions = {
    start: () => use(true, (server) => server.start()),
    stop: () => use(false, (server) => server.stop()),
    restart: () => use(true, (server) => server.restart()),
    call: () => use(true, (server) => server.getPrompt('none', {})),
    // A kill during a start would be a failed start, whose outcome depends on the moment.
    async crash() {
      const server = host.servers.find('one');
      if (server?.state.kind !== 'running') return;
      process.kill(alive()[0], 'SIGKILL');
      const { state } = server;
      await until(() => server.state !== state);
    },
    relaunch: () => change({ version: model.version + 1 }),
    policy: () => change({ timeout: model.timeout + 1 }, false),
    toggle: () => change({ disabled: !model.disabled }),
    remove: () => change({ present: !model.present }),
    move: () => change({ shared: !model.shared }),
  };

  try {
    for (const { action, pauseMs } of script) {
      await actions[action]();
      if (pauseMs !== undefined) await sleep(pauseMs);
      assert.ok(alive().length <= 1, 'two processes at once');
    }
    for (const outcome of await Promise.all(outcomes)) if (outcome) assert.equal(outcome.name, 'HostError');
    const expected = !model.present ? undefined : model.disabled ? 'disabled' : model.wanted ? 'running' : 'stopped';
    await until(() => host.servers.find('one')?.state.kind === expected, `the state is ${expected}`);
    await until(() => alive().length === (expected === 'running' ? 1 : 0));
    if (expected === 'running') {
      const { content } = await host.api.callTool('one', 'run', { steps: [{ environment: true }] });
      assert.equal(JSON.parse(content[0].text).env.VERSION, `v${model.version}`);
    }
  } finally {
    await host.dispose();
  }
  assert.deepEqual(alive(), []);
}

test('start, stop, crash and settings changes in any order end in the right state, with no stray process', (t) =>
  fc.assert(
    fc.asyncProperty(steps, (script) => play(t, script)),
    { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 15), endOnFailure: true },
  ));
