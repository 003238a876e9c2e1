import type { ToolAnnotations } from '@modelcontextprotocol/client';
import type { Caller } from '../base/caller';
import type { JsonObject } from '../base/json';
import type { OutsidePath } from './paths/roots-guard';
import type { RequestKind } from './types';

export interface Allowance {
  requests: number;
  tokens: number;
}

/** How what runs now differs from what the user granted, or last saw. */
export interface Difference {
  what: 'launch' | 'definition';
  before: string;
  after: string;
  markReviewed(): void;
}

/** All that the user needs in order to decide. Secrets are masked throughout. */
export interface Question {
  kind: RequestKind;
  server: string;
  /** The tool's name, the resource's URI, or the model's name. */
  subject: string;
  caller: Caller;
  args: JsonObject;
  schema: JsonObject;
  description?: string;
  /** What the server says about the tool. Nothing is decided on it. */
  claims?: ToolAnnotations;
  /** The rule that demands this question. */
  rule?: string;
  outsideRoots: readonly OutsidePath[];
  holdsSecret: boolean;
  /** The model wrote the mask itself, probably where it had read a masked secret. */
  holdsMask?: boolean;
  difference?: Difference;
  /** What a grant would cover before the user is asked again. */
  allowance?: Allowance;
  /** The same question about other arguments. Throws a `HostError` when the schema or a rule refuses them. */
  revise(args: JsonObject): Question;
}

export interface Answer {
  choice: 'once' | 'chat' | 'always' | 'deny';
  /** Set when the user edited the arguments. */
  args?: JsonObject;
}

export interface Approver {
  /** Called for one question at a time. When `signal` aborts, the answer is no longer wanted. */
  approve(question: Question, signal: AbortSignal): Promise<Answer>;
}
