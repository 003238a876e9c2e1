import type {
  CreateMessageRequestParams,
  CreateMessageResultWithTools,
  Tool,
  ToolUseContent,
} from '@modelcontextprotocol/client';
import { untilAborted } from '../base/abort';
import type { ChatModel, ToolCallPart } from '../base/chat-model';
import { HostError } from '../base/errors';
import { isObject } from '../base/json';
import { t } from '../base/l10n';
import type { Redactor } from '../base/redactor';
import type { RequestContext, RequestHandlers } from '../connection/types';
import type { Gate } from '../gate/types';
import { readBounded, type Reply } from './bounded-reply';
import { bestModel } from './model-choice';
import { modelRequestOf } from './sampling-request';
import type { ModelFormat, Models } from './types';

export interface SamplingPorts {
  gate: Pick<Gate, 'sample'>;
  models: Models;
  modelFormat: ModelFormat;
  redactor: Redactor;
}

export function samplingHandler(server: string, ports: SamplingPorts): RequestHandlers['sampling'] {
  async function generate(
    params: CreateMessageRequestParams,
    model: ChatModel,
    signal: AbortSignal,
  ): Promise<CreateMessageResultWithTools> {
    const { request, toolsByAlias } = modelRequestOf(server, ports.redactor.json(params), model, ports.modelFormat);
    const finished = new AbortController();
    try {
      const parts = model.send(request, AbortSignal.any([signal, finished.signal]));
      const reply = await untilAborted(readBounded(parts, params), signal);
      // A server that offered no tools cannot read a call.
      const calls = toolsByAlias.size > 0 ? reply.calls : [];
      const uses = calls.map((call) => toolUseOf(call, toolsByAlias.get(call.name), ports.modelFormat));
      return resultOf(reply, uses, model);
    } finally {
      finished.abort();
    }
  }

  async function createMessage(
    params: CreateMessageRequestParams,
    { signal, caller }: RequestContext,
  ): Promise<CreateMessageResultWithTools> {
    if (params.maxTokens < 1) throw new HostError('invalid', t('A sampling request needs "maxTokens" of at least 1.'));
    const model = caller?.model ?? bestModel(await ports.models.list(), params.modelPreferences);
    if (!model) {
      throw new HostError('unavailable', t('"{0}" asked for a language model, and none is installed.', server), {
        nextStep: t('Add a model, then try again.'),
      });
    }

    let reachedModel = false;
    const outcome = await ports.gate.sample(
      { server, caller: { origin: 'server', chatId: caller?.chatId }, signal, params, modelName: model.name },
      (approved) => {
        reachedModel = true;
        return generate(approved, model, signal);
      },
    );
    if ('result' in outcome) return outcome.result;
    if (!reachedModel || outcome.status === 'cancelled') throw outcome.error;
    // A provider's error can quote a key or an address, so it stays in the record.
    throw new HostError('unavailable', t('The language model could not answer. The Activity view has the cause.'));
  }

  return { capability: { tools: {} }, createMessage };
}

/** A call of an unknown name is passed on, so that the server can tell the model. */
function toolUseOf({ id, name, input }: ToolCallPart, tool: Tool | undefined, format: ModelFormat): ToolUseContent {
  const args = tool ? format.restore(tool, input) : input;
  return { type: 'tool_use', id, name: tool?.name ?? name, input: isObject(args) ? args : {} };
}

function resultOf(reply: Reply, uses: ToolUseContent[], model: ChatModel): CreateMessageResultWithTools {
  const text = { type: 'text' as const, text: reply.text };
  const answer = { role: 'assistant' as const, model: model.id };
  return uses.length > 0
    ? { ...answer, content: reply.text ? [text, ...uses] : uses, stopReason: 'toolUse' }
    : { ...answer, content: text, stopReason: reply.cutBy ?? 'endTurn' };
}
