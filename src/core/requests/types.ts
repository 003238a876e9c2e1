import type { ContentBlock, Tool } from '@modelcontextprotocol/client';
import type { ChatModel, ImagePart, ModelTool, TextPart } from '../base/chat-model';

export type FieldValue = string | number | boolean | string[];

export type Answers = Record<string, FieldValue>;

export interface Choice<Value> {
  value: Value;
  title: string;
}

export type Control =
  | {
      kind: 'text';
      /** Turns what was typed into the value to check and send. */
      read(text: string): FieldValue;
      complete?(text: string, others: Answers, signal: AbortSignal): Promise<string[]>;
    }
  | { kind: 'one'; choices: Choice<string | boolean>[] }
  | { kind: 'many'; choices: Choice<string>[] };

export interface Field {
  name: string;
  title: string;
  description?: string;
  /** What an answer must look like. */
  hint?: string;
  required: boolean;
  initial?: FieldValue;
  control: Control;
  /** Why `value` cannot be sent. `undefined` is a field left empty. */
  problemWith(value: FieldValue | undefined): string | undefined;
}

export interface FormRequest {
  server: string;
  message: string;
  fields: Field[];
}

export type FormAnswer = { action: 'accept'; content: Answers } | { action: 'decline' | 'cancel' };

export interface VisitRequest {
  server: string;
  message: string;
  url: URL;
  /** The server takes the answer to mean that the user has finished on the page. */
  untilDone: boolean;
}

/** Both close when `signal` aborts. */
export interface Forms {
  fill(request: FormRequest, signal: AbortSignal): Promise<FormAnswer>;
  /** Shows the address, and opens it if the user agrees. */
  visit(request: VisitRequest, signal: AbortSignal): Promise<FormAnswer['action']>;
}

export interface Models {
  list(): Promise<ChatModel[]>;
}

/** Puts a server's tools and content in the form that every model accepts. */
export interface ModelFormat {
  tool(server: string, tool: Tool): ModelTool;
  /** Turns the model's arguments into those of the tool's own schema. */
  restore(tool: Tool, input: unknown): unknown;
  content(blocks: readonly ContentBlock[], model: ChatModel): (TextPart | ImagePart)[];
}
