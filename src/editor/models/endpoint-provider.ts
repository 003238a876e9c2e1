import * as vscode from 'vscode';
import type { ModelRequest } from '../../core/base/chat-model';
import { isObject } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import { EndpointModel } from '../../core/models/endpoint-model';
import type { ModelKeys } from '../../core/models/keys';
import { splitWindow } from '../../core/models/settings';
import type { ModelSettings } from '../../core/models/types';
import { signalOf } from '../cancellation';
import { plainLabel } from '../text';
import { fromEditorMessage, toEditorPart } from './messages';
import { ModelList } from './model-list';
import { ENDPOINT_VENDOR, STOP_COMMAND, STOP_OPTION } from './vendors';

/** Puts the models of `mcpHost.models` in the editor's picker, and answers the requests sent to them. */
export class EndpointProvider implements vscode.Disposable {
  private models: EndpointModel[] = [];
  private readonly running = new Map<unknown, AbortController>();
  private readonly stopCommand = vscode.commands.registerCommand(STOP_COMMAND, (id) => this.running.get(id)?.abort());
  private readonly list = new ModelList(ENDPOINT_VENDOR, {
    provideLanguageModelChatResponse: (...args) => this.respond(...args),
  });

  constructor(private readonly keys: ModelKeys) {}

  async configure(all: ModelSettings[]): Promise<void> {
    // An unchanged model is kept, with the reasoning that it owes its endpoint.
    this.models = all.map(
      (settings) =>
        this.models.find((model) => JSON.stringify(model.settings) === JSON.stringify(settings)) ??
        new EndpointModel(settings, this.keys),
    );
    await this.list.set(all.map(describe));
  }

  dispose(): void {
    for (const request of this.running.values()) request.abort();
    this.stopCommand.dispose();
    this.list.dispose();
  }

  private async respond(
    { id, name }: vscode.LanguageModelChatInformation,
    messages: readonly vscode.LanguageModelChatRequestMessage[],
    options: vscode.ProvideLanguageModelChatResponseOptions,
    progress: vscode.Progress<vscode.LanguageModelResponsePart>,
    token: vscode.CancellationToken,
  ): Promise<void> {
    const model = this.models.find((candidate) => candidate.id === id);
    if (!model) throw vscode.LanguageModelError.NotFound(t('{0} is no longer in "mcpHost.models".', name));
    const stopId: unknown = options.modelOptions?.[STOP_OPTION] ?? Symbol();
    const stop = new AbortController();
    this.running.set(stopId, stop);
    try {
      const signal = AbortSignal.any([signalOf(token), stop.signal]);
      for await (const part of model.send(requestOf(messages, options), signal)) progress.report(toEditorPart(part));
    } finally {
      this.running.delete(stopId);
    }
  }
}

function describe(settings: ModelSettings): vscode.LanguageModelChatInformation {
  return {
    id: settings.name,
    name: plainLabel(settings.name),
    family: settings.model,
    version: '1',
    detail: new URL(settings.url).host,
    ...splitWindow(settings),
    capabilities: { imageInput: settings.images, toolCalling: settings.tools },
  };
}

function requestOf(
  messages: readonly vscode.LanguageModelChatRequestMessage[],
  { tools = [], toolMode, modelOptions }: vscode.ProvideLanguageModelChatResponseOptions,
): ModelRequest {
  const numberOf = (value: unknown): number | undefined => (typeof value === 'number' ? value : undefined);
  return {
    messages: messages.map(fromEditorMessage),
    tools: tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      inputSchema: isObject(inputSchema) ? inputSchema : { type: 'object', properties: {} },
    })),
    requireTool: toolMode === vscode.LanguageModelChatToolMode.Required,
    maxTokens: numberOf(modelOptions?.max_tokens),
    temperature: numberOf(modelOptions?.temperature),
  };
}
