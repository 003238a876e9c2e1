import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listPromptCommands, matchPromptCommands } from '../../../src/core/prompts/commands';
import { suggest } from '../../../src/core/prompts/completion';
import { configurable } from '../../servers/configurable';
import { makeHost, TOUR } from '../../support/host';

async function commandsOf(t, servers) {
  const host = makeHost(t, { servers });
  await Promise.all(host.servers.all().map((server) => server.start()));
  return listPromptCommands(host.servers.all());
}

test('a command carries its server only when its name is shared or reserved', async (t) => {
  const prompts = ['plan_trip', 'servers', 'Two Words', 'Two_Words', '总结'].map((name) => ({ name }));
  const commands = await commandsOf(t, { tour: TOUR, other: (await configurable(t, { prompts })).entry });
  assert.deepEqual(
    commands.map(({ name }) => name),
    ['other.plan_trip', 'other.servers', 'other.Two_Words', 'other.Two_Words_2', '总结', 'tour.plan_trip'],
  );
  const serversFor = (typed) => matchPromptCommands(commands, typed).map(({ server }) => server.name);
  assert.deepEqual(serversFor('tour.plan_trip'), ['tour']);
  assert.deepEqual(serversFor('tour/plan_trip'), ['tour']);
  assert.deepEqual(serversFor('other.总结'), ['other']);
  assert.deepEqual(serversFor('plan_trip'), ['other', 'tour']);
  assert.deepEqual(serversFor('plan'), []);
});

test('commands, argument names and the values that the server offers are suggested', async (t) => {
  const commands = await commandsOf(t, { tour: TOUR });
  const inserts = async (text) => (await suggest(commands, text, t.signal))?.items.map(({ insert }) => insert);
  assert.deepEqual(await inserts('/pl'), ['/plan_trip ']);
  assert.deepEqual(await inserts('/plan_trip '), ['city=', 'days=']);
  assert.deepEqual(await inserts('/plan_trip city=L'), ['Lisbon ', 'London ']);
  assert.deepEqual(await inserts('/plan_trip city="Li'), ['Lisbon ']);
  assert.deepEqual(await inserts('/plan_trip city=Paris '), ['days=']);
  assert.equal(await inserts('/plan_trip city=Paris keep it d'), undefined);
  assert.equal(await inserts('hello'), undefined);
});
