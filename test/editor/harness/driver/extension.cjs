const { connect } = require('node:net');
const { runInThisContext } = require('node:vm');
const vscode = require('vscode');
const { openChannel } = require('./channel.cjs');

function plainPart(part) {
  if (part instanceof vscode.LanguageModelTextPart) return { type: 'text', text: part.value };
  if (part instanceof vscode.LanguageModelToolCallPart) {
    return { type: 'toolCall', id: part.callId, name: part.name, input: part.input };
  }
  if (part instanceof vscode.LanguageModelToolResultPart) {
    return { type: 'toolResult', callId: part.callId, content: part.content.map(plainPart) };
  }
  return { type: 'image', mimeType: part.mimeType, bytes: part.data?.length };
}

function scriptedModel(callTest) {
  let calls = 0;
  const model = {
    id: 'scripted',
    name: 'Scripted model',
    family: 'scripted',
    version: '1',
    maxInputTokens: 128_000,
    maxOutputTokens: 4000,
    isUserSelectable: true,
    capabilities: { toolCalling: true, imageInput: true },
  };
  return {
    provideLanguageModelChatInformation: () => [model],
    provideTokenCount: async (_model, text) => Math.ceil(JSON.stringify(text).length / 4),
    async provideLanguageModelChatResponse(_model, messages, options, progress, token) {
      const request = {
        messages: messages.map(({ role, content }) => ({
          role: role === vscode.LanguageModelChatMessageRole.Assistant ? 'assistant' : 'user',
          parts: content.map(plainPart),
        })),
        tools: options.tools ?? [],
        modelOptions: options.modelOptions,
      };
      const cancelled = new Promise((resolve) => token.onCancellationRequested(() => resolve([])));
      for (const part of await Promise.race([callTest('answer', request), cancelled])) {
        progress.report(
          typeof part === 'string'
            ? new vscode.LanguageModelTextPart(part)
            : new vscode.LanguageModelToolCallPart(`call${++calls}`, part.name, part.input),
        );
      }
    },
  };
}

exports.activate = async function activate() {
  const memory = {};
  // Registered before MCP Host's own listener, so that the benchmark's clock starts before any of its work.
  vscode.workspace.onDidChangeConfiguration(() => (memory.configuredAt = performance.now()));
  const callTest = openChannel(connect(Number(process.env.MCP_HOST_DRIVER_PORT), '127.0.0.1'), {
    async run(source, argument) {
      const api = await vscode.extensions.getExtension('mcp-host.mcp-host').activate();
      return runInThisContext(`(${source})`)({ vscode, api, require, memory }, argument);
    },
  });
  if (process.env.MCP_HOST_DRIVER_MODEL) {
    vscode.lm.registerLanguageModelChatProvider('scripted', scriptedModel(callTest));
  }
};
