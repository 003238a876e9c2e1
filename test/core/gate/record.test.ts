import assert from 'node:assert/strict';
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { MASK, Redactor } from '../../../src/core/base/redactor';
import { CallRecord } from '../../../src/core/gate/record/call-record';
import { entryReport, exportRecord } from '../../../src/core/gate/record/report';
import { scratchFolder, until } from '../../support/host';
import { write } from './record-entries';
import { everythingUnder, setUp } from './support';

function open(t, limits, folder = join(scratchFolder(t), 'record')) {
  const redactor = new Redactor();
  const record = new CallRecord(folder, redactor, limits);
  t.after(() => record.dispose());
  return { folder, record, redactor, ids: async () => (await record.newest()).map(({ id }) => id) };
}

test('the decision is on disk while the call runs, and the outcome joins it', async (t) => {
  const { call, delivered, record, scratch, ports } = await setUp(t, {
    config: { tools: [{ name: 'run' }] },
    always: 'once',
  });
  const release = join(scratch, 'release');
  const running = call('run', { steps: [{ waitForFile: release }, { result: { content: [], isError: true } }] });
  await until(() => delivered().length > 0);
  const line = JSON.parse(everythingUnder(join(ports.storageDirectory, 'record')));
  assert.deepEqual(
    [line.version, line.type, line.args, record.isRunning(line.id)],
    [1, 'decision', delivered()[0], true],
  );
  writeFileSync(release, '');
  assert.equal((await running).status, 'toolError');
  assert.equal((await record.get(line.id)).status, 'toolError');
});

test('nothing is sent when the decision cannot be written', async (t) => {
  const { call, delivered, ports } = await setUp(t, { always: 'once' });
  mkdirSync(ports.storageDirectory, { recursive: true });
  writeFileSync(join(ports.storageDirectory, 'record'), 'in the way');
  assert.match((await call('echo')).error.message, /Nothing was sent/);
  assert.deepEqual(delivered(), []);
});

test('large arguments and results are kept whole, masked, private, and as they were returned', async (t) => {
  const { record, redactor, folder } = open(t);
  redactor.add('hunter2-hunter2');
  const long = `${'巴黎\n'.repeat(1_500_000)}end `;
  const result = { content: [{ type: 'text', text: `${long}hunter2-hunter2` }] };
  write(record, 'big', { script: long }, result);
  result.content[0].text = 'changed by the caller';
  const entry = await record.get('big');
  assert.ok(entry.args.script === long && entry.result.content[0].text === long + MASK);
  assert.ok(entryReport(entry).includes(JSON.stringify(long + MASK)));
  if (process.platform === 'win32') return;
  for (const name of ['', ...readdirSync(folder, { recursive: true })]) {
    assert.equal(statSync(join(folder, name)).mode & 0o077, 0, name);
  }
});

test('the record is bounded, and drops the oldest first', async (t) => {
  const { record, folder, ids } = open(t, { fileBytes: 2000, files: 3, payloadBytes: 50_000 });
  for (let n = 0; n < 100; n++) write(record, `${n}`, {}, { content: [{ type: 'text', text: 'x'.repeat(20_000) }] });
  const kept = await ids();
  assert.ok(kept.length > 8);
  assert.deepEqual(
    kept,
    kept.map((_, index) => `${99 - index}`),
  );
  assert.equal((await record.get('99')).result.content[0].text.length, 20_000);
  assert.match(entryReport(await record.get('92')), /No longer kept/);
  await assert.rejects(record.get('0'), /no longer in the record/);
  assert.ok(everythingUnder(folder).length < 58_000);
});

test('a torn line, or one from another version, costs only itself', async (t) => {
  const { record, folder, ids } = open(t);
  write(record, 'a');
  const file = join(folder, readdirSync(folder)[0]);
  appendFileSync(file, '{"version":2,"type":"decision","id":"future"}\nnull\n{"version":1,"type":"decis');
  assert.deepEqual(await ids(), ['a']);
  write(record, 'b');
  appendFileSync(file, '{"torn');
  write(open(t, undefined, folder).record, 'c');
  assert.deepEqual(await ids(), ['c', 'b', 'a']);
});

test('two windows write at once and lose nothing', async (t) => {
  const { record, folder } = open(t);
  const windows = ['a', 'b'].map((name) =>
    fork(join(__dirname, 'record-writer.ts'), [folder, name, '1500'], { execArgv: ['--import', 'tsx'] }),
  );
  await Promise.all(windows.map((window) => once(window, 'message')));
  await Promise.all(windows.map((window) => (window.send('go'), once(window, 'exit'))));
  const entries = await record.newest();
  assert.equal(new Set(entries.map(({ id }) => id)).size, 3000);
  assert.ok(
    entries.every(({ id, status, args }) => status === 'done' && args.padding === 'é'.repeat(Number(id.slice(1)))),
  );
});

test('clearing deletes everything, and another window goes on recording', async (t) => {
  const { record, folder, ids } = open(t);
  const other = open(t, undefined, folder).record;
  write(other, 'a');
  write(record, 'b', {}, { content: ['x'.repeat(20_000)] });
  await record.clear();
  assert.equal(everythingUnder(folder), '');
  write(other, 'c');
  assert.deepEqual(await ids(), ['c']);
});

test('an export holds every call whole, oldest first, with foreign text in code blocks', async (t) => {
  const { record } = open(t);
  assert.deepEqual(JSON.parse(await text(exportRecord(record, 'json'))), { version: 1, entries: [] });
  const hostile = '```\n![x](https://example.com/x.png)';
  const picture = { type: 'image', mimeType: 'image/png', data: 'AAAA' };
  write(record, 'a', { long: 'x'.repeat(20_000) });
  write(record, 'b', {}, { content: [{ type: 'text', text: hostile }, picture, { ...picture, data: 'A)\n# x' }] });
  const { entries } = JSON.parse(await text(exportRecord(record, 'json')));
  assert.deepEqual([entries[0].args.long.length, entries[1].result.content[0].text], [20_000, hostile]);
  const markdown = await text(exportRecord(record, 'markdown'));
  assert.ok(markdown.includes(`\`\`\`\`text\n${hostile}\n\`\`\`\``));
  assert.deepEqual(markdown.match(/data:.*/g), ['data:image/png;base64,AAAA']);
});
