import type { ImagePart, Message, Part, TextPart, ToolCallPart } from '../base/chat-model';
import type { Redactor } from '../base/redactor';
import { estimateTokens, TOKENS_PER_IMAGE } from '../base/tokens';

const TOKENS_PER_MESSAGE = 5;
const TOKENS_PER_CALL = 12;

export type Content = (TextPart | ImagePart)[];

export function textPart(text: string): TextPart {
  return { type: 'text', text };
}

export function userMessage(text: string): Message {
  return { role: 'user', parts: [textPart(text)] };
}

export function partTokens(part: Part): number {
  switch (part.type) {
    case 'text':
      return estimateTokens(part.text) + 1;
    case 'image':
      return TOKENS_PER_IMAGE;
    case 'toolCall':
      return TOKENS_PER_CALL + estimateTokens(`${part.id} ${part.name} ${JSON.stringify(part.input)}`);
    case 'toolResult':
      return part.content.reduce((sum, item) => sum + partTokens(item), TOKENS_PER_CALL + estimateTokens(part.callId));
  }
}

export function messageTokens(messages: readonly Message[]): number {
  const parts = messages.flatMap((message) => message.parts);
  return parts.reduce((sum, part) => sum + partTokens(part), messages.length * TOKENS_PER_MESSAGE);
}

/** Every text and image, those inside tool results included. */
export function contentOf(messages: readonly Message[]): Content {
  return messages
    .flatMap((message) => message.parts)
    .flatMap((part) => (part.type === 'toolResult' ? part.content : part.type === 'toolCall' ? [] : [part]));
}

export function callsOf(messages: readonly Message[]): ToolCallPart[] {
  return messages.flatMap(({ parts }) => parts.filter((part) => part.type === 'toolCall'));
}

export function mapMessages(
  messages: readonly Message[],
  mapContent: (item: Content[number]) => Content[number],
  mapInput: (input: unknown) => unknown = (input) => input,
): Message[] {
  const mapPart = (part: Part): Part => {
    if (part.type === 'toolCall') return { ...part, input: mapInput(part.input) };
    return part.type === 'toolResult' ? { ...part, content: part.content.map(mapContent) } : mapContent(part);
  };
  return messages.map(({ role, parts }) => ({ role, parts: parts.map(mapPart) }));
}

export function redactMessages(messages: readonly Message[], redactor: Redactor): Message[] {
  return mapMessages(
    messages,
    (item) => (item.type === 'text' ? textPart(redactor.text(item.text)) : item),
    (input) => redactor.json(input),
  );
}

export function imageNote(): TextPart {
  return textPart('[An image is left out: this model takes no images.]');
}

export function withoutImages(messages: readonly Message[]): Message[] {
  return mapMessages(messages, (item) => (item.type === 'image' ? imageNote() : item));
}
