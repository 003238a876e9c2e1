import { callDelta, reply, startEndpoint, stream } from '../servers/model-endpoint.mjs';
import { expect, nodeServer, test, useEditor } from './harness/index.mjs';

let endpoint;
test.beforeAll(async () => {
  endpoint = await startEndpoint(({ path, body }, response) => {
    if (path === '/v1/models') return reply(response, 200, { data: [{ id: 'local', context_length: 16_384 }] });
    const sum = body.tools?.find((tool) => tool.function.name.endsWith('get-sum'));
    const last = body.messages.at(-1);
    if (!sum || last.role === 'tool') return stream(response, [{ content: last.content }]);
    return stream(response, [callDelta({}, sum.function.name, '{"a":17,"b":25}')], 'tool_calls');
  });
});
test.afterAll(() => endpoint.close());

const everything = nodeServer('node_modules/@modelcontextprotocol/server-everything/dist/index.js');
const editor = useEditor(() => ({ model: false, home: { '.cursor/mcp.json': { mcpServers: { everything } } } }));

async function fromPalette(title) {
  await editor.page.keyboard.press('F1');
  await editor.type(`>MCP Host: ${title}`);
  await editor.pick(title);
}

test('the walkthrough shows each step with its picture', async () => {
  await editor.command('workbench.action.openWalkthrough', 'mcp-host.mcp-host#gettingStarted');
  const walkthrough = editor.page.locator('.gettingStartedContainer');
  for (const title of ['Run a prompt and confirm a call', 'Tick a resource', 'Bring a model', 'Bring your servers']) {
    await walkthrough.locator('.step-title', { hasText: title }).click();
    await expect(walkthrough.locator('.getting-started-step.expanded')).toContainText(title);
    await expect
      .poll(() => walkthrough.locator('.getting-started-media img').evaluate((picture) => picture.naturalWidth))
      .toBeGreaterThan(0);
  }
  await editor.shot('walkthrough');
});

test("the README's five steps lead to a confirmed call", async () => {
  const { keyboard } = editor.page;
  await fromPalette('Import Servers');
  await expect(editor.choice('everything')).toBeVisible();
  await keyboard.press('Enter');
  await editor.untilState('everything', 'running');

  await fromPalette('Add a Model');
  await editor.pick('Another URL');
  await expect(editor.quickInput).toContainText('base URL');
  await editor.type(endpoint.url);
  await keyboard.press('Enter');
  await editor.pick('local');
  await expect(editor.notification('local is in the model picker')).toBeVisible();
  await editor.shot('newcomer-model');

  await editor.page.locator('.activitybar [aria-label^="MCP Host"]').first().click();
  await editor.expand('Resources', 'static/document');
  await editor.row('Resources', 'architecture.md').getByRole('checkbox').click();
  await expect(editor.row('Resources', 'everything')).toContainText('1 ticked');

  await fromPalette('Open Chat');
  await expect(editor.chatInput).toContainText('@mcp');
  await expect(editor.page.locator('.interactive-input-part .chat-input-container.focused')).toBeVisible();
  await keyboard.insertText('/args-prompt city=Paris ');
  await keyboard.press('Enter');
  await expect(editor.choice('Allow Once')).toBeVisible();
  await editor.shot('newcomer-question');
  await expect(async () => {
    await keyboard.press('ArrowDown');
    await expect(editor.choice('Allow Once')).toHaveClass(/focused/, { timeout: 500 });
  }).toPass();
  await keyboard.press('Enter');

  await expect(editor.answer).toContainText('The sum of 17 and 25 is 42');
  expect(JSON.stringify(endpoint.requests.at(-1).body.messages)).toMatch(/Architecture.*weather in Paris/);
  await expect(editor.row('Activity', 'everything / get-sum')).toContainText('Done');
  await editor.shot('newcomer-done');
});
