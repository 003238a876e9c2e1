import assert from 'node:assert/strict';
import { test } from 'node:test';
import { listen } from '../../servers/configurable';
import { fixture, until } from '../../support/host';
import { eliciting, open, textOf } from './support';

// The configurable server shares our reading of the protocol. This one does not.
for (const transport of ['stdio', 'http']) {
  test(`a modern server on the official SDK, over ${transport}`, async (t) => {
    const launch = fixture('official-sdk.mjs', transport);
    const entry = transport === 'http' ? { url: (await listen(t, launch)).url } : launch;
    const user = eliciting(async () => ({ action: 'accept', content: { name: 'Zoë' } }));
    const { connection, heard } = await open(t, entry, user);
    assert.deepEqual([connection.info.era, connection.info.name], ['modern', 'official']);

    const [report, interview] = (await connection.list('tools')).items;
    await connection.watchResources(new Set(['notes://today']));
    const progress = [];
    const result = await connection.sendToolCall(
      report,
      { region: ' 巴黎' },
      { onProgress: (step) => progress.push(step) },
    );
    assert.deepEqual(
      [textOf(result), progress, heard.log],
      [' 巴黎', [{ progress: 1 }], [['warning', 'Low on paper']]],
    );
    await until(() => heard.updated.includes('notes://today'));
    assert.equal(textOf(await connection.sendToolCall(interview, {}, {})), 'Hello, Zoë');
  });
}
