import { expect, test, useEditor } from './harness/index.mjs';

const editor = useEditor();
const ADD = { tool: 'add', input: { a: 17, b: 25 } };

test('the welcome text starts the tour', async () => {
  await editor.showViews();
  const start = editor.view('Servers').getByRole('button', { name: 'Start the Tour' });
  await expect(start).toBeVisible();
  await editor.shot('welcome');
  await start.click();
  await expect(editor.row('Servers', 'tour')).toContainText('running');
  await expect(editor.page.locator('.statusbar')).toContainText('MCP 1/1');
});

test('a click opens the handbook, read-only and as Markdown', async () => {
  await editor.row('Resources', 'handbook').click();
  await expect
    .poll(() => editor.activeDocument())
    .toEqual({ scheme: 'mcp-host-resource', language: 'markdown', text: expect.stringContaining('# Travel handbook') });
  expect(await editor.run(({ vscode }) => vscode.workspace.fs.isWritableFileSystem('mcp-host-resource'))).toBe(false);
});

test('a ticked resource and a prompt reach the model, and its call is confirmed', async () => {
  await editor.row('Resources', 'handbook').getByRole('checkbox').click();
  await expect(editor.row('Resources', 'tour')).toContainText('1 ticked');
  editor.model.script(ADD, 'It comes to 42.');
  await editor.newChat();
  await editor.send('@mcp /plan_trip city=巴黎 days=3');

  await expect(editor.choice('Allow Once')).toBeVisible();
  await expect(editor.quickInput).toContainText(/tour.*add/);
  await editor.shot('confirm');
  await editor.pick('Allow Once');
  await expect(await editor.answered()).toContainText('It comes to 42.');

  const [first, second] = editor.model.requests;
  expect(first.text).toContain('Plan a 3-day trip to 巴黎');
  expect(first.text).toContain('# Travel handbook');
  expect(second.results).toEqual([expect.stringContaining('17 + 25 = 42')]);
  await expect(editor.answer).toContainText(/tour\/add · done/i);
  await expect(editor.answer).toContainText(/Used 1 reference|handbook\.md/);
  await editor.shot('answer');
});

test('the next turn has the earlier result, and a denied call sends nothing', async () => {
  editor.model.script({ tool: 'greet', input: { name: 'the team' } }, 'I greeted them.');
  await editor.send('@mcp now greet the team');
  await editor.pick('Deny');
  await expect(await editor.answered()).toContainText(/tour\/greet · denied/i);
  expect(editor.model.requests[1].results).toEqual([
    expect.stringContaining('17 + 25 = 42'),
    expect.stringMatching(/denied/i),
  ]);

  await editor.rowMenu('Servers', 'tour', 'Show Server Trace');
  const trace = () =>
    editor.run(({ vscode }) => vscode.workspace.textDocuments.find(({ uri }) => uri.scheme === 'output')?.getText());
  await expect.poll(trace).toContain('17 + 25 = 42');
  expect(await trace()).not.toContain('the team');
  await editor.shot('denied');
});

test('/prompt picks from a list and asks for the missing arguments', async () => {
  editor.model.script('Enjoy.');
  await editor.send('@mcp /prompt');
  await expect(editor.choice('/plan_trip')).toContainText('Plan a trip to a city');
  await editor.shot('prompt-list');
  await editor.pick('/plan_trip');
  await expect(editor.quickInput).toContainText('Where to go');
  await editor.type('Li');
  await editor.shot('prompt-form');
  await editor.pick('Lisbon');
  await expect(editor.quickInput).toContainText('How many days');
  await editor.type('2');
  await editor.page.keyboard.press('Enter');
  await expect(await editor.answered()).toContainText('Enjoy.');
  expect(editor.model.requests[0].text).toContain('Plan a 2-day trip to Lisbon');
});
