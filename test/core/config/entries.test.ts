import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { HostError } from '../../../src/core/base/errors';
import { readServerEntries } from '../../../src/core/config/entries';
import { READERS } from '../../../src/core/config/fields';
import { fixture, makeHost } from '../../support/host';
import { makePlace, write } from './support';

const launchOf = (entry) => entry.plan().complete({}).launch;

test('the narrowest scope wins a name whole, and the later source wins within a scope', (t) => {
  const { surroundings, folders, home, app, web } = makePlace(t);
  const { entries, diagnostics } = readServerEntries(
    [
      { scope: 'folder', folder: folders[1], value: { c: { command: 'folder' } } },
      { scope: 'user', value: { a: { command: 'first' } } },
      { scope: 'user', value: { a: { command: 'user' }, b: { command: 'user', args: ['x'] }, c: { command: 'user' } } },
      { scope: 'workspace', value: { b: { command: 'workspace' }, c: { command: 'workspace' } } },
    ],
    surroundings,
  );
  assert.deepEqual(diagnostics, []);
  assert.deepEqual(
    entries.map(launchOf).map(({ command, args, cwd }) => [command, args, cwd]),
    [
      ['user', [], home],
      ['workspace', [], app],
      ['folder', [], web],
    ],
  );
});

test('two folders with the same name keep both servers', (t) => {
  const { surroundings, folders, web } = makePlace(t);
  const sources = folders.toReversed().map((folder) => ({ scope: 'folder', folder, value: { db: { command: 'db' } } }));
  const { entries, diagnostics } = readServerEntries(sources, surroundings);
  assert.deepEqual(
    entries.map(({ name, key }) => `${name} ${key}`),
    ['db db', 'db@my-app db'],
  );
  assert.equal(launchOf(entries[0]).cwd, web);
  assert.notEqual(entries[0].identity, entries[1].identity);
  assert.match(diagnostics[0].message, /named "db@my-app"/);
});

test("a user's server keeps its identity across workspaces, and a workspace's does not", (t) => {
  const { surroundings } = makePlace(t);
  const identity = (scope, workspaceId) =>
    readServerEntries([{ scope, value: { a: { command: 'x' } } }], { ...surroundings, workspaceId }).entries[0]
      .identity;
  assert.equal(identity('user', '1'), identity('user', '2'));
  assert.equal(new Set([identity('user', '1'), identity('workspace', '1'), identity('workspace', '2')]).size, 3);
});

test('an invalid entry or an unset variable fails that server alone, with the cause', async (t) => {
  const good = fixture('configurable.mjs');
  const host = makeHost(t, {
    servers: { good, bad: { ...good, args: 'x' }, unset: { ...good, env: { A: '${env:NOT_SET_ANYWHERE}' } } },
  });
  await host.api.start('good');
  await assert.rejects(host.api.start('bad'), /"args" must be a list/);
  await assert.rejects(host.api.start('unset'), /NOT_SET_ANYWHERE is not set/);
  assert.deepEqual(
    host.diagnostics.servers.map(({ path }) => path.join('.')),
    ['bad.args', 'unset.env.A'],
  );
});

for (const [definition, path, message] of [
  ['npx', '', /must be an object/],
  [{}, '', /needs a "command" or a "url"/],
  [{ command: 'a', url: 'https://a.example' }, 'url', /both/],
  [{ command: 'https://a.example' }, 'command', /Put it in "url"/],
  [{ command: ' ' }, 'command', /is empty/],
  [{ comand: 'a' }, 'comand', /Did you mean "command"/],
  [{ command: 'a', disable: true }, 'disable', /Did you mean "disabled"/],
  [{ command: 'a', exclude_tools: [] }, 'exclude_tools', /Did you mean "excludeTools"/],
  [{ command: 'a', evn: {} }, 'evn', /Did you mean "env"/],
  [{ command: 'a', args: ['x', {}] }, 'args.1', /must be text/],
  [{ command: 'a', env: { ID: 2 ** 60 } }, 'env.ID', /Put it in quotes/],
  [{ command: 'a', type: 'http' }, 'type', /needs a "url"/],
  [{ command: 'a', type: 'websocket' }, 'type', /stdio, http, sse/],
  [{ command: 'a', timeout: '30s' }, 'timeout', /number above 0/],
  [{ command: 'a && b' }, 'command', /needs a shell/],
  [{ command: 'a "b' }, 'command', /not closed/],
  [{ command: 'a', args: ['${input:key}'] }, 'args.0', /Write \$\{secret:key\}/],
  [{ command: 'a', args: ['${config:x}'] }, 'args.0', /Unknown variable \$\{config:x\}/],
  [{ command: 'a', args: ['${env:X'] }, 'args.0', /closing brace/],
  [{ command: 'a', cwd: '${workspaceFolder:none}' }, 'cwd', /not in this workspace/],
  [{ command: 'a', roots: ['${secret:x}'] }, 'roots.0', /secret cannot be used/],
  [{ command: 'a', excludeTools: ['b', 'a{'] }, 'excludeTools.1', /a\{/],
  [{ command: 'a', envFile: 'absent.env' }, 'envFile', /absent\.env does not exist/],
  [{ url: 'a.example/mcp' }, 'url', /starts with https/],
  [{ url: 'https://me:pw@a.example' }, 'url', /"Authorization" header/],
  [{ url: 'https://a.example', serverUrl: 'https://b.example' }, 'serverUrl', /given twice/],
  [{ url: 'https://a.example', headers: { A: 'x\ny' } }, 'headers.A', /cannot carry/],
  [{ url: 'https://a.example', headers: { A: 'Bearer\u00a0x' } }, 'headers.A', /no-break space/],
  [{ url: 'https://a.example', oauth: { client: 'x' } }, 'oauth.client', /no field "client"/],
]) {
  test(`refuses ${JSON.stringify(definition)}`, (t) => {
    const { entries, diagnostics } = makePlace(t).read({ s: definition });
    assert.equal(diagnostics[0].severity, 'error');
    assert.equal(diagnostics[0].path.slice(1).join('.'), path);
    assert.match(diagnostics[0].message, message);
    assert.throws(() => entries[0].plan(), message);
  });
}

test('fields that do nothing are named, and the server still runs', (t) => {
  const { entries, diagnostics } = makePlace(t).read({
    s: { command: 'a', description: 'x', autoApprove: ['t'], headers: { A: 'b' }, timeout: 60_000 },
  });
  assert.equal(launchOf(entries[0]).command, 'a');
  assert.deepEqual(
    diagnostics.map(({ severity, path }) => `${severity} ${path[1]}`),
    ['warning description', 'warning autoApprove', 'warning headers', 'warning timeout'],
  );
});

test('a pasted wrapper is looked through, and a server without a name is refused', (t) => {
  const { read } = makePlace(t);
  const a = { command: 'a' };
  for (const value of [{ mcpServers: { a } }, { servers: { a }, inputs: [] }, { x: { mcpServers: { a } } }]) {
    const { entries, diagnostics } = read(value);
    assert.deepEqual([entries.map(({ name }) => name), diagnostics], [['a'], []]);
  }
  assert.deepEqual(
    read({ servers: a, command: a, url: { url: 'https://a.example' } }).entries.map(({ name }) => name),
    ['servers', 'command', 'url'],
  );
  for (const value of [a, [a], 'a']) assert.match(read(value).diagnostics[0].message, /give each server a name/);
  assert.match(read({ 'a/b': a }).diagnostics[0].message, /server name cannot/);
  assert.match(read({ a, mcpServers: { a } }).diagnostics[0].message, /defined twice/);
});

test('settings as people type them', (t) => {
  const { launch, home, app } = makePlace(t, { SPACED: 'a b' });
  const words = (definition) => [launch(definition).command, ...launch(definition).args];
  assert.deepEqual(words({ command: ' npx -y "my pkg" ${SPACED} *.md ', args: [8080, true] }), [
    'npx',
    '-y',
    'my pkg',
    'a b',
    '*.md',
    '8080',
    'true',
  ]);
  assert.deepEqual(words({ command: '"C:\\Program Files\\x.exe" D:\\data' }), ['C:\\Program Files\\x.exe', 'D:\\data']);
  assert.deepEqual(words({ command: 'C:\\Program Files\\x.exe' }), ['C:\\Program Files\\x.exe']);
  assert.deepEqual(words({ command: '~/bin/x', args: ['~', '--dir=~/d', 'a~/b', '~me'] }), [
    `${home}/bin/x`,
    home,
    `--dir=${home}/d`,
    'a~/b',
    '~me',
  ]);
  const script = write(join(app, 'my - server'), '');
  assert.deepEqual(words({ command: script }), [script]);
  write(join(app, 'run'), '');
  assert.deepEqual(words({ command: '${workspaceFolder}/run now' }), [`${app}/run`, 'now']);
  assert.deepEqual(launch({ command: 'A=1 x', env: { B: 2, C: null } }).env, { A: '1', B: '2' });
  for (const type of ['streamable-http', 'streamableHttp', 'HTTP', 'streamable_http']) {
    assert.equal(launch({ type, url: ' https://a.example ' }).transport, 'http');
  }
});

test('policy has defaults, and takes the spellings of other hosts', (t) => {
  const { entry, app, home } = makePlace(t);
  assert.deepEqual(entry({ command: 'a' }).policy, {
    timeoutMs: 120_000,
    start: 'onDemand',
    roots: true,
    excludeTools: [],
    disabled: false,
  });
  const typed = { timeout: '1.5', start: 'Eager', roots: ['src', '~'], tools: ['a*'], disabledTools: ['b'] };
  assert.deepEqual(entry({ command: 'a', enabled: false, ...typed }).policy, {
    timeoutMs: 1500,
    start: 'eager',
    roots: [join(app, 'src'), home],
    includeTools: ['a*'],
    excludeTools: ['b'],
    disabled: true,
  });
});

test('any JSON gives entries that plan or explain themselves', (t) => {
  const { read } = makePlace(t);
  const text = fc.string({ unit: fc.constantFrom(...'a ~"\'\\$:{}/=-\0'.split(''), '${', '${secret:', '${env:') });
  const field = fc.constantFrom(...Object.keys(READERS), 'transport', '__proto__');
  const fields = fc.dictionary(field, fc.oneof(text, fc.array(text), fc.jsonValue({ maxDepth: 2 })), { maxKeys: 2 });
  const definition = fc.oneof(
    fc.jsonValue(),
    fields,
    fc.tuple(text, fields).map(([command, rest]) => ({ command, ...rest })),
  );
  fc.assert(
    fc.property(definition, (value) => {
      const { entries, diagnostics } = read({ s: value });
      for (const entry of entries.filter(({ policy }) => !policy.disabled)) {
        if (diagnostics.some(({ severity }) => severity === 'error')) assert.throws(() => entry.plan(), HostError);
        else assert.equal(entry.plan().id.length, 64);
      }
    }),
    { seed: 7, numRuns: 1500 },
  );
});
