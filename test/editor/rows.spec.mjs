import { expect, recordingServer, test, useEditor } from './harness/index.mjs';

let demo;
const editor = useEditor((root) => {
  demo = recordingServer(root, 'demo', {
    tools: [{ name: 'echo' }],
    prompts: [{ name: 'hello' }],
    resources: [{ uri: 'x://note', name: 'note', text: 'A NOTE' }],
  });
  return { workspaceSettings: { 'mcpHost.servers': { demo: demo.entry } } };
});

const call = () =>
  editor.run(({ api }) =>
    api.callTool('demo', 'echo').then(
      () => 'done',
      (error) => error.code,
    ),
  );

test('consent is given on the row', async () => {
  await editor.showViews();
  await editor.view('Activity').locator('.pane-header').click();
  await editor.rowAction('Servers', 'demo', 'Start Servers');
  await editor.untilState('demo', 'running');
  await editor.command('notifications.clearAll');
});

test('a grant is listed, restarts nothing, and is revoked on its row', async () => {
  const first = call();
  await editor.pick('Always Allow in This Workspace');
  expect([await first, await call()]).toEqual(['done', 'done']);
  expect(demo.pids()).toHaveLength(1);

  await editor.expand('Servers', 'demo');
  const grant = editor.view('Servers').locator('.monaco-list-row', { hasText: 'always in this workspace' });
  await grant.hover();
  await editor.shot('grants');
  await grant.hover();
  await grant.getByRole('button', { name: 'Revoke' }).click();
  await expect(grant).toBeHidden();
  const third = call();
  await editor.pick('Deny');
  expect(await third).toBe('denied');
});

test("a prompt's row puts its command in the chat box", async () => {
  await editor.rowAction('Servers', 'hello', 'Run Prompt in Chat');
  await expect(editor.chatInput).toContainText(/@mcp\s\/hello/);
});

test('"Allow in This Chat" lasts for that chat alone', async () => {
  editor.model.script({ tool: 'echo' }, 'One.', { tool: 'echo' }, 'Two.', { tool: 'echo' }, 'Three.');
  await editor.send('@mcp one');
  await editor.pick('Allow in This Chat');
  await editor.answered();
  await expect(await editor.ask('@mcp two')).toContainText(/Done[^]*Two\./);
  await editor.newChat();
  await editor.send('@mcp three');
  await editor.pick('Deny');
  await expect(await editor.answered()).toContainText(/Denied[^]*Three\./);
});

test('every tick can be cleared at once', async () => {
  await editor.row('Resources', 'note').getByRole('checkbox').click();
  await expect(editor.row('Resources', 'demo')).toContainText('1 ticked');
  await editor.view('Resources').getByRole('button', { name: 'Untick All Resources' }).click();
  await expect(editor.row('Resources', 'note').getByRole('checkbox')).not.toBeChecked();
});

test('the tour ends from its row', async () => {
  await editor.command('mcpHost.startTour');
  await expect(editor.row('Servers', 'tour')).toContainText('running');
  await editor.rowMenu('Servers', 'tour', 'End the Tour');
  await expect(editor.row('Servers', 'tour')).toBeHidden();
});
