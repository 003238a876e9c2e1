import type {
  CallToolResult,
  ClientCapabilities,
  CompleteRequestParams,
  CreateMessageRequestParams,
  CreateMessageResultWithTools,
  ElicitRequestParams,
  ElicitResult,
  FetchLike,
  GetPromptResult,
  LoggingLevel,
  Progress,
  Prompt,
  ReadResourceResult,
  Resource,
  ResourceTemplateType,
  Root,
  ServerCapabilities,
  Tool,
} from '@modelcontextprotocol/client';
import type { Caller } from '../base/caller';
import type { HostError } from '../base/errors';
import type { JsonObject } from '../base/json';
import type { Launch } from '../config/types';
import type { Watchdog } from './stdio/watchdog';

/** `legacy` is 2025-11-25 and earlier. */
export type Era = 'legacy' | 'modern';

export interface ServerInfo {
  name?: string;
  version?: string;
  description?: string;
  instructions?: string;
  capabilities: ServerCapabilities;
  protocolVersion: string;
  era: Era;
  /** For `knownEra`. It is newer than `era` when a server of both eras was too slow for the version probe. */
  bestEra?: Era;
}

export interface Lists {
  tools: readonly Tool[];
  prompts: readonly Prompt[];
  resources: readonly Resource[];
  templates: readonly ResourceTemplateType[];
}

export type ListName = keyof Lists;

export const LIST_NAMES = ['tools', 'prompts', 'resources', 'templates'] as const satisfies ListName[];

/** Why an item of a list was changed or left out. */
export interface ListNote {
  list: ListName;
  item: string;
  action: 'mended' | 'omitted';
  reason: string;
}

export interface CallOptions {
  signal?: AbortSignal;
  caller?: Caller;
  onProgress?: (progress: Progress) => void;
}

export interface RequestContext {
  /** Aborts when the server withdraws the request, the call behind it ends, or the connection closes. */
  signal: AbortSignal;
  /** Set when the calls in flight leave no doubt who is behind the request. */
  caller?: Caller;
}

/** What a server may ask of us. Only what is present here is declared to it. */
export interface RequestHandlers {
  roots?: { capability: ClientCapabilities['roots']; list(): Root[] };
  sampling?: {
    capability: ClientCapabilities['sampling'];
    createMessage(params: CreateMessageRequestParams, context: RequestContext): Promise<CreateMessageResultWithTools>;
  };
  elicitation?: {
    capability: ClientCapabilities['elicitation'];
    elicit(params: ElicitRequestParams, context: RequestContext): Promise<ElicitResult>;
  };
}

export interface ConnectionEvents {
  listChanged(list: ListName): void;
  resourceUpdated(uri: string): void;
  log(level: LoggingLevel | 'stderr' | 'stdout', text: string): void;
  traffic(direction: 'sent' | 'received', message: JsonObject): void;
  /** Fires at most once, after `connect` has resolved, and never for `close()`. */
  lost(cause: HostError): void;
}

export interface ConnectOptions {
  launch: Launch;
  clientVersion: string;
  /** What this launch spoke last time. */
  knownEra?: Era;
  timeoutMs(): number;
  handlers: RequestHandlers;
  events: ConnectionEvents;
  /** Adds OAuth to HTTP requests. A `HostError` that it throws reaches the caller unchanged. */
  authorize?: (fetch: FetchLike) => FetchLike;
  /** Shared by a window's servers, so that they cost one extra process in all. */
  watchdog?: Watchdog;
  /** Gives up the start. `connect` rejects only when its processes are gone. */
  signal: AbortSignal;
}

/** One live client. Every method rejects with a `HostError`. */
export interface Connection {
  readonly info: ServerInfo;
  /** Every page. Empty when the server lacks the capability. */
  list<Name extends ListName>(name: Name): Promise<{ items: Lists[Name]; notes: ListNote[] }>;
  sendToolCall(tool: Tool, args: JsonObject, options: CallOptions): Promise<CallToolResult>;
  readResource(uri: string, options: CallOptions): Promise<ReadResourceResult>;
  getPrompt(name: string, args: Record<string, string>, options: CallOptions): Promise<GetPromptResult>;
  complete(params: CompleteRequestParams, options: CallOptions): Promise<string[]>;
  /** Makes `uris` the whole set of subscriptions. */
  watchResources(uris: ReadonlySet<string>): Promise<void>;
  announceRootsChanged(): void;
  /** Resolves when its processes are gone. */
  close(): Promise<void>;
}
