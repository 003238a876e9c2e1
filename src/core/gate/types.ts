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

export interface Grant {
  id: string;
  server: string;
  kind: 'tool' | 'read' | 'sampling';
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
  before: string;
  after: string;
}

export interface DefinitionChanges {
  /** Those whose diff the user has not opened. */
  unreviewed(server: string): readonly DefinitionChange[];
  /** Those that no chat answer has mentioned. Each is returned once. */
  takeUnannounced(): DefinitionChange[];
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
