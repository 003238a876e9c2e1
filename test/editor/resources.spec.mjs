import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, recordingServer, ROOT, test, useEditor } from './harness/index.mjs';

const PICTURE = readFileSync(join(ROOT, 'media/icon.png'));
const ODD_URIS = ['x://Host/a%2Fb?y=a%26b', 'x://h/a/../b', 'urn:Example:42'];
const resources = (note) => [
  { uri: 'x://note', name: 'note', text: note },
  { uri: 'x://script', name: 'script', contents: [{ uri: 'x://script', mimeType: 'text/x-python', text: 'pass' }] },
  {
    uri: 'x://logo',
    name: 'logo',
    mimeType: 'image/png',
    contents: [{ uri: 'x://logo', mimeType: 'image/png', blob: PICTURE.toString('base64') }],
  },
  {
    uri: 'x://both',
    name: 'both',
    contents: ['left', 'right'].map((side) => ({ uri: `x://both/${side}.txt`, text: `the ${side} part` })),
  },
  ...ODD_URIS.map((uri, index) => ({ uri, name: `odd${index}`, text: `text of odd${index}` })),
];

let files;
const editor = useEditor((root) => {
  files = recordingServer(root, 'files', {
    tools: [{ name: 'run' }],
    resources: resources('first'),
    templates: [{ uriTemplate: 'x://d/{id}{?q}', name: 'document' }],
    completions: { id: ['a/b c'] },
  });
  return {
    settings: {
      'mcpHost.servers': { files: files.entry },
      'mcpHost.approvals': [{ tool: 'files/run', action: 'allow' }],
    },
  };
});

const shownText = () => expect.poll(async () => (await editor.activeDocument())?.text);

async function find(query, label = query) {
  await editor.command('mcpHost.findResource');
  await editor.type(query);
  await editor.pick(label);
}

test('a click opens a resource in its language, or as a picture', async () => {
  await editor.showViews();
  for (const title of ['Servers', 'Activity']) await editor.view(title).locator('.pane-header').click();
  await editor.row('Resources', 'script').click();
  await expect.poll(() => editor.activeDocument()).toMatchObject({ language: 'python', text: 'pass' });
  await editor.row('Resources', 'logo').click();
  const picture = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame').locator('img');
  await expect(picture).toHaveJSProperty('naturalWidth', 256);
  await editor.shot('resources');
});

test('the server gets back exactly the URI that it listed', async () => {
  for (const [index, uri] of ODD_URIS.entries()) {
    await find(`odd${index}`);
    await shownText().toBe(`text of odd${index}`);
    expect(files.received('resources/read').at(-1).params.uri).toBe(uri);
  }
});

test("a template asks for its variables, with the server's completions", async () => {
  await editor.command('mcpHost.findResource');
  await expect(editor.choice('note')).toBeVisible();
  await editor.shot('find-resource');
  await editor.type('document');
  await editor.pick('document');
  await editor.pick('a/b c');
  await expect(editor.quickInput).toContainText('2/2');
  await editor.type('a/b c');
  await editor.page.keyboard.press('Enter');
  // This server answers a template with the URI that it got.
  await shownText().toBe('x://d/a%2Fb%20c?q=a%2Fb%20c');
});

test('every part of a read opens, and every part is attached, once', async () => {
  await editor.row('Resources', 'both').click();
  await expect(editor.choice('right.txt')).toBeVisible();
  await editor.shot('parts');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await shownText().toBe('the right part');
  await expect(editor.page.locator('.tab', { hasText: 'left.txt' })).toBeVisible();
  await editor.command('workbench.action.closeAllEditors');

  await editor.newChat();
  await editor.rowAction('Resources', 'both', 'Attach to Chat');
  await expect(editor.page.locator('.interactive-input-part')).toContainText(/left\.txt[^]*right\.txt/);
  editor.model.script();
  await editor.ask('@mcp compare them');
  await editor.ask('@mcp thanks');
  for (const { text } of editor.model.requests)
    expect(text.match(/the (left|right) part/g)).toEqual(['the left part', 'the right part']);
});

test('Save As writes the exact bytes', async () => {
  const path = join(editor.folders[0], 'logo.png');
  await editor.rowMenu('Resources', 'logo', 'Save As…');
  await expect(editor.quickInput.locator('.quick-input-box input')).toHaveValue(/logo\.png$/);
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await expect.poll(() => existsSync(path) && readFileSync(path).equals(PICTURE)).toBe(true);
});

test('a resource link in a tool result opens', async () => {
  const result = { content: [{ type: 'resource_link', uri: ODD_URIS[0], name: 'the (odd) one' }] };
  editor.model.script({ tool: 'run', input: { steps: [{ result }] } });
  await editor.ask('@mcp link it');
  await editor.answer.getByText('the (odd) one').click();
  await shownText().toBe('text of odd0');
});

test('the tree, an open editor and a ticked resource follow the server, until it is unticked', async () => {
  await editor.row('Resources', 'note').click();
  await shownText().toBe('first');
  await editor.row('Resources', 'note').getByRole('checkbox').click();
  const changed = [...resources('second draft'), { uri: 'x://fresh', name: 'fresh', text: '' }];
  const steps = [{ set: { resources: changed } }, { updated: 'x://note' }];
  await editor.run(({ api }, args) => api.callTool('files', 'run', args), { steps });
  await expect(editor.row('Resources', 'fresh')).toBeVisible();
  await shownText().toBe('second draft');
  await editor.command('workbench.action.closeAllEditors');

  await editor.newChat();
  editor.model.script();
  await editor.ask('@mcp one');
  await editor.ask('@mcp two');
  await editor.row('Resources', 'note').getByRole('checkbox').click();
  await expect(editor.row('Resources', 'files')).not.toContainText('ticked');
  await editor.ask('@mcp three');
  expect(editor.model.requests.map(({ text }) => text.split('second draft').length - 1)).toEqual([1, 1, 0]);
});
