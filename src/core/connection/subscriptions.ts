import type { McpSubscription, SubscriptionFilter } from '@modelcontextprotocol/client';
import { t } from '../base/l10n';
import { Queue } from '../base/queue';
import { Backoff } from './backoff';
import type { Call, Calls } from './calls';
import { isRpcError, METHOD_NOT_FOUND, toHostError } from './errors';
import type { Session } from './session';
import type { ConnectionEvents } from './types';

/** Keeps one session told of what we want to hear about. */
export class Subscriptions {
  private readonly updates = new Queue();
  private wanted: ReadonlySet<string> = new Set();
  private subscribed = new Set<string>();
  private stream?: McpSubscription;
  private readonly backoff = new Backoff();
  private reopening?: NodeJS.Timeout;

  constructor(
    private readonly session: Session,
    private readonly calls: Calls,
    private readonly events: ConnectionEvents,
    /** Called when a dropped stream is back, and changes may have gone unheard. */
    private readonly missed: () => void,
  ) {}

  /** Never rejects: a server that will not announce changes is still of use, so a refusal is only logged. */
  watch(uris: ReadonlySet<string>): Promise<void> {
    const { era, capabilities } = this.session.info;
    if (capabilities.resources?.subscribe) this.wanted = uris;
    return this.updates.run(() => (era === 'modern' ? this.listen() : this.subscribeEach()));
  }

  private async subscribeEach(): Promise<void> {
    const { wanted, subscribed } = this;
    this.subscribed = new Set(wanted);
    const send = (method: string, uri: string): Promise<unknown> =>
      this.calls
        .run({}, (call) => this.session.request(method, { uri }, call))
        .catch((error: unknown) => {
          this.subscribed.delete(uri);
          this.warn(error);
        });
    await Promise.all([
      ...[...subscribed].filter((uri) => !wanted.has(uri)).map((uri) => send('resources/unsubscribe', uri)),
      ...[...wanted].filter((uri) => !subscribed.has(uri)).map((uri) => send('resources/subscribe', uri)),
    ]);
  }

  private async listen(): Promise<void> {
    const { wanted, subscribed, stream: previous } = this;
    const unchanged = wanted.size === subscribed.size && [...wanted].every((uri) => subscribed.has(uri));
    if ((previous && unchanged) || this.session.link.endCause) return;
    const filter = this.filter();
    try {
      // The new stream opens before the old one closes, so that nothing falls between them.
      const open = ({ signal }: Call): Promise<McpSubscription> => this.session.client.listen(filter, { signal });
      this.stream = Object.keys(filter).length > 0 ? await this.calls.run({}, open) : undefined;
      if (this.stream) void this.reopenWhenDropped(this.stream);
      this.subscribed = new Set(wanted);
      void previous?.close();
      if (this.reopening) this.missed();
      clearTimeout(this.reopening);
      this.reopening = undefined;
    } catch (error) {
      this.warn(error);
      if (!isRpcError(error, METHOD_NOT_FOUND)) this.reopenLater();
    }
  }

  private filter(): SubscriptionFilter {
    const { tools, prompts, resources } = this.session.info.capabilities;
    return {
      ...(tools?.listChanged && { toolsListChanged: true }),
      ...(prompts?.listChanged && { promptsListChanged: true }),
      ...(resources?.listChanged && { resourcesListChanged: true }),
      ...(this.wanted.size > 0 && { resourceSubscriptions: [...this.wanted] }),
    };
  }

  private async reopenWhenDropped(stream: McpSubscription): Promise<void> {
    await stream.closed;
    if (this.stream !== stream) return;
    this.stream = undefined;
    this.reopenLater();
  }

  private reopenLater(): void {
    clearTimeout(this.reopening);
    this.reopening = setTimeout(() => void this.watch(this.wanted), this.backoff.nextDelay()).unref();
  }

  private warn(error: unknown): void {
    if (this.session.link.endCause) return;
    this.events.log('warning', t('Changes cannot be followed. {0}', toHostError(error).message));
  }
}
