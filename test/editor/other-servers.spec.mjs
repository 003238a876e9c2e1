import { join } from 'node:path';
import { expect, nodeServer, test, useEditor, writeFiles } from './harness/index.mjs';

const published = (name) => nodeServer(`node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

const editor = useEditor(() => ({
  folders: {
    first: { '.vscode/settings.json': { 'mcpHost.servers': { everything: published('everything') } } },
    'second folder': { 'note.txt': 'from the second folder' },
  },
  workspaceSettings: { 'mcpHost.servers': { files: published('filesystem') } },
}));

async function callThroughChat(message, call, choice = 'Allow Once') {
  editor.model.script(call);
  await editor.newChat();
  await editor.send(message);
  await editor.pick(choice);
  await editor.answered();
  return editor.model.requests[1].results[0];
}

test('one consent starts a workspace server and a folder server', async () => {
  await editor
    .notification(/everything.*files/)
    .getByRole('button', { name: 'Start Servers' })
    .click();
  await editor.untilState('everything', 'running');
  await editor.untilState('files', 'running');
});

test('server-everything: a ticked resource, a prompt and a confirmed call', async () => {
  await editor.showViews();
  await editor.view('Activity').locator('.pane-header').click();
  await editor.expand('Resources', 'static/document');
  await editor.row('Resources', 'architecture.md').getByRole('checkbox').click();
  await expect(editor.row('Resources', 'everything')).toContainText('1 ticked');
  const result = await callThroughChat('@mcp /args-prompt city=巴黎', { tool: 'get-sum', input: { a: 17, b: 25 } });
  expect(result).toContain('42');
  expect(editor.model.requests[0].text).toMatch(/Architecture[^]*weather in 巴黎/);
  await editor.shot('everything');
});

test('server-filesystem learns both folders from roots, and a denied write does not happen', async () => {
  const [first, second] = editor.folders;
  const path = join(second, 'note.txt');
  expect(await callThroughChat('@mcp where?', { tool: 'list_allowed_directories' })).toContain(`${first}\n${second}`);
  expect(await callThroughChat('@mcp wipe it', { tool: 'write_file', input: { path, content: '' } }, 'Deny')).toMatch(
    /denied/i,
  );
  expect(await callThroughChat('@mcp read it', { tool: 'read_text_file', input: { path } })).toContain(
    'from the second folder',
  );
});

test('a server hears when a folder is added or removed', async () => {
  await editor.setSetting('mcpHost.approvals', [{ tool: 'files/list_allowed_directories', action: 'allow' }]);
  const allowed = () =>
    editor.run(async ({ api }) => (await api.callTool('files', 'list_allowed_directories')).content[0].text);
  const third = join(editor.root, 'third');
  writeFiles(third, {});
  await editor.run(
    ({ vscode }, path) => vscode.workspace.updateWorkspaceFolders(2, 0, { uri: vscode.Uri.file(path) }),
    third,
  );
  await expect.poll(allowed).toContain(third);
  await editor.run(({ vscode }) => vscode.workspace.updateWorkspaceFolders(1, 1));
  await expect.poll(allowed).not.toContain('second folder');
});
