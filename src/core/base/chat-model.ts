import type { JsonObject } from './json';

export interface TextPart {
  type: 'text';
  text: string;
}

export interface ImagePart {
  type: 'image';
  mimeType: string;
  /** Base64, so that a conversation can be stored as JSON. */
  data: string;
}

export interface ToolCallPart {
  type: 'toolCall';
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResultPart {
  type: 'toolResult';
  callId: string;
  content: (TextPart | ImagePart)[];
}

export type Part = TextPart | ImagePart | ToolCallPart | ToolResultPart;

/** There is no system role, because the editor's stable API has none. */
export interface Message {
  role: 'user' | 'assistant';
  parts: Part[];
}

export interface ModelTool {
  name: string;
  description: string;
  inputSchema: JsonObject;
}

export interface ModelRequest {
  messages: readonly Message[];
  tools: readonly ModelTool[];
  requireTool?: boolean;
  maxTokens?: number;
  temperature?: number;
}

export interface ChatModel {
  readonly id: string;
  readonly name: string;
  readonly maxInputTokens: number;
  readonly acceptsImages: boolean;
  send(request: ModelRequest, signal: AbortSignal): AsyncIterable<TextPart | ToolCallPart>;
}
