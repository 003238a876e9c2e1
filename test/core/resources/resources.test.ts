import assert from 'node:assert/strict';
import { posix } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { addressToPath, fileNameFor, pathToAddress } from '../../../src/core/resources/address';
import { resourceFinder } from '../../../src/core/resources/find';
import { OpenResources } from '../../../src/core/resources/open-resources';
import { expandTemplate, templateVariables } from '../../../src/core/resources/templates';
import { Ticks } from '../../../src/core/resources/ticks';
import { splitFolder } from '../../../src/core/resources/tree';
import { configurable } from '../../servers/configurable';
import { makeHost, until } from '../../support/host';

function draw(folder) {
  const { folders, leaves } = splitFolder(folder, (uri) => uri);
  return [...folders.map((inner) => ({ [inner.label]: draw(inner) })), ...leaves];
}

test('folders come from URI paths, and a chain of single folders is one row', () => {
  const items = ['file:///a/b%20c/1', 'file:///a/b%20c/d/2', 'file:///a/b%20c/3?x=/y', 'docs://handbook', 'urn:a:b'];
  assert.deepEqual(draw({ prefix: '', items }), [
    { 'a/b c': [{ d: ['file:///a/b%20c/d/2'] }, 'file:///a/b%20c/1', 'file:///a/b%20c/3?x=/y'] },
    'docs://handbook',
    'urn:a:b',
  ]);
  assert.deepEqual(draw({ prefix: '', items: ['a://h/1', 'b://h/{id}{/rest}'] }), [
    { 'a://h': ['a://h/1'] },
    { 'b://h': ['b://h/{id}{/rest}'] },
  ]);
});

test('every URI is in the tree once, unchanged', () => {
  const uri = fc.string({ unit: fc.constantFrom('a', 'b', '/', '/', 'x:', '..', '?', '%', '{', '}') });
  const leavesOf = (folder) => {
    const { folders, leaves } = splitFolder(folder, (item) => item);
    return [...folders.flatMap(leavesOf), ...leaves];
  };
  fc.assert(
    fc.property(fc.uniqueArray(uri), (items) =>
      assert.deepEqual(leavesOf({ prefix: '', items }).sort(), items.toSorted()),
    ),
    { seed: 11, numRuns: 500 },
  );
});

test('an address survives what the editor does to a path', () => {
  const text = fc.string({ minLength: 1, unit: fc.constantFrom(...'aB1./\\%2F?#~∕ \n巴😀') });
  fc.assert(
    fc.property(fc.record({ server: text, uri: text, index: fc.nat(3) }), (address) => {
      const path = posix.normalize(decodeURIComponent(addressToPath(address, '7')));
      assert.deepEqual(pathToAddress(path), { ...address });
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('a file name tells the editor what the resource is', () => {
  for (const [uri, mimeType, name] of [
    ['docs://handbook', 'text/markdown', 'handbook.md'],
    ['file:///src/main.rs', 'text/plain', 'main.rs'],
    ['x://h/a.py', 'text/x-python', 'a.py'],
    ['x://h/a.yml', 'text/yaml', 'a.yml'],
    ['x://h/v1.2?q=1', 'application/ld+json; charset=utf-8', 'v1.2.json'],
    ['x://h/logo', 'image/svg+xml', 'logo.svg'],
    ['urn:Example:42', 'image/png', '42.png'],
    ['x://h/a%2F..', undefined, 'a_..'],
  ]) {
    assert.equal(fileNameFor({ uri, mimeType }), name);
  }
});

test('templates are expanded by RFC 6570', () => {
  assert.deepEqual(templateVariables('x://d/{id}{?q}'), [
    { name: 'id', required: true, exploded: false },
    { name: 'q', required: false, exploded: false },
  ]);
  assert.equal(expandTemplate('x://d/{id}{?q}', { id: 'a/b c', q: 'a/b c' }), 'x://d/a%2Fb%20c?q=a%2Fb%20c');
  assert.equal(expandTemplate('x://{+path}{?q,tag*}', { path: 'a/b c', tag: 'x, y' }), 'x://a/b%20c?tag=x&tag=y');
});

for (const era of ['legacy', 'modern']) {
  test(`an open resource follows changes, also after a restart (${era})`, async (t) => {
    const uri = 'x://Host/a%2Fb?y=a%26b';
    const saying = (text) => ({ resources: [{ uri, name: 'note', text }] });
    const fixture = await configurable(t, { era, tools: [{ name: 'run' }], ...saying('one') });
    const { servers, api } = makeHost(t, { servers: { notes: fixture.entry } });
    const server = servers.get('notes');
    const open = new OpenResources();
    const text = async () => (await open.read(server, uri)).contents[0].text;
    const subscriptions = () =>
      [...fixture.received('resources/subscribe'), ...fixture.received('subscriptions/listen')].filter((message) =>
        JSON.stringify(message).includes(uri),
      ).length;

    assert.equal(await text(), 'one');
    for (const next of ['two', 'three']) {
      await until(() => subscriptions() >= fixture.pids().length);
      await api.callTool('notes', 'run', { steps: [{ set: saying(next) }, { updated: uri }] });
      await until(async () => (await text()) === next);
      await server.restart();
    }
    assert.deepEqual(new Set(fixture.received('resources/read').map(({ params }) => params.uri)), new Set([uri]));
  });
}

test('an open resource goes on following after a read that failed', async (t) => {
  const uri = 'x://note';
  const fixture = await configurable(t, {
    era: 'legacy',
    tools: [{ name: 'run' }],
    resources: [{ uri: 'x://other', name: 'other' }],
  });
  const { servers, api } = makeHost(t, { servers: { notes: fixture.entry } });
  const open = new OpenResources();
  const changes = [];
  open.onDidChange((change) => changes.push(change));
  await assert.rejects(open.read(servers.get('notes'), uri));
  await until(() => fixture.received('resources/subscribe').length > 0);

  changes.length = 0;
  await assert.rejects(open.read(servers.get('notes'), uri));
  const resources = [{ uri, name: 'note', text: 'back' }];
  await api.callTool('notes', 'run', { steps: [{ set: { resources } }, { updated: uri }] });
  await until(() => changes.length > 0);
  assert.equal((await open.read(servers.get('notes'), uri)).contents[0].text, 'back');
});

test('a search covers every server, and a tick belongs to one', async (t) => {
  const first = await configurable(t, { resources: [{ uri: 'x://a', name: 'notes', description: 'The Budget' }] });
  const second = await configurable(t, { resources: [{ uri: 'x://a', name: 'budget' }] });
  const { servers, ports } = makeHost(t, { servers: { first: first.entry, second: second.entry } });
  await Promise.all(servers.all().map((server) => server.start()));
  const find = (query) => resourceFinder(servers.all())(query, 10).map(({ serverName }) => serverName);
  assert.deepEqual(find('BUDGET'), ['second', 'first']);
  assert.deepEqual(find('budget first'), ['first']);

  await new Ticks(ports.workspaceState).set(servers.get('first'), 'x://a', true);
  const reopened = new Ticks(ports.workspaceState);
  assert.deepEqual(
    servers.all().map((server) => reopened.of(server)),
    [['x://a'], []],
  );
});
