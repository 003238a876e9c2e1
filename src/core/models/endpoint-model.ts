import type { ChatModel, ModelRequest, TextPart, ToolCallPart } from '../base/chat-model';
import { HostError } from '../base/errors';
import type { JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { Answer } from './answer';
import { cutOff, notAnEndpoint } from './failures';
import type { ModelKeys } from './keys';
import { requestBody } from './request-body';
import { splitWindow } from './settings';
import type { ModelSettings } from './types';

const REMEMBERED_REASONINGS = 200;

export class OutputLimitReached extends HostError {}

/** A model behind an OpenAI-compatible API. */
export class EndpointModel implements ChatModel {
  readonly id: string;
  readonly name: string;
  readonly maxInputTokens: number;
  readonly acceptsImages: boolean;
  private readonly reasoningByCall = new Map<string, JsonObject>();

  constructor(
    readonly settings: ModelSettings,
    private readonly keys: Pick<ModelKeys, 'endpoint'>,
  ) {
    this.id = settings.name;
    this.name = settings.name;
    this.maxInputTokens = splitWindow(settings).maxInputTokens;
    this.acceptsImages = settings.images;
  }

  async *send(request: ModelRequest, signal: AbortSignal): AsyncIterable<TextPart | ToolCallPart> {
    const { url } = this.settings;
    const [{ completionChunks }, endpoint] = await Promise.all([import('./client'), this.keys.endpoint(url)]);
    const body = requestBody(this.settings, request, (callId) => this.reasoningByCall.get(callId));
    const answer = new Answer();
    let hasText = false;
    for await (const chunk of completionChunks(endpoint, body, signal)) {
      const text = answer.add(chunk);
      hasText ||= text !== '';
      if (text) yield { type: 'text', text };
    }
    if (answer.end()) yield { type: 'text', text: answer.end() };

    if (!answer.hasStarted) throw notAnEndpoint(url);
    // Half a call must never run, and half an answer must not read as whole unless the caller set the limit.
    const isShortAsAsked = request.maxTokens !== undefined && hasText && answer.calls.looksWhole;
    if (answer.finishReason === 'length' && !answer.calls.keepWhole() && !isShortAsAsked) {
      const message = t(
        '{0} ran out of tokens before it finished. Ask for less, or raise "maxOutputTokens" or the context size of the endpoint.',
        this.name,
      );
      throw new OutputLimitReached('limit', message);
    }
    if (answer.finishReason === 'content_filter') {
      throw new HostError('serverError', t('The content filter at {0} stopped the answer.', url));
    }
    if (!answer.finishReason && !answer.calls.looksWhole) throw cutOff(url);

    const earlierCalls = request.messages.flatMap(({ parts }) => parts.filter((part) => part.type === 'toolCall'));
    const calls = answer.calls.finish(new Set(earlierCalls.map(({ id }) => id)));
    if (calls[0]) this.remember(calls[0].id, answer.reasoning);
    yield* calls;
  }

  private remember(callId: string, reasoning: JsonObject): void {
    this.reasoningByCall.set(callId, reasoning);
    const [oldest] = this.reasoningByCall.keys();
    if (oldest !== undefined && this.reasoningByCall.size > REMEMBERED_REASONINGS) this.reasoningByCall.delete(oldest);
  }
}
