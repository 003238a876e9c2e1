import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { pathsOutsideRoots } from '../../../src/core/gate/paths/roots-guard';
import { scratchFolder } from '../../support/host';
import { setUp } from './support';

function guard(t) {
  const home = scratchFolder(t);
  const root = join(home, 'my root');
  mkdirSync(root);
  mkdirSync(join(home, 'private/deep'), { recursive: true });
  symlinkSync(join(home, 'private/deep'), join(root, 'link'), 'junction');
  symlinkSync(join(home, 'private/unmade'), join(root, 'dangling'), 'junction');
  symlinkSync(root, join(home, 'alias'), 'junction');
  const outside = (tool, args, schema = {}, roots = [join(home, 'alias')]) =>
    pathsOutsideRoots(tool, args, schema, { home, roots, local: true });
  return { home, root, outside };
}

test('a path that leads out of the roots is found, with where it leads', (t) => {
  const { home, root, outside } = guard(t);
  const cases = [
    [`${root}/../private/a`, 'private/a'],
    [`${root}-other/a`, 'my root-other/a'],
    ['~/private/a', 'private/a'],
    ['../private/a', 'private/a'],
    [`${root}/link/a`, 'private/deep/a'],
    ['link/a', 'private/deep/a'],
    [`${root}/link/../a`, 'private/a'],
    [`${root}/dangling`, 'private/unmade'],
    [`${pathToFileURL(root).href}/%2e%2e/private/a`, 'private/a'],
    [` ${home}/private/a`, 'private/a'],
  ];
  for (const [path, leadsTo] of cases) {
    assert.deepEqual(outside('use', { path }), [{ argument: 'path', path: join(home, leadsTo) }], path);
  }
  const names = (...given) => outside(...given).map(({ argument }) => argument);
  assert.deepEqual(names('use', { jobs: [{ input: `${home}/a` }], files: { [`${home}/b`]: 'text' } }), [
    'jobs.input',
    'files',
  ]);
  assert.deepEqual(names('fetch', { url: pathToFileURL(home).href }), ['url']);
  assert.deepEqual(names('write_file', { path: '/not-made-yet/a' }), ['path']);
  assert.deepEqual(names('use', { path: `${root}/a`, dir: '..' }, {}, []), ['path', 'dir']);
  assert.deepEqual(names('use', { path: `${home}/private/${'./'.repeat(40_000)}a` }), ['path']);
  assert.deepEqual(names('call_api', { path: __filename }), ['path']);
});

test('paths inside the roots, and text that only looks like a path, raise nothing', (t) => {
  const { root, outside } = guard(t);
  const harmless = [
    ['read_file', { path: `${root}/new/../a` }],
    ['read_file', { paths: ['a/b', '.', '~/alias/c', pathToFileURL(root).href] }],
    ['request', { path: '/api/v1/users' }],
    ['request', { method: 'GET', path: '/home' }],
    ['request', { path: '/' }, { properties: { path: { description: 'The URL path' } } }],
    ['visit', { route: '/dev/docs', url: 'https://example.com/../a' }],
    ['write_file', { path: 'a.js', content: '/* note */' }],
    ['write_file', { path: 'a.js', fileContent: '// ../a\nimport "../b";' }],
    ['say', { text: '/help', reply: '/', mood: '~', more: 'wait..', pattern: '/^a/' }],
    ['translate', { source: 'en', target: 'fr' }],
  ];
  for (const call of harmless) assert.deepEqual(outside(...call), [], JSON.stringify(call));
});

test('only a rule whose condition covers the argument skips the question', async (t) => {
  const { call, user, configure, folder, scratch } = await setUp(t, { always: 'always' });
  const asks = async (args) => {
    const before = user.asked.length;
    await call('echo', args);
    return user.asked.length > before;
  };
  const path = join(scratch, 'notes/a');
  await call('echo');
  assert.equal(await asks({ path: join(folder, 'a') }), false);
  assert.equal(await asks({ path }), true);
  assert.deepEqual(user.asked.at(-1).outsideRoots, [{ argument: 'path', path }]);
  configure({
    approvals: [
      { tool: 's/*', action: 'allow' },
      { tool: 's/*', when: { n: 1 }, action: 'allow' },
    ],
  });
  assert.equal(await asks({ path, n: 1 }), true);
  configure({ approvals: [{ tool: 's/*', when: { path: '~/notes/**' }, action: 'allow' }] });
  assert.equal(await asks({ path }), false);
  assert.equal(await asks({ path, destination: join(scratch, 'other') }), true);
});
