import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { rootOf } from '../../../src/core/requests/roots';
import { until } from '../../support/host';
import { askingHost, ERAS } from './asking';

test('a folder becomes a file URI, whichever platform it is from', () => {
  for (const [path, uri, name] of [
    ['C:\\my dir#1', 'file:///C:/my%20dir%231', 'my dir#1'],
    ['\\\\nas\\share\\a b', 'file://nas/share/a%20b', 'a b'],
    ['/srv/100% 文档?', 'file:///srv/100%25%20%E6%96%87%E6%A1%A3%3F', '100% 文档?'],
    ['/srv/a\\b', 'file:///srv/a%5Cb', 'a\\b'],
    ['/', 'file:///', '/'],
  ]) {
    assert.deepEqual(rootOf(path), { uri, name });
  }
});

const paths = async (host) => (await host.ask('roots/list')).roots.map((root) => fileURLToPath(root.uri));

for (const era of ERAS) {
  test(`${era}: the roots follow the workspace's folders`, async (t) => {
    const host = await askingHost(t, era);
    assert.deepEqual(await paths(host), [host.folder]);

    const added = { name: 'added', path: join(host.scratch, 'my dir#1') };
    mkdirSync(added.path);
    host.configure({ surroundings: { folders: [...host.surroundings.folders, added] } });
    assert.deepEqual(await paths(host), [host.folder, added.path]);
    if (era === 'legacy') {
      await until(async () => (await host.api.callTool('asker', 'count_root_changes')).content[0].text === '1');
    }
  });

  test(`${era}: "roots": false shows the server no folder`, async (t) => {
    assert.deepEqual(await paths(await askingHost(t, era, { entry: { roots: false } })), []);
  });
}
