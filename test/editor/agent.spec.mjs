import { expect, recordingServer, test, useEditor } from './harness/index.mjs';

const PNG = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const FILLER = 'nothing of note. '.repeat(30_000);
const EXPORT = {
  name: '导出',
  description: 'Exports the ledger',
  result: {
    content: [
      { type: 'text', text: `${FILLER}The balance is 4711. ${FILLER}` },
      { type: 'image', mimeType: 'image/png', data: PNG },
    ],
  },
};

let bulk;
let books;
const editor = useEditor((root) => {
  bulk = recordingServer(root, 'bulk', { tools: { count: 1000 } });
  books = recordingServer(root, 'books', {
    tools: [EXPORT],
    resources: [{ uri: 'x://Books/a%2Fb', name: 'Policy', text: 'Keep receipts.' }],
  });
  return { settings: { 'mcpHost.servers': { bulk: bulk.entry, books: books.entry } } };
});

/** Text parts as they are, and other parts by their media type. */
function invoke(name, input) {
  return editor.run(
    async ({ vscode }, call) => {
      const { content } = await vscode.lm.invokeTool(call.name, { input: call.input });
      return content.map((part) => part.value ?? part.mimeType).join('\n');
    },
    { name: `mcpHost_${name}`, input },
  );
}

test.beforeAll(() => editor.run(({ api }) => Promise.all([api.start('bulk'), api.start('books')])));

test('the model finds and calls a tool that was not in its first request', async () => {
  editor.model.script(
    { tool: 'searchTools', input: { query: 'job 765' } },
    { tool: 'tool_765', input: { query: 'x' } },
    'Finished.',
  );
  await editor.newChat();
  await editor.send('@mcp take care of it');
  await expect(editor.quickInput).toContainText(/bulk.*tool_765/);
  await editor.pick('Allow Once');
  await expect(await editor.answered()).toContainText(/bulk\/tool_765 · done.*Finished\./is);
  await editor.shot('found-tool');

  const [first, second, third] = editor.model.requests;
  expect(first.tools.map(({ name }) => name)).toEqual(['searchTools', 'listResources', 'readResource']);
  expect(second.tools.map(({ name }) => name)).toContain('bulk_tool_765');
  expect(third.results.at(-1)).toContain('{"query":"x"}');
  expect(bulk.received('tools/call')).toHaveLength(1);
});

test('another agent finds a tool, and a denial sends nothing', async () => {
  expect(await invoke('searchTools', { query: 'export ledger' })).toContain('"server":"books","tool":"导出"');
  const answer = invoke('callTool', { server: 'books', tool: '导出' });
  await expect(editor.quickInput).toContainText(/books.*导出/);
  await editor.pick('Deny');
  expect(await answer).toMatch(/^Denied/);
  expect(books.received('tools/call')).toEqual([]);
});

test('another agent gets an excerpt and an image, and searches the rest', async () => {
  const answer = invoke('callTool', { server: 'books', tool: '导出', arguments: {} });
  await editor.pick('Allow Once');
  const excerpt = await answer;
  expect(excerpt).toMatch(/\nimage\/png$/);
  expect(excerpt).not.toContain('4711.');
  const next = JSON.parse(/mcpHost_readResource with (\{.*?\})/.exec(excerpt)[1]);
  expect(await invoke('readResource', { ...next, search: 'balance' })).toContain('The balance is 4711.');
});

test('another agent reads a listed resource, and is asked about any other', async () => {
  expect(await invoke('listResources', {})).toContain('x://Books/a%2Fb');
  expect(await invoke('readResource', { server: 'books', uri: 'x://Books/a%2Fb' })).toContain('Keep receipts.');
  const answer = invoke('readResource', { server: 'books', uri: 'x://Books/other' });
  await expect(editor.quickInput).toContainText('does not list');
  await editor.shot('unlisted-read');
  await editor.pick('Deny');
  expect(await answer).toMatch(/^Denied/);
  expect(books.received('resources/read')).toHaveLength(1);
});
