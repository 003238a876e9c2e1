import { untilAborted } from '../base/abort';
import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import type { Redactor } from '../base/redactor';
import type { LaunchPlan } from '../config/types';
import type { ConnectOptions, Connection, ConnectionEvents, ListName } from '../connection/types';
import { LiveCatalog } from './live-catalog';
import { maskError } from './mask-error';
import type { Catalog, LiveServer } from './types';

export interface RunOptions {
  name: string;
  plan: LaunchPlan;
  redactor: Redactor;
  /** Resolves when the server's earlier processes are gone. */
  after: Promise<void>;
  knownCatalog: Catalog | undefined;
  /** May ask the user for a secret. */
  prepare(): Promise<Omit<ConnectOptions, 'events' | 'signal'>>;
  output: Pick<ConnectionEvents, 'log' | 'traffic' | 'resourceUpdated'>;
  /** None of these fires after `close`. */
  on: {
    started(connection: Connection, catalog: Catalog): void;
    failedToStart(error: HostError): void;
    catalogChanged(catalog: Catalog): void;
    answered(): void;
    requestFailed(error: HostError): void;
    lost(error: HostError): void;
  };
}

/** One launch of a server, from its start to the end of its processes. */
export class Run {
  /** Resolves when the start has ended, whichever way. */
  readonly started: Promise<void>;
  /** Why it did not start. */
  error?: HostError;
  private readonly ending = new AbortController();
  private readonly connecting: Promise<Connection>;
  private active?: { connection: Connection; lists: LiveCatalog };
  private lists?: LiveCatalog;
  private view?: LiveServer;
  private since = performance.now();

  constructor(private readonly options: RunOptions) {
    this.connecting = this.connect();
    this.started = untilAborted(this.start(), this.ending.signal).catch((cause: unknown) => this.fail(cause));
  }

  get isRunning(): boolean {
    return this.active !== undefined;
  }

  /** Since it began to start or, once it has started, since then. */
  get ageMs(): number {
    return performance.now() - this.since;
  }

  get pendingLists(): Promise<void> | undefined {
    return this.active?.lists.pending;
  }

  get mustRelist(): boolean {
    return Boolean(this.pendingLists ?? this.active?.lists.toolsError);
  }

  async live(): Promise<LiveServer> {
    const { lists } = this.running();
    if (lists.toolsError) lists.announce('tools');
    if (lists.pending) await lists.pending;
    if (lists.toolsError) throw lists.toolsError;
    if (this.view?.catalog !== lists.current) {
      this.view = {
        catalog: lists.current,
        launchId: this.options.plan.id,
        sendToolCall: (tool, args, options) => this.send((connection) => connection.sendToolCall(tool, args, options)),
      };
    }
    return this.view;
  }

  async send<T>(request: (connection: Connection) => Promise<T>): Promise<T> {
    const { connection } = this.running();
    try {
      const result = await request(connection);
      if (this.active) this.options.on.answered();
      return result;
    } catch (cause) {
      throw this.requestFailed(cause);
    }
  }

  announceRootsChanged(): void {
    // A server that is still starting may have asked for its roots already.
    this.connecting.then((connection) => this.ending.signal.aborted || connection.announceRootsChanged(), ignore);
  }

  /** Resolves when its processes, and those before it, are gone. */
  async close(): Promise<void> {
    this.active = undefined;
    this.ending.abort();
    await this.connecting.then((connection) => connection.close()).catch(ignore);
  }

  private async connect(): Promise<Connection> {
    const { signal } = this.ending;
    await this.options.after;
    signal.throwIfAborted();
    const [{ connect }, prepared] = await untilAborted(
      Promise.all([import('../connection/connect'), this.options.prepare()]),
      signal,
    );
    signal.throwIfAborted();
    this.since = performance.now();
    const listChanged = (name: ListName): void => this.lists?.announce(name);
    const lost = (cause: HostError): void => this.lost(cause);
    return connect({ ...prepared, signal, events: { ...this.options.output, listChanged, lost } });
  }

  private async start(): Promise<void> {
    const connection = await this.connecting;
    const { knownCatalog, on } = this.options;
    const lists = (this.lists = new LiveCatalog(connection, knownCatalog, {
      changed: (catalog) => this.active && on.catalogChanged(catalog),
      failed: (cause) => this.requestFailed(cause),
    }));
    await lists.pending;
    this.ending.signal.throwIfAborted();
    if (lists.toolsError) throw lists.toolsError;
    this.active = { connection, lists };
    this.since = performance.now();
    on.started(connection, lists.current);
  }

  private lost(cause: HostError): void {
    if (this.active) this.options.on.lost(maskError(cause, this.options.redactor));
    else this.fail(cause);
  }

  private fail(cause: unknown): void {
    if (this.ending.signal.aborted) return;
    const { code, message, diagnosis } = maskError(cause, this.options.redactor);
    // Whoever waits for the start has sent nothing yet, so no outcome is in doubt.
    this.error = new HostError(code === 'connectionLost' ? 'unavailable' : code, message, {
      target: this.options.plan.summary,
      ...diagnosis,
    });
    this.options.on.failedToStart(this.error);
  }

  private requestFailed(cause: unknown): HostError {
    const error = maskError(cause, this.options.redactor);
    if (this.active) this.options.on.requestFailed(error);
    return error;
  }

  private running(): { connection: Connection; lists: LiveCatalog } {
    if (this.active) return this.active;
    throw new HostError('unavailable', t('"{0}" stopped before the request was sent.', this.options.name));
  }
}

function ignore(): void {}
