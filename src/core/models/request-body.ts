import type {
  ChatCompletionContentPart,
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { ImagePart, Message, ModelRequest, Part, TextPart } from '../base/chat-model';
import { isObject, type JsonObject } from '../base/json';
import type { ModelSettings } from './types';

const IMAGE_LEFT_OUT = '[An image is left out, because this model is not set up to take images.]';
const IMAGE_FOLLOWS = '[The image follows in the next message.]';
const BLANK_LINE: TextPart = { type: 'text', text: '\n\n' };

/** `reasoningOf` gives the fields that came with a tool call and must go back with it. */
export function requestBody(
  settings: ModelSettings,
  request: ModelRequest,
  reasoningOf: (callId: string) => JsonObject | undefined,
): ChatCompletionCreateParamsStreaming {
  const tools = settings.tools ? request.tools : [];
  const maxTokens = Math.min(request.maxTokens ?? Infinity, settings.maxOutputTokens ?? Infinity);
  return {
    model: settings.model,
    stream: true,
    messages: joinSameRole(request.messages).flatMap(({ role, parts }) =>
      role === 'user' ? userMessages(parts, settings.images) : [assistantMessage(parts, reasoningOf)],
    ),
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: 'function',
        function: { name, description, parameters: inputSchema },
      })),
      ...(request.requireTool && { tool_choice: 'required' }),
    }),
    ...(maxTokens < Infinity && { max_tokens: maxTokens }),
    ...(request.temperature !== undefined && { temperature: request.temperature }),
  };
}

/** The body changed as a refusal asks, for what one provider needs and others would refuse or ignore. */
export function mendBody(
  body: ChatCompletionCreateParamsStreaming,
  refusal: string,
): ChatCompletionCreateParamsStreaming | undefined {
  const { max_tokens: limit, ...rest } = body;
  if (limit && refusal.includes('max_completion_tokens')) return { ...rest, max_completion_tokens: limit };
  // DeepSeek wants reasoning on turns that another model wrote or a reload forgot, and takes a blank.
  const lacksReasoning = (message: ChatCompletionMessageParam): boolean =>
    message.role === 'assistant' && !('reasoning_content' in message && message.reasoning_content);
  if (!refusal.includes('reasoning_content') || !body.messages.some(lacksReasoning)) return undefined;
  const messages = body.messages.map((message) =>
    lacksReasoning(message) ? { ...message, reasoning_content: ' ' } : message,
  );
  return { ...body, messages };
}

/** Many chat templates refuse two messages in a row from one role. */
function joinSameRole(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const { role, parts } of messages) {
    const last = joined.at(-1);
    if (last?.role === role) last.parts.push(...(role === 'assistant' ? [BLANK_LINE] : []), ...parts);
    else if (parts.length > 0) joined.push({ role, parts: [...parts] });
  }
  return joined;
}

/** Results must come straight after their calls and hold only text, so their images move to a user message. */
function userMessages(parts: Part[], takesImages: boolean): ChatCompletionMessageParam[] {
  const imageNote = takesImages ? IMAGE_FOLLOWS : IMAGE_LEFT_OUT;
  const asText = (content: (TextPart | ImagePart)[]): string =>
    content.map((part) => (part.type === 'text' ? part.text : imageNote)).join('\n\n');
  const results = parts.filter((part) => part.type === 'toolResult');
  const content = [
    ...(takesImages ? results.flatMap((result) => result.content.filter((part) => part.type === 'image')) : []),
    ...parts.filter((part) => part.type === 'text' || part.type === 'image'),
  ];
  const messages = results.map((result): ChatCompletionMessageParam => ({
    role: 'tool',
    tool_call_id: result.callId,
    content: asText(result.content),
  }));
  const hasImage = takesImages && content.some((part) => part.type === 'image');
  if (content.length > 0)
    messages.push({ role: 'user', content: hasImage ? content.map(contentPart) : asText(content) });
  return messages;
}

function contentPart(part: TextPart | ImagePart): ChatCompletionContentPart {
  if (part.type === 'text') return { type: 'text', text: part.text };
  return { type: 'image_url', image_url: { url: `data:${part.mimeType};base64,${part.data}` } };
}

function assistantMessage(
  parts: Part[],
  reasoningOf: (callId: string) => JsonObject | undefined,
): ChatCompletionMessageParam {
  const content = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const calls = parts.filter((part) => part.type === 'toolCall');
  if (!calls[0]) return { role: 'assistant', content };
  return {
    ...reasoningOf(calls[0].id),
    role: 'assistant',
    content: content || null,
    tool_calls: calls.map(({ id, name, input }) => ({
      id,
      type: 'function',
      // Servers parse earlier arguments, and refuse the whole request when they are not an object.
      function: { name, arguments: JSON.stringify(isObject(input) ? input : {}) },
    })),
  };
}
