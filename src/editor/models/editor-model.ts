import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import { cancelledError, untilAborted } from '../../core/base/abort';
import type { ChatModel, ModelRequest, TextPart, ToolCallPart } from '../../core/base/chat-model';
import { HostError, messageOf } from '../../core/base/errors';
import { isObject } from '../../core/base/json';
import { t } from '../../core/base/l10n';
import { tokenOf } from '../cancellation';
import { fromEditorCall, toEditorMessage } from './messages';
import { ENDPOINT_VENDOR, PLACEHOLDER_VENDOR, STOP_COMMAND, STOP_OPTION } from './vendors';

export function isPlaceholder(model: vscode.LanguageModelChat): boolean {
  return model.vendor === PLACEHOLDER_VENDOR;
}

export async function listModels(): Promise<ChatModel[]> {
  const models = await vscode.lm.selectChatModels();
  return models.filter((model) => !isPlaceholder(model)).map(toChatModel);
}

export function toChatModel(model: vscode.LanguageModelChat): ChatModel {
  return {
    id: `${model.vendor}/${model.id}`,
    name: model.name,
    maxInputTokens: model.maxInputTokens,
    acceptsImages: acceptsImages(model),
    send: (request, signal) => send(model, request, signal),
  };
}

/**
 * The editor passes on what the provider declared, though its stable types leave the field out. Without a plain yes
 * the answer is no: a note in place of an image loses one block, while a refused image loses the whole request.
 */
function acceptsImages(model: object): boolean {
  return 'capabilities' in model && isObject(model.capabilities) && model.capabilities.supportsImageToText === true;
}

async function* send(
  model: vscode.LanguageModelChat,
  request: ModelRequest,
  signal: AbortSignal,
): AsyncIterable<TextPart | ToolCallPart> {
  const abandoned = new AbortController();
  const stop = AbortSignal.any([signal, abandoned.signal]);
  const options = optionsOf(request);
  if (model.vendor === ENDPOINT_VENDOR) {
    const stopId = randomUUID();
    options.modelOptions = { ...options.modelOptions, [STOP_OPTION]: stopId };
    stop.addEventListener('abort', () => void vscode.commands.executeCommand(STOP_COMMAND, stopId));
  }
  try {
    if (signal.aborted) throw cancelledError();
    const sent = model.sendRequest(request.messages.map(toEditorMessage), options, tokenOf(stop));
    const parts = (await untilAborted(sent, signal)).stream[Symbol.asyncIterator]();
    // A provider may ignore its token, so no wait here depends on it.
    for (;;) {
      const { done, value } = await untilAborted(parts.next(), signal);
      if (done) return;
      if (value instanceof vscode.LanguageModelTextPart) yield { type: 'text', text: value.value };
      else if (value instanceof vscode.LanguageModelToolCallPart) yield fromEditorCall(value);
    }
  } catch (error) {
    throw signal.aborted ? cancelledError() : explain(error, model.name);
  } finally {
    abandoned.abort();
  }
}

function optionsOf({
  tools,
  requireTool,
  maxTokens,
  temperature,
}: ModelRequest): vscode.LanguageModelChatRequestOptions {
  const { Auto, Required } = vscode.LanguageModelChatToolMode;
  return {
    justification: t('MCP Host uses the model to answer in chat and to call the tools of your MCP servers.'),
    ...(tools.length > 0 && { tools: [...tools], toolMode: requireTool ? Required : Auto }),
    // The editor names no options. These are the names that Copilot and our own provider read.
    modelOptions: {
      ...(maxTokens !== undefined && { max_tokens: maxTokens }),
      ...(temperature !== undefined && { temperature }),
    },
  };
}

function explain(error: unknown, name: string): HostError {
  switch (error instanceof vscode.LanguageModelError ? error.code : undefined) {
    case 'NoPermissions':
      return new HostError(
        'denied',
        t('MCP Host is not allowed to use {0}. Allow it when asked, or pick another model.', name),
      );
    case 'NotFound':
      return new HostError('unavailable', t('{0} is no longer available. Pick another model.', name));
    case 'Blocked':
      return new HostError('limit', t('{0} refused the request: {1}', name, messageOf(error)));
    default:
      return new HostError('serverError', messageOf(error), {}, { cause: error });
  }
}
