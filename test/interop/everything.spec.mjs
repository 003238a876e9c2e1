import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, nodeServer, test, useEditor } from '../editor/harness/index.mjs';
import { mockSite, openInBrowser, SITE } from '../editor/mock-site.mjs';

const SERVER = nodeServer('node_modules/@modelcontextprotocol/server-everything/dist/index.js', 'stdio');

const editor = useEditor(() => ({
  settings: {
    'mcpHost.servers': { everything: SERVER },
    'mcpHost.approvals': [{ tool: 'everything/*', action: 'allow' }],
  },
}));

const press = (key) => editor.page.keyboard.press(key);
const shows = (text) => expect(editor.quickInput).toContainText(text);

/** The server's own account of what it has, taken with another client, so that nothing we drop goes unnoticed. */
let listed;

test.beforeAll(async () => {
  const client = new Client({ name: 'lister', version: '1' });
  await client.connect(new StdioClientTransport({ ...SERVER, stderr: 'ignore' }));
  listed = {
    ...(await client.listResources()),
    ...(await client.listResourceTemplates()),
    ...(await client.listPrompts()),
    texts: new Map(),
  };
  for (const { uri } of listed.resources) listed.texts.set(uri, (await client.readResource({ uri })).contents[0].text);
  await client.close();
  await editor.run(({ api }) => api.start('everything'));
});

async function fillEveryKindOfField() {
  await editor.pick('Answer…');
  const typed = { 1: 'A name', 4: 'a@example.com', 5: 'urn:example:home', 6: '2000-02-29' };
  for (let step = 1; step <= 13; step++) {
    await shows(`(${step}/13)`);
    if (typed[step]) await editor.type(typed[step]);
    if (step === 2) await editor.pick('Yes');
    else await press('Enter');
  }
  await expect(editor.choice('Titled Multiple Select Enum')).toBeVisible();
  await editor.shot('everything-last-look');
  await editor.pick('Send');
}

/** For each tool: its arguments, what the user does meanwhile, and what the model must get back. */
const TOOLS = {
  echo: { input: { message: '你好' }, result: 'Echo: 你好' },
  'get-annotated-message': { input: { messageType: 'success', includeImage: true }, result: 'completed', images: 1 },
  'get-env': { result: '"PATH"' },
  'get-resource-links': {
    input: { count: 2 },
    result: 'demo://resource/dynamic/text/2',
    async afterwards() {
      await editor.answer.getByText('Text Resource 2').click();
      await expect.poll(async () => (await editor.activeDocument())?.text).toContain('Resource 2: This is a plaintext');
    },
  },
  'get-resource-reference': { input: { resourceType: 'Text', resourceId: 7 }, result: 'Resource 7: This is a plain' },
  'get-roots-list': { result: '/project' },
  'get-structured-content': { input: { location: 'Chicago' }, result: '"humidity"' },
  'get-sum': { input: { a: 17, b: 25 }, result: 'The sum of 17 and 25 is 42.' },
  'get-tiny-image': { result: 'MCP logo', images: 1 },
  // Without `data` this tool downloads a file.
  'gzip-file-as-resource': {
    input: { name: 'hello.gz', data: 'data:text/plain,hello' },
    result: 'demo://resource/session/hello.gz',
    async afterwards() {
      const unzipped = await editor.run(async ({ api, require }) => {
        const { contents } = await api.readResource('everything', 'demo://resource/session/hello.gz');
        return String(require('node:zlib').gunzipSync(Buffer.from(contents[0].blob, 'base64')));
      });
      expect(unzipped).toBe('hello');
    },
  },
  'simulate-research-query': {
    input: { topic: 'python', ambiguous: true },
    async meanwhile() {
      await editor.pick('Answer…');
      await editor.pick('Python snake species');
    },
    result: 'Research Report: python (snake)',
  },
  'toggle-simulated-logging': { result: 'Started simulated' },
  'toggle-subscriber-updates': { result: 'Started simulated' },
  'trigger-elicitation-request': {
    meanwhile: fillEveryKindOfField,
    async afterwards(result) {
      expect(JSON.parse(result.match(/Raw result: (\{.*\})/s)[1]).content).toEqual({
        name: 'A name',
        check: true,
        firstLine: 'It was a dark and stormy night.',
        email: 'a@example.com',
        homepage: 'urn:example:home',
        birthdate: '2000-02-29',
        integer: 42,
        number: 3.14,
        untitledSingleSelectEnum: 'Monica',
        untitledMultipleSelectEnum: ['Guitar'],
        titledSingleSelectEnum: 'hero-1',
        titledMultipleSelectEnum: ['fish-1'],
        legacyTitledEnum: 'pet-1',
      });
    },
    result: 'User provided the requested information',
  },
  'trigger-elicitation-request-async': {
    async meanwhile() {
      await editor.pick('Answer…');
      await shows('(1/3)');
      await editor.type('A name');
      await press('Enter');
      await shows('(2/3)');
      await editor.pick('Green');
      await shows('(3/3)');
      await editor.pick('Yes');
      await editor.pick('Send');
    },
    afterwards: (result) =>
      expect(result).toContain('- Name: A name\n- Favorite Color: Green\n- Agreed to terms: true'),
    result: '[COMPLETED]',
  },
  'trigger-long-running-operation': {
    input: { duration: 4, steps: 8 },
    meanwhile: () => expect(editor.answer).toContainText(/trigger-long-running-operation:\s\d+%/),
    result: 'Long running operation completed.',
  },
  'trigger-sampling-request': {
    input: { prompt: 'Name a colour.' },
    sampled: 'Ochre.',
    meanwhile: () => editor.pick('Allow Once'),
    result: '"text": "Ochre."',
  },
  'trigger-sampling-request-async': {
    input: { prompt: 'Name a colour.' },
    sampled: 'Umber.',
    meanwhile: () => editor.pick('Allow Once'),
    afterwards: (result) => expect(result).toContain('"text": "Umber."'),
    result: '[COMPLETED]',
  },
  // `errorPath` is left off, because it names a site on the internet.
  'trigger-url-elicitation': {
    input: { url: `${SITE}/sign-in` },
    async meanwhile() {
      const visits = await mockSite(editor);
      await openInBrowser(editor);
      expect(visits).toEqual([`${SITE}/sign-in`]);
    },
    result: 'User completed the URL elicitation flow.',
  },
};

test('every tool that the server lists is tried below', async () => {
  const tools = () => editor.run(({ api }) => api.servers()[0].tools.toSorted());
  await expect.poll(tools).toEqual(Object.keys(TOOLS).toSorted());
});

for (const [tool, use] of Object.entries(TOOLS)) {
  test(`the tool ${tool}`, async () => {
    editor.model.script({ tool, input: use.input }, ...(use.sampled ? [use.sampled] : []), 'Finished.');
    await editor.newChat();
    await editor.send(`@mcp use ${tool}`);
    await use.meanwhile?.();
    await expect(await editor.answered()).toContainText('Finished.');
    const { results, messages } = editor.model.requests.at(-1);
    expect(results[0]).toContain(use.result);
    const parts = messages.flatMap((message) => message.parts).flatMap((part) => part.content ?? part);
    expect(parts.filter((part) => part.type === 'image')).toHaveLength(use.images ?? 0);
    await use.afterwards?.(results[0]);
  });
}

async function find(uri) {
  await editor.command('mcpHost.findResource');
  await expect(editor.quickInput.getByPlaceholder('Search the resources')).toBeVisible();
  await editor.type(uri);
  await expect(editor.quickInput.locator('.monaco-list-row')).toContainText([uri]);
  await expect(editor.quickInput.locator('.monaco-list-row')).toHaveCount(1);
  await press('Enter');
}

const openText = async () => (await editor.activeDocument())?.text;

test('every resource opens', async () => {
  expect(listed.resources.length).toBeGreaterThan(0);
  for (const { uri } of listed.resources) {
    await find(uri);
    await expect.poll(openText).toBe(listed.texts.get(uri));
  }
});

test('every template opens', async () => {
  expect(listed.resourceTemplates.length).toBeGreaterThan(0);
  for (const [index, { uriTemplate }] of listed.resourceTemplates.entries()) {
    await find(uriTemplate);
    await expect(editor.quickInput.getByPlaceholder('resourceId')).toBeVisible();
    await editor.type(String(40 + index));
    await press('Enter');
    await expect.poll(openText).toContain(`Resource ${40 + index}: This is a`);
  }
});

const PROMPTS = {
  'simple-prompt': { sent: 'This is a simple prompt without arguments.' },
  'args-prompt': { typed: 'city="New York" state=NY', sent: "What's weather in New York, NY?" },
  'resource-prompt': { typed: 'Text 3', sent: 'Resource 3: This is a plaintext resource' },
  'completable-prompt': {
    // The names on offer depend on the department that was chosen.
    picks: ['Sales', 'Eve'],
    sent: 'Please promote Eve to the head of the Sales team.',
  },
};

test('every prompt reaches the model', async () => {
  expect(listed.prompts.map(({ name }) => name).toSorted()).toEqual(Object.keys(PROMPTS).toSorted());
  for (const [name, { typed = '', picks = [], sent }] of Object.entries(PROMPTS)) {
    editor.model.script('Finished.');
    await editor.newChat();
    await editor.send(`@mcp /${name} ${typed}`);
    for (const label of picks) await editor.pick(label);
    await expect(await editor.answered()).toContainText('Finished.');
    expect(editor.model.requests[0].text).toContain(sent);
  }
});
