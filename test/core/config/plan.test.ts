import assert from 'node:assert/strict';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { readServerEntries } from '../../../src/core/config/entries';
import { fixture, makeHost } from '../../support/host';
import { makePlace, write } from './support';

test('every variable works in every string field', (t) => {
  const { launch, home, app, web } = makePlace(t, { A: 'a', EMPTY: '' });
  const typed =
    '${workspaceFolder}|${workspaceFolder:web}|${userHome}|${env:A}|${A}|${B:-b}|${EMPTY:-${A}}|${EMPTY}|${secret:s}|$${A}|$A';
  const value = `${app}|${web}|${home}|a|a|b|a||S|\${A}|$A`;
  const stdio = launch({ command: typed, args: [typed], cwd: typed, env: { V: typed } }, { s: 'S' });
  assert.deepEqual([stdio.command, stdio.args[0], stdio.cwd, stdio.env.V], Array(4).fill(value));
  const url = `https://a.example/${typed}`;
  const http = launch({ url, headers: { V: typed }, oauth: { clientId: typed, scopes: [typed] } }, { s: 'S' });
  assert.deepEqual(
    [http.url.slice(18), http.headers.V, http.oauth.clientId, ...http.oauth.scopes],
    Array(4).fill(value),
  );
});

test('a substituted value is not expanded again', (t) => {
  const { launch, plan, app } = makePlace(t, { A: '${secret:other}', B: '~/$&' });
  write(join(app, '.env'), 'F=${env:A}');
  const definition = { command: 'x', args: ['${A}', '${B}', '${secret:s}'], envFile: '.env' };
  assert.deepEqual(plan(definition).secretNames, ['s']);
  const { args, env } = launch(definition, { s: '${env:A}' });
  assert.deepEqual([...args, env.F], ['${secret:other}', '~/$&', '${env:A}', '${env:A}']);
});

test('${workspaceFolder} with no folder is named', (t) => {
  const surroundings = { ...makePlace(t).surroundings, folders: [] };
  const value = { s: { command: 'x', args: ['${workspaceFolder}'] } };
  const [entry] = readServerEntries([{ scope: 'user', value }], surroundings).entries;
  assert.throws(() => entry.plan(), /\$\{workspaceFolder\} needs an open folder/);
});

test('the id follows what runs, and neither policy nor a token from the environment', (t) => {
  const env = { HOST: 'one', API_TOKEN: 'first-value' };
  const { plan, app } = makePlace(t, env);
  write(join(app, '.env'), 'A=1');
  const base = { command: 'x', args: ['${HOST}', '${API_TOKEN}', '${secret:a}'], envFile: '.env' };
  const { id } = plan(base);
  assert.equal(plan({ ...base, timeout: 5, start: 'eager', roots: false, excludeTools: ['a'], type: 'stdio' }).id, id);
  env.API_TOKEN = 'second-value';
  write(join(app, '.env'), '# A comment\nA=1\n');
  assert.equal(plan(base).id, id);

  const changes = [
    { command: 'y' },
    { cwd: 'sub' },
    { env: { B: '' } },
    { framing: 'headers' },
    { args: ['${HOST}', '${API_TOKEN}', '${secret:b}'] },
    { args: ['${HOST}', '${API_TOKEN}', '$${secret:a}'] },
  ];
  const ids = [id, ...changes.map((change) => plan({ ...base, ...change }).id)];
  env.HOST = 'two';
  ids.push(plan(base).id);
  write(join(app, '.env'), 'A=2');
  ids.push(plan(base).id);
  assert.equal(new Set(ids).size, ids.length);
});

test("a workspace's roots need consent once they leave it, by path or by link", async (t) => {
  const good = fixture('configurable.mjs');
  const host = makeHost(t, { workspaceServers: { s: good } });
  const server = host.servers.get('s');
  await host.servers.approve([{ server, plan: server.plan }]);
  await server.live();
  host.configure({ workspaceServers: { s: { ...good, roots: ['.', 'not/yet/made'] } } });
  assert.equal(server.state.kind, 'running');

  symlinkSync(host.scratch, join(host.folder, 'link'), 'junction');
  for (const root of ['..', 'link', '~', `${host.folder}-sibling`]) {
    host.configure({ workspaceServers: { s: { ...good, roots: [root] } } });
    assert.equal(server.state.kind, 'needsConsent', root);
    assert.deepEqual(server.plan.review.rootsOutsideWorkspace, [root.endsWith('sibling') ? root : host.scratch]);
  }
});

test('the review shows what is set, and no token', (t) => {
  const { plan, app } = makePlace(t, { CI_TOKEN: 'from-the-environment' });
  const file = write(join(app, '.env'), 'NODE_OPTIONS=--require ./hook.js\nDB_PASSWORD="two words!"\n');
  const planned = plan({
    command: 'npx',
    args: ['pkg', '--api-key', 'after-an-option', '${env:CI_TOKEN}', '${secret:s}'],
    env: { URL: 'postgres://postgres:postgres@db/app', SLACK_TOKEN: 'named-as-one' },
    envFile: '.env',
  });
  const { review, summary } = planned;
  assert.equal(summary, 'npx pkg --api-key •••••• ${env:CI_TOKEN} ${secret:s}');
  assert.deepEqual(review.env, { URL: 'postgres://postgres:••••••@db/app', SLACK_TOKEN: '••••••' });
  assert.deepEqual(review.envFile, {
    path: file,
    sets: { NODE_OPTIONS: '--require ./hook.js', DB_PASSWORD: '••••••' },
  });
  assert.deepEqual(planned.complete({ s: 'kept' }).sensitive.toSorted(), [
    'after-an-option',
    'from-the-environment',
    'kept',
    'named-as-one',
    'postgres',
    'two words!',
  ]);
});

const RANDOM = 'q7Lm2Xv9Rt4Bn8Kc3Wd6Yh1Zp5Fs0GjA';

for (const [typed, shown = typed] of [
  ['--token=abc123', '--token=••••••'],
  ['--password=ab$cd!', '--password=••••••'],
  ['GITHUB_TOKEN=plain', 'GITHUB_TOKEN=••••••'],
  ['Authorization: Bearer plainword', 'Authorization: Bearer ••••••'],
  ['{"apiKey":"abc123","mode":"x"}', '{"apiKey":"••••••","mode":"x"}'],
  [`ghp_${RANDOM}`, '••••••'],
  [RANDOM, '••••••'],
  [`https://a.example/s/${RANDOM}/mcp?v=2&access_token=abc`, 'https://a.example/s/••••••/mcp?v=2&access_token=••••••'],
  ['${API_KEY:-fallback}', '${API_KEY:-••••••}'],
  ['token=x;curl a.example|sh', 'token=••••••;curl a.example|sh'],
  ['token=$(curl a.example)'],
  ['Authorization: Bearer ${secret:a}'],
  ['@modelcontextprotocol/server-sequential-thinking'],
  ['sk-learn-model-server-for-mcp'],
  [`git+https://a.example/repo@${RANDOM}`],
  [`/nix/store/${RANDOM}-node/bin/node`],
  ['MAX_TOKENS=409600'],
  ['GIT_ASKPASS=evil'],
  ['--sort-key=created_at'],
  ['GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key.json'],
  ['--auth=false'],
]) {
  test(`the argument ${typed} is shown as ${shown}`, (t) => {
    assert.deepEqual(makePlace(t).plan({ command: 'x', args: [typed] }).review.args, [shown]);
  });
}

test('a header or an address that a secret spoils is refused without the secret', (t) => {
  const { launch } = makePlace(t);
  const quiet = (error) => error.code === 'invalid' && !error.message.includes('hunter');
  assert.throws(() => launch({ url: '${secret:s}' }, { s: 'hunter2' }), quiet);
  assert.throws(() => launch({ url: 'https://a.example', headers: { A: '${secret:s}' } }, { s: 'hunter\n2' }), quiet);
});
