import { mockSite, openInBrowser, SITE } from './mock-site.mjs';
import { expect, nodeServer, test, useEditor } from './harness/index.mjs';

const editor = useEditor(() => ({
  folders: { 'my dir#1': {}, second: {} },
  settings: {
    'mcpHost.servers': {
      asker: nodeServer('test/servers/asks-the-client.mjs', 'modern'),
      older: nodeServer('test/servers/asks-the-client.mjs', 'legacy'),
    },
    'mcpHost.approvals': [{ tool: '*/*', action: 'allow' }],
  },
}));

const press = (key) => editor.page.keyboard.press(key);
const shows = (text) => expect(editor.quickInput).toContainText(text, { useInnerText: true });
const box = () => editor.quickInput.locator('.quick-input-box input');

async function enter(text) {
  await editor.type(text);
  await press('Enter');
}

/** Resolves with the text of the result. `stopCall` aborts it. */
function call(server, tool, args) {
  return editor.run(
    async ({ api, memory }, given) => {
      memory.stop = new AbortController();
      const result = api.callTool(given.server, given.tool, given.args, memory.stop.signal);
      return result.then(
        ({ content }) => content[0].text,
        ({ code }) => JSON.stringify({ rejected: code }),
      );
    },
    { server, tool, args },
  );
}

const stopCall = () => editor.run(({ memory }) => memory.stop.abort());
const elicit = async (params, server = 'asker') =>
  JSON.parse(await call(server, 'ask', { method: 'elicitation/create', params }));
const form = (message, properties, required = []) => ({
  message,
  requestedSchema: { type: 'object', properties, required },
});

test.beforeAll(async () => {
  await editor.command('mcpHost.startTour');
  await editor.untilState('tour', 'running');
});

test('list_roots follows the workspace folders, and leaves out a virtual one', async () => {
  expect(await call('tour', 'list_roots')).toBe(editor.folders.join('\n'));
  await editor.run(({ vscode }, path) => {
    const added = [vscode.Uri.parse('memory:/notes'), vscode.Uri.file(path)];
    vscode.workspace.updateWorkspaceFolders(1, 1, ...added.map((uri) => ({ uri })));
  }, editor.home);
  await expect.poll(() => call('tour', 'list_roots')).toBe(`${editor.folders[0]}\n${editor.home}`);
  const schemes = await editor.run(({ vscode }) => vscode.workspace.workspaceFolders.map(({ uri }) => uri.scheme));
  expect(schemes).toEqual(['file', 'memory', 'file']);
});

test("suggest_destination asks first, then uses the chat's model without the conversation", async () => {
  editor.model.script({ tool: 'suggest_destination', input: { interest: 'trams' } }, 'Try Lisbon.', 'There you go.');
  await editor.newChat();
  await editor.send('@mcp my budget is private');
  await shows('Suggest one city');
  await shows('tour');
  await editor.shot('sampling');
  expect(editor.model.requests).toHaveLength(1);
  await editor.pick('Allow Once');
  await expect(await editor.answered()).toContainText('There you go.');
  const [, sampled, last] = editor.model.requests;
  expect(sampled.text).toBe('Suggest one city for someone who enjoys trams. Answer in one sentence.');
  expect(sampled.tools).toEqual([]);
  expect(last.results[0]).toContain('Try Lisbon.');
});

test('choose_meal names the server, and keeps accept, decline and cancel apart', async () => {
  let result = call('tour', 'choose_meal');
  await shows('MCP server "tour" asks');
  await shows('How should dinner be served?');
  await editor.shot('form-first-page');
  await editor.pick('Answer…');
  await expect(editor.choice('Plated')).toBeVisible();
  await editor.shot('form-choice');
  await editor.pick('Plated');
  expect(await result).toBe('Dinner will be plated.');

  result = call('tour', 'choose_meal');
  await editor.pick('Decline');
  expect(await result).toBe('No meal was chosen (decline).');

  result = call('tour', 'choose_meal');
  await editor.pick('Answer…');
  await shows('Buffet');
  await press('Escape');
  expect(await result).toBe('No meal was chosen (cancel).');
});

test('keys meant for the editor answer nothing, and the arrow keys do', async () => {
  const result = elicit(form('Delete everything?', {}));
  await shows('Delete everything?');
  for (const line of ['', '', 'accept', '', 'decline', 'a', '']) {
    await editor.page.keyboard.type(line);
    await press('Enter');
  }
  await expect(box()).toHaveValue('');
  await press('Escape');
  expect(await result).toEqual({ action: 'cancel' });

  const chosen = elicit(form('Keep everything?', {}));
  await shows('Keep everything?');
  await press('ArrowDown');
  await press('Enter');
  expect(await chosen).toEqual({ action: 'accept', content: {} });
});

test('a form has defaults, checks, Back and a last look, and survives a click elsewhere', async () => {
  const extras = ['Wine', 'Cake', 'Music'].map((title) => ({ const: title.toLowerCase(), title }));
  const properties = {
    email: { type: 'string', format: 'email', title: 'Email', description: 'Where the booking goes' },
    guests: { type: 'integer', title: 'Guests', minimum: 1, maximum: 12, default: 2 },
    outside: { type: 'boolean', title: 'Outside', default: false },
    extras: { type: 'array', title: 'Extras', items: { anyOf: extras }, maxItems: 2, default: ['cake'] },
    note: { type: 'string', title: 'Note' },
  };
  const result = elicit(form('Book a table.', properties, ['email', 'guests']));
  await editor.pick('Answer…');
  await shows('(1/5)');
  await press('Enter');
  await shows('An answer is required.');
  await enter('nobody');
  await shows('Enter an email address');
  await editor.shot('form-text');
  await enter('a@example.com');

  await shows('(2/5)');
  await expect(box()).toHaveValue('2');
  await editor.quickInput.getByRole('button', { name: 'Back' }).click();
  await expect(box()).toHaveValue('a@example.com');
  await editor.page.locator('.part.editor').click({ position: { x: 20, y: 500 } });
  await box().press('Enter');
  await shows('(2/5)');
  await enter('13');
  await shows('Enter a whole number, from 1 to 12.');
  await enter('4');

  await shows('(3/5)');
  await expect(editor.choice(/^No$/)).toHaveClass(/focused/);
  await press('Enter');

  await shows('(4/5)');
  await shows('1 Selected');
  await editor.pick('Wine');
  await editor.pick('Music');
  await shows('3 Selected');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await shows('Choose at most 2.');
  await editor.shot('form-choices');
  await editor.pick('Music');
  await shows('2 Selected');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();

  await shows('(5/5)');
  await press('Enter');
  await expect(editor.choice('Extras')).toContainText('Wine, Cake');
  await editor.shot('form-last-look');
  await editor.pick('Guests');
  await shows('(2/5)');
  await enter('5');
  await expect(editor.choice('Guests')).toContainText('5');
  await editor.pick('Send');
  expect(await result).toEqual({
    action: 'accept',
    content: { email: 'a@example.com', guests: 5, outside: false, extras: ['wine', 'cake'] },
  });
});

test('forms wait their turn, and one closes when its call ends', async () => {
  const first = elicit(form('The first', { a: { type: 'string' } }), 'older');
  await editor.pick('Answer…');
  await shows('a (optional)');
  const second = elicit(form('The second', { b: { type: 'string' } }));
  await editor.type('half');
  await call('tour', 'add', { a: 1, b: 1 });
  await expect(box()).toHaveValue('half');
  await editor.run(({ api }) => api.stop('older'));
  expect(await first).toHaveProperty('rejected');
  await shows('The second');
  await editor.pick('Decline');
  expect(await second).toEqual({ action: 'decline' });

  const third = elicit(form('The third', { c: { type: 'string' } }));
  await shows('The third');
  await stopCall();
  expect(await third).toEqual({ rejected: 'cancelled' });
  await expect(editor.quickInput).toBeHidden();
});

test("a server's text stays text, and a long one can be read whole", async () => {
  const message = `[Go](command:mcpHost.openChat) $(bug) \u202eabc ${'and more '.repeat(300)}The end.`;
  const result = elicit(form(message, {}));
  await shows('command:mcpHost.openChat) $');
  await shows('\\u202eabc');
  await expect(editor.quickInput.locator('.quick-input-message a, .codicon-bug')).toHaveCount(0);
  await editor.shot('form-long');
  await editor.pick('Read the Whole Request');
  await expect.poll(async () => (await editor.activeDocument())?.text).toMatch(/The\send\.$/);
  await editor.pick('Decline');
  expect(await result).toEqual({ action: 'decline' });
});

test('a page is shown by its whole address, and opened only after consent', async () => {
  const visits = await mockSite(editor);
  const url = `${SITE}/pay/a%2Fb?next=x%26y&state=${'0123456789'.repeat(20)}`;
  const params = { mode: 'url', message: 'Pay the deposit.', url };

  const declined = elicit(params);
  await shows(url);
  await editor.shot('page');
  await editor.pick('Decline');
  expect(await declined).toEqual({ action: 'decline' });
  expect(visits).toEqual([]);

  const accepted = elicit(params);
  await openInBrowser(editor);
  expect(visits).toEqual([url]);
  await editor.pick('Continue');
  expect(await accepted).toEqual({ action: 'accept' });
});

test("a prompt's missing arguments are asked for, with the server's completions", async () => {
  editor.model.script('A plan.');
  await editor.newChat();
  await editor.send('@mcp /plan_trip');
  await shows('Where to go');
  await expect(editor.choice('Tokyo')).toBeVisible();
  await editor.page.keyboard.type('P');
  await expect(editor.choice('Tokyo')).toBeHidden();
  await expect(editor.choice('Paris')).toBeVisible();
  await editor.shot('form-completions');
  await editor.pick('Prague');
  await shows('How many days');
  await editor.page.keyboard.type('12');
  await press('Enter');
  await editor.answered();
  expect(editor.model.requests[0].text).toContain('Plan a 12-day trip to Prague.');
});

test('late suggestions do not replace newer ones, and Enter takes what was typed', async () => {
  await editor.send('@mcp /asker.slow_words');
  await shows('Type a value');
  await editor.page.keyboard.type('b');
  await expect(editor.choice('b-fresh')).toBeVisible();
  await call('asker', 'count_root_changes');
  await expect(editor.quickInput.locator('.label-name')).toHaveText(['b', 'b-fresh']);
  editor.model.script();
  await editor.page.keyboard.type('-f\n');
  await editor.answered();
  expect(editor.model.requests[0].text).toContain('{"word":"b-f"}');
});
