import { isDeepStrictEqual } from 'node:util';
import { setTimeout } from 'node:timers/promises';
import type {
  CallToolResult,
  CompleteRequestParams,
  GetPromptResult,
  ReadResourceResult,
  Tool,
} from '@modelcontextprotocol/client';
import { untilAborted } from '../base/abort';
import { HostError } from '../base/errors';
import type { JsonObject } from '../base/json';
import { t } from '../base/l10n';
import type { Call, Calls } from './calls';
import { isRpcError, METHOD_NOT_FOUND, OutcomeUnknown, SessionExpired, toHostError } from './errors';
import { Exchange } from './exchange';
import { parameterHeaders } from './http/parameter-headers';
import { LIST_KINDS } from './list-items';
import { Listing } from './listing';
import type { Negotiation } from './negotiation';
import type { Notifications } from './notifications';
import { completionValues, promptResult, readResult, toolResult } from './results';
import type { Session } from './session';
import { Subscriptions } from './subscriptions';
import { followTask } from './tasks';
import type { CallOptions, Connection, ConnectOptions, ListName, ListNote, Lists, ServerInfo } from './types';

/** How long a start waits for the server to acknowledge that we listen for changes. */
const LISTEN_PATIENCE_MS = 1000;
/** A renewed session that expires unused within this time shows a server that keeps none. */
const SHORTEST_SESSION_MS = 5000;

export class LiveConnection implements Connection {
  private session!: Session;
  private subscriptions!: Subscriptions;
  private watched: ReadonlySet<string> = new Set();
  private renewal?: Promise<void>;
  private renewedAt = -Infinity;
  private readonly ending = new AbortController();
  private closing?: Promise<void>;
  private announced = false;

  constructor(
    private readonly options: ConnectOptions,
    private readonly calls: Calls,
    private readonly notifications: Notifications,
    private readonly negotiation: Negotiation,
  ) {}

  async start(session: Session): Promise<this> {
    await this.adopt(session);
    const cause = session.link.endCause;
    if (cause) {
      await this.close();
      throw cause;
    }
    this.announced = true;
    return this;
  }

  get info(): ServerInfo {
    return this.session.info;
  }

  list<Name extends ListName>(name: Name): Promise<{ items: Lists[Name]; notes: ListNote[] }> {
    return this.perform({}, (exchange) => this.listOn(exchange, name));
  }

  sendToolCall(tool: Tool, args: JsonObject, options: CallOptions): Promise<CallToolResult> {
    const first = this.session;
    return this.perform(options, async (exchange) => {
      const { session } = exchange;
      if (session !== first) await this.assertUnchanged(tool, exchange);
      const asTask = session.info.era === 'legacy' && tool.execution?.taskSupport === 'required';
      const params = { name: tool.name, arguments: args, ...(asTask && { task: {} }) };
      const headers = mirrorsHeaders(session) ? parameterHeaders(tool.inputSchema, args) : undefined;
      return toolResult(await followTask(exchange, await this.ask(exchange, 'tools/call', params, headers)));
    });
  }

  readResource(uri: string, options: CallOptions): Promise<ReadResourceResult> {
    return this.perform(options, async (exchange) =>
      readResult(await this.ask(exchange, 'resources/read', { uri }), uri),
    );
  }

  getPrompt(name: string, args: Record<string, string>, options: CallOptions): Promise<GetPromptResult> {
    const params = { name, arguments: args };
    return this.perform(options, async (exchange) => promptResult(await this.ask(exchange, 'prompts/get', params)));
  }

  async complete(params: CompleteRequestParams, options: CallOptions): Promise<string[]> {
    // The first revision had completions, but no capability to declare them.
    if (!this.info.capabilities.completions && this.info.protocolVersion > '2024-11-05') return [];
    try {
      return completionValues(await this.perform(options, (exchange) => exchange.run('completion/complete', params)));
    } catch (error) {
      if (isRpcError(error, METHOD_NOT_FOUND)) return [];
      throw error;
    }
  }

  watchResources(uris: ReadonlySet<string>): Promise<void> {
    this.watched = new Set(uris);
    return this.subscriptions.watch(this.watched);
  }

  announceRootsChanged(): void {
    if (!this.options.handlers.roots) return;
    // A modern server asks for roots with each request that needs them, so only what it listed can be stale.
    if (this.info.era === 'modern') this.notifications.allListsChanged();
    else this.session.client.sendRootsListChanged().catch(() => {});
  }

  close(): Promise<void> {
    return this.end(new HostError('unavailable', t('The connection was closed.')));
  }

  private ask(
    exchange: Exchange,
    method: string,
    params: JsonObject,
    headers?: Record<string, string>,
  ): Promise<JsonObject> {
    this.calls.attend(exchange.call);
    return exchange.run(method, { ...params, _meta: { progressToken: exchange.call.token } }, headers);
  }

  private async listOn<Name extends ListName>(
    exchange: Exchange,
    name: Name,
  ): Promise<{ items: Lists[Name]; notes: ListNote[] }> {
    const { session } = exchange;
    if (!session.info.capabilities[LIST_KINDS[name].capability]) return { items: [], notes: [] };
    return new Listing(name, mirrorsHeaders(session)).collect((method, params) => exchange.run(method, params));
  }

  /** The user allowed the tool as the earlier session described it. */
  private async assertUnchanged(tool: Tool, exchange: Exchange): Promise<void> {
    const { items } = await this.listOn(exchange, 'tools');
    if (
      isDeepStrictEqual(
        items.find(({ name }) => name === tool.name),
        tool,
      )
    )
      return;
    throw new HostError(
      'unavailable',
      t('The server restarted and "{0}" has changed, so it was not called.', tool.name),
      {
        nextStep: t('Run it again.'),
      },
    );
  }

  /** Runs `work` a second time only if the server turned it away unread. */
  private perform<T>(options: CallOptions, work: (exchange: Exchange) => Promise<T>): Promise<T> {
    if (this.ending.signal.aborted) return Promise.reject(this.ending.signal.reason as HostError);
    const attempt = async (call: Call): Promise<T> => {
      if (this.renewal) await untilAborted(this.renewal, call.signal);
      return work(new Exchange(this.session, call, this.options.handlers));
    };
    return this.calls.run(options, (call) =>
      attempt(call).catch((error: unknown) => {
        if (error instanceof SessionExpired) return attempt(call);
        throw error;
      }),
    );
  }

  private async adopt(session: Session): Promise<void> {
    this.session = session;
    session.link.onended = (cause) => this.lose(cause);
    session.link.onexpired = (cause) => this.expired(cause);
    this.subscriptions = new Subscriptions(session, this.calls, this.options.events, () => this.catchUp());
    const listening = this.subscriptions.watch(this.watched);
    await Promise.race([listening, setTimeout(LISTEN_PATIENCE_MS, undefined, { ref: false })]);
  }

  private catchUp(): void {
    this.notifications.allListsChanged();
    for (const uri of this.watched) this.options.events.resourceUpdated(uri);
  }

  private expired(cause: HostError): void {
    if (this.renewal || this.ending.signal.aborted) return;
    if (!this.session.proven && performance.now() - this.renewedAt < SHORTEST_SESSION_MS) return this.lose(cause);
    const { link } = this.session;
    link.onexpired = link.onended = () => {};
    link.retire();
    this.renewal = this.renew();
    this.renewal.catch((error: unknown) => this.lose(toHostError(error)));
  }

  private async renew(): Promise<void> {
    this.options.events.log('info', t('The session expired. Reconnecting.'));
    await this.adopt(await this.negotiation.open(this.info.era, this.ending.signal));
    this.renewal = undefined;
    this.renewedAt = performance.now();
    if (!this.ending.signal.aborted) this.catchUp();
  }

  private lose(cause: HostError): void {
    if (this.ending.signal.aborted) return;
    void this.end(cause);
    if (this.announced) this.options.events.lost(cause);
  }

  private end(cause: HostError): Promise<void> {
    if (this.closing) return this.closing;
    this.ending.abort(cause);
    const renewed = this.renewal?.catch(() => {}).then(() => this.session.link.close());
    this.closing = Promise.all([this.session.link.close(), renewed]).then(() => undefined);
    // Requests on the wire fail by themselves, with a more exact error. This ends calls that wait for something else.
    setImmediate(() => this.calls.abortAll(new OutcomeUnknown(cause.message, cause.diagnosis)));
    return this.closing;
  }
}

function mirrorsHeaders({ info, link }: Session): boolean {
  return info.era === 'modern' && link.hasPerRequestStream;
}
