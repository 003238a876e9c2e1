import * as vscode from 'vscode';
import type { ImagePart, Message, Part, TextPart, ToolCallPart } from '../../core/base/chat-model';
import { isObject } from '../../core/base/json';

export function toEditorMessage({ role, parts }: Message): vscode.LanguageModelChatMessage {
  const { User, Assistant } = vscode.LanguageModelChatMessageRole;
  return new vscode.LanguageModelChatMessage(role === 'user' ? User : Assistant, parts.map(toEditorPart));
}

export function toEditorPart(part: Part): vscode.LanguageModelInputPart {
  switch (part.type) {
    case 'text':
      return new vscode.LanguageModelTextPart(part.text);
    case 'image':
      return vscode.LanguageModelDataPart.image(Buffer.from(part.data, 'base64'), part.mimeType);
    case 'toolCall':
      // Arguments that are not an object go through as they are, so that the caller can tell the model.
      return new vscode.LanguageModelToolCallPart(part.id, part.name, part.input as object);
    case 'toolResult':
      return new vscode.LanguageModelToolResultPart(part.callId, part.content.map(toEditorPart));
  }
}

/** The editor's own agents also send system messages, which the core takes as the user's. */
export function fromEditorMessage({ role, content }: vscode.LanguageModelChatRequestMessage): Message {
  return {
    role: role === vscode.LanguageModelChatMessageRole.Assistant ? 'assistant' : 'user',
    parts: content.flatMap((part): Part[] => {
      if (part instanceof vscode.LanguageModelToolCallPart) return [fromEditorCall(part)];
      if (!(part instanceof vscode.LanguageModelToolResultPart)) return fromEditorContent(part);
      return [{ type: 'toolResult', callId: part.callId, content: part.content.flatMap(fromEditorContent) }];
    }),
  };
}

export function fromEditorCall({ callId, name, input }: vscode.LanguageModelToolCallPart): ToolCallPart {
  return { type: 'toolCall', id: callId, name, input };
}

/** Parts that are not content, such as cache markers and reasoning, give nothing. */
function fromEditorContent(part: unknown): (TextPart | ImagePart)[] {
  if (part instanceof vscode.LanguageModelTextPart) return [{ type: 'text', text: part.value }];
  if (part instanceof vscode.LanguageModelPromptTsxPart && isObject(part.value)) {
    return [{ type: 'text', text: JSON.stringify(part.value) }];
  }
  if (!(part instanceof vscode.LanguageModelDataPart)) return [];
  const { mimeType } = part;
  const bytes = Buffer.from(part.data);
  if (mimeType.startsWith('image/')) return [{ type: 'image', mimeType, data: bytes.toString('base64') }];
  return /^text\/|[/+]json$/.test(mimeType) ? [{ type: 'text', text: bytes.toString() }] : [];
}
