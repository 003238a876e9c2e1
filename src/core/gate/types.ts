import type {
  CallToolResult,
  CreateMessageRequestParams,
  CreateMessageResultWithTools,
  Progress,
  ReadResourceResult,
} from '@modelcontextprotocol/client';
import type { Caller } from '../base/caller';
import type { Event } from '../base/emitter';
import type { HostError } from '../base/errors';
import type { JsonObject } from '../base/json';

export interface GateRequest {
  server: string;
  caller: Caller;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export type Outcome<Result> = {
  recordId: string;
  server: string;
  /** The tool's name, or the resource's URI. */
  subject: string;
  /** As sent, which is not as proposed when `edited`. */
  args: JsonObject;
  edited: boolean;
  /** Without the time that the user took to decide. */
  durationMs: number;
} & ({ status: 'done' | 'toolError'; result: Result } | { status: HostError['code']; error: HostError });

export type OutcomeStatus = Outcome<unknown>['status'];

export type RequestKind = 'tool' | 'read' | 'sampling';

export interface Decision {
  allowed: boolean;
  /** `listing` allows a read of what the server listed. `host` refuses what cannot run, and asks nobody. */
  by: 'user' | 'rule' | 'grant' | 'listing' | 'host';
  /** The rule that decided, or that demanded the question. */
  rule?: string;
  /** Of the grant that was used, or that the user gave. */
  scope?: Grant['scope'];
}

export interface Grant {
  id: string;
  server: string;
  kind: RequestKind;
  subject: string;
  scope: 'chat' | 'workspace';
  /** The launch or the definition has changed since, so it allows nothing. */
  stale: boolean;
}

export interface Grants {
  list(server: string): Grant[];
  revoke(id: string): Promise<void>;
  readonly onDidChange: Event<void>;
}

/** Text that steers the model differs from what the user last saw. Without `tool`, it is the server's instructions. */
export interface DefinitionChange {
  server: string;
  tool?: string;
  /** Empty for a tool that the server has added since its first listing. */
  before: string;
  after: string;
}

export interface DefinitionChanges {
  /** Those whose diff the user has not opened. */
  unreviewed(server: string): readonly DefinitionChange[];
  /** Those that no chat answer has mentioned. Each is returned once. */
  takeUnannounced(): DefinitionChange[];
  /** One that has changed again since it was shown stays unreviewed. */
  markReviewed(shown: readonly DefinitionChange[]): void;
  /** Catalogs are compared in the background. This waits for those that have arrived. */
  settled(): Promise<void>;
  readonly onDidChange: Event<void>;
}

/** No method rejects: whatever happens is an outcome, and is recorded. */
export interface Gate {
  callTool(request: GateRequest & { tool: string; args: unknown }): Promise<Outcome<CallToolResult>>;
  /** Asks only about a URI that the server did not list. */
  readResource(request: GateRequest & { uri: string }): Promise<Outcome<ReadResourceResult>>;
  sample(
    request: GateRequest & { params: CreateMessageRequestParams; modelName: string },
    generate: (approved: CreateMessageRequestParams) => Promise<CreateMessageResultWithTools>,
  ): Promise<Outcome<CreateMessageResultWithTools>>;
  /** Whether a rule denies the tool whatever its arguments. */
  isDenied(server: string, tool: string): boolean;
  readonly onDidChangeRules: Event<void>;
}
