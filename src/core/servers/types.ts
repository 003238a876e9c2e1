import type {
  CallToolResult,
  CompleteRequestParams,
  GetPromptResult,
  ReadResourceResult,
  Tool,
} from '@modelcontextprotocol/client';
import type { Disposable, Event } from '../base/emitter';
import type { HostError } from '../base/errors';
import type { JsonObject } from '../base/json';
import type { LaunchPlan, ServerEntry } from '../config/types';
import type { CallOptions, ListNote, Lists, ServerInfo } from '../connection/types';

export type ServerState =
  /** A stopped server starts on its next use. */
  | { kind: 'stopped' | 'running' | 'disabled' | 'untrusted' | 'needsConsent' }
  /** `since` is a `Date.now()`. */
  | { kind: 'starting'; since: number }
  | { kind: 'needsSignIn'; error: HostError }
  /** `retrying` means that a restart is a moment away, and `live` waits for it. */
  | { kind: 'failed'; error: HostError; retrying: boolean };

/** Never changed in place. A list that did not change keeps its identity, so it can key a `WeakMap`. */
export interface Catalog extends Lists {
  info: ServerInfo;
  notes: readonly ListNote[];
}

export interface LogLine {
  time: number;
  level: 'debug' | 'info' | 'warning' | 'error';
  text: string;
}

/** Bounded, with secrets masked. */
export interface Log {
  lines(): readonly LogLine[];
  readonly onDidAppend: Event<LogLine>;
}

/** A running server, with the catalog that this very process listed. */
export interface LiveServer {
  readonly catalog: Catalog;
  readonly launchId: string;
  /** For the gate alone. It never starts a server: once this connection is gone it rejects as `unavailable`. */
  sendToolCall(tool: Tool, args: JsonObject, options: CallOptions): Promise<CallToolResult>;
}

/** One settings entry. The object lasts as long as an entry with its identity does. */
export interface Server {
  readonly name: string;
  readonly entry: ServerEntry;
  /** Absent when the entry cannot be launched. */
  readonly plan: LaunchPlan | undefined;
  readonly state: ServerState;
  /** Live and as listed, or cached with secrets masked. Absent while the server is disabled, untrusted or waiting for consent. */
  readonly catalog: Catalog | undefined;
  /** The tools that settings and switches leave on. Keeps its identity while unchanged. */
  readonly enabledTools: ReadonlyMap<string, Tool>;
  /** Absolute paths. */
  readonly roots: readonly string[];
  readonly signedIn: boolean;
  readonly log: Log;
  /** JSON-RPC traffic with timings. */
  readonly trace: Log;

  /** Starts it if need be, and waits for any list that it has announced as changed. */
  live(signal?: AbortSignal): Promise<LiveServer>;
  /** Waits for lists announced as changed, and starts nothing. */
  settled(): Promise<void>;
  /** The user's own start: unlike `live`, it forgets earlier failures. It never gives consent. */
  start(): Promise<void>;
  stop(): Promise<void>;
  restart(): Promise<void>;
  signIn(): Promise<void>;
  signOut(): Promise<void>;
  switchTools(names: readonly string[], on: boolean): Promise<void>;

  readResource(uri: string, options?: CallOptions): Promise<ReadResourceResult>;
  getPrompt(name: string, args: Record<string, string>, options?: CallOptions): Promise<GetPromptResult>;
  complete(params: CompleteRequestParams, options?: CallOptions): Promise<string[]>;
  /** Lasts across reconnects, and starts nothing. `changed` also fires after a reconnect. */
  watchResource(uri: string, changed: () => void): Disposable;
}

export interface ServerChange {
  server: Server;
  what: 'added' | 'removed' | 'state' | 'catalog' | 'policy';
}

export interface Servers {
  /** Sorted by name. */
  all(): readonly Server[];
  find(name: string): Server | undefined;
  /** Throws a `HostError` that names the known servers. */
  get(name: string): Server;
  readonly onDidChange: Event<ServerChange>;
  /**
   * Agrees to exactly these launches, and resolves as they begin to start. A plan that has changed since it was shown
   * stays unapproved.
   */
  approve(shown: readonly { server: Server; plan: LaunchPlan }[]): Promise<void>;
}
