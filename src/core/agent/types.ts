import type {
  CallToolResult,
  ContentBlock,
  Progress,
  PromptMessage,
  ReadResourceResult,
} from '@modelcontextprotocol/client';
import type { ChatModel, Message } from '../base/chat-model';
import type { Outcome } from '../gate/types';

export interface Attachment {
  /** What the model is told that this is, such as a path with a line range. */
  label: string;
  content: ContentBlock[];
}

/** One request and all that followed. Plain JSON with secrets masked: the front end stores it with the chat. */
export interface Turn {
  version: 1;
  messages: Message[];
  usedTools: { server: string; tool: string }[];
}

export interface AgentRequest {
  model: ChatModel;
  chatId: string;
  history: readonly Turn[];
  /** Sent with this request, and left out of its turn, because the next request brings them again. */
  pinned: readonly Attachment[];
  attachments: readonly Attachment[];
  prompt: readonly PromptMessage[];
  text: string;
  maxRounds: number;
  toolBudget: number;
  signal: AbortSignal;
}

export type AgentEvent =
  | { type: 'text'; text: string }
  | { type: 'callStarted'; server: string; tool: string }
  | { type: 'progress'; server: string; tool: string; progress: Progress }
  | { type: 'callEnded'; outcome: Outcome<CallToolResult> }
  | { type: 'resourceRead'; outcome: Outcome<ReadResourceResult> }
  | { type: 'searched'; query: string; found: number }
  /** Something the user should know, such as an unknown tool or a shortened attachment. Plain text, translated. */
  | { type: 'notice'; text: string };

/** The turn is kept however the loop ended, so that the next one knows which calls ran. */
export type AgentResult = { turn: Turn } & (
  { end: 'answered' | 'roundLimit' | 'cancelled' } | { end: 'failed'; message: string }
);
