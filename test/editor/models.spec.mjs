import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { callDelta, reply, startEndpoint, stream, writeDeltas } from '../servers/model-endpoint.mjs';
import { expect, test, useEditor } from './harness/index.mjs';

const PLACEHOLDER = 'No model (commands and prompts only)';
const KEY = 'sk-loopback-123456';
const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

let endpoint;
let answer = (_request, response) => stream(response, [{ content: 'OK' }]);
test.beforeAll(async () => {
  endpoint = await startEndpoint((request, response) => {
    if (request.headers.authorization !== `Bearer ${KEY}`) reply(response, 401, { error: { message: 'Invalid key' } });
    else if (request.path !== '/v1/models') answer(request, response);
    else
      reply(response, 200, {
        data: [{ id: 'acme/small', architecture: { input_modalities: ['image'] } }, { id: 'other' }],
      });
  });
});
test.afterAll(() => endpoint.close());

const editor = useEditor(() => ({
  model: false,
  workspaceSettings: { 'mcpHost.models': { Planted: { url: endpoint.url, model: 'other' } } },
}));

const picker = () =>
  editor.page.locator('.interactive-input-part').getByRole('button', { name: /Pick Model|^Models?,/i });
const vendors = () =>
  editor.run(async ({ vscode }) => (await vscode.lm.selectChatModels()).map(({ vendor }) => vendor));

async function enter(prompt, text) {
  await expect(editor.quickInput).toContainText(prompt);
  if (text !== undefined) await editor.type(text);
  await editor.page.keyboard.press('Enter');
}

/** What another extension gets from a vendor's first model: its text, or the error. */
function askAsExtension(vendor) {
  return editor.run(
    async ({ vscode }, given) => {
      const [model] = await vscode.lm.selectChatModels({ vendor: given.vendor });
      const image = vscode.LanguageModelDataPart.image(Buffer.from(given.pixel, 'base64'), 'image/png');
      let text = '';
      try {
        for await (const piece of (await model.sendRequest([vscode.LanguageModelChatMessage.User([image])])).text)
          text += piece;
        return text;
      } catch (error) {
        return error.message;
      }
    },
    { vendor, pixel: PIXEL },
  );
}

test('with no model, commands and prompts run and free text is told how to add one', async () => {
  await editor.command('mcpHost.startTour');
  await editor.untilState('tour', 'running');
  await editor.newChat();
  await expect(picker()).toContainText(PLACEHOLDER);
  await expect(await editor.ask('@mcp /servers')).toContainText('tour');
  await expect(await editor.ask('@mcp /plan_trip city=Paris days=3')).toContainText('3-day trip to Paris');
  await expect(await editor.ask('@mcp hello')).toContainText(/add a model/i);
  await editor.shot('models-placeholder');
  expect(await askAsExtension('mcp-host-none')).toContain('MCP Host: Add a Model');
  expect(await vendors()).toEqual(['mcp-host-none']);
});

test("the placeholder gives way to another extension's model, and comes back", async () => {
  await editor.run(({ vscode, memory }) => {
    const model = { id: 'x', name: 'Foreign', family: 'x', version: '1', maxInputTokens: 9000, maxOutputTokens: 100 };
    memory.models = [{ ...model, isUserSelectable: true, capabilities: { toolCalling: true } }];
    memory.changed = new vscode.EventEmitter();
    vscode.lm.registerLanguageModelChatProvider('scripted', {
      onDidChangeLanguageModelChatInformation: memory.changed.event,
      provideLanguageModelChatInformation: () => memory.models,
    });
    memory.changed.fire();
  });
  await expect(picker()).toContainText('Foreign');
  expect(await vendors()).toEqual(['scripted']);
  await editor.run(({ memory }) => {
    memory.models = [];
    memory.changed.fire();
  });
  await expect.poll(vendors).toEqual(['mcp-host-none']);
});

test('a failed addition gives its reason and saves nothing', async () => {
  const closed = await startEndpoint(() => {});
  await closed.close();
  await editor.command('mcpHost.addModel');
  await expect(editor.choice('Ollama')).toBeVisible();
  await editor.shot('models-sources');
  await editor.pick('Another URL');
  await enter('base URL', 'localhost');
  await enter('must start with http', closed.url);
  await expect(editor.notification('refused the connection')).toBeVisible();
  expect(await vendors()).toEqual(['mcp-host-none']);
});

test('the command adds a model, and keeps its key out of the settings', async () => {
  await editor.command('mcpHost.addModel');
  await editor.pick('Another URL');
  await enter('base URL', endpoint.url);
  await enter('needs a key', 'sk-wrong-123456');
  await expect(editor.quickInput).toContainText('was refused');
  await editor.shot('models-key');
  await enter('was refused', ` ${KEY} `);
  await expect(editor.choice('other')).toBeVisible();
  await editor.shot('models-list');
  await editor.pick('acme/small');
  await expect(editor.quickInput).toContainText('context window');
  await editor.shot('models-window');
  await enter('context window');
  await expect(editor.notification('small is in the model picker')).toBeVisible();
  await expect(picker()).toContainText('small');
  await editor.shot('models-added');
  await expect.poll(vendors).toEqual(['mcp-host']);
  const settings = readFileSync(join(editor.profile, 'data/User/settings.json'), 'utf8');
  expect(settings).not.toContain(KEY);
  expect(JSON.parse(settings)['mcpHost.models']).toEqual({
    small: { url: endpoint.url, model: 'acme/small', contextWindow: 32_768, images: true },
  });
  await editor.run(({ vscode }) => vscode.commands.executeCommand('notifications.clearAll'));
});

test('@mcp calls a tool on the added model', async () => {
  answer = ({ body }, response) => {
    const last = body.messages.at(-1);
    if (last.role === 'tool')
      return stream(response, [{ content: '<think>Hm</think>It says ' }, { content: last.content }]);
    const { name } = body.tools.find((tool) => tool.function.name.endsWith('add')).function;
    return stream(response, [callDelta({}, name, '{"a":17,'), callDelta({}, null, '"b":25}')], 'tool_calls');
  };
  await editor.newChat();
  await editor.send('@mcp add 17 and 25');
  await editor.pick('Allow Once');
  await expect(await editor.answered()).toContainText(/It says .*17 \+ 25 = 42/);
  await expect(editor.answer).not.toContainText('Hm');
});

test('Stop closes the request to the endpoint', async () => {
  answer = (_request, response) => writeDeltas(response, [{ content: 'Once upon a time\n\n' }]);
  await editor.send('@mcp tell a story');
  await expect(editor.answer).toContainText('Once upon');
  await editor.command('workbench.action.chat.cancel');
  await editor.answered();
  await endpoint.requests.at(-1).closed;
});

test('a rate limit is explained in the answer', async () => {
  answer = (_request, response) => reply(response, 429, {}, { 'retry-after': '20' });
  await expect(await editor.ask('@mcp hello')).toContainText('Try again in 20 s');
  await editor.shot('models-rate-limit');
});

test('another extension can send the model an image', async () => {
  answer = ({ body }, response) => stream(response, [{ content: body.messages[0].content[0].image_url.url }]);
  expect(await askAsExtension('mcp-host')).toMatch(/^data:image\/png;base64,iVBOR/);
});

test('the key can be replaced', async () => {
  await editor.command('mcpHost.setModelKey');
  await enter('sent only to this URL', 'sk-revoked-123456');
  await expect(editor.notification('is saved')).toBeVisible();
  expect(await askAsExtension('mcp-host')).toContain('refused the key');
});

test('a broken entry is named, and with no model left the placeholder is back', async () => {
  await editor.setSetting('mcpHost.models', { small: { url: endpoint.url } });
  await expect(editor.notification('It needs "model"')).toBeVisible();
  await expect(picker()).toContainText(PLACEHOLDER);
  await editor.run(({ vscode }) => vscode.commands.executeCommand('notifications.clearAll'));
  await expect(await editor.ask('@mcp /servers')).toContainText('tour');
});
