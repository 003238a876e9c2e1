import type { JSONRPCMessage, RequestId, TransportSendOptions } from '@modelcontextprotocol/client';
import { HostError } from '../base/errors';
import type { JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { shorten } from '../base/text';
import type { Channel, ChannelEvents } from './channel';
import { readEnvelope, strictMessage, type Incoming } from './envelope';
import { OutcomeUnknown, RpcError } from './errors';
import { mendHandshake } from './handshake';
import { isTooDeep, MAX_LOG_LINE_LENGTH, nestedTooDeeply, NotificationRate } from './limits';
import type { ConnectionEvents } from './types';

interface Pending {
  id: RequestId;
  method: string;
  taskId: unknown;
  stream?: AbortController;
  resolve(result: JsonObject | undefined): void;
  reject(error: unknown): void;
}

/** Losing one of these would leave a stale list or a stuck call, so the rate limit spares them. */
const ESSENTIAL = /(list_changed|updated|acknowledged|cancelled)$/;

/**
 * Stands between the SDK and a channel. It mends and limits what comes in, and keeps a request's `send` pending until the
 * answer arrives, because a rejected `send` is the one way to fail a single request with an error of ours.
 */
export class Link {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  onexpired?: (cause: HostError) => void;
  /** Not called for `close()`. */
  onended?: (cause: HostError) => void;
  /** Why nothing more can be sent. */
  endCause?: HostError;

  private channel!: Channel;
  private closing?: Promise<void>;
  private modern = false;
  private retired = false;
  private readonly pending = new Map<string, Pending>();
  private readonly rate = new NotificationRate((warning) => this.events.log('warning', warning));

  private constructor(
    private readonly events: ConnectionEvents,
    /** Returns false for a notification that is the SDK's business. */
    private readonly notified: (method: string, params: JsonObject) => boolean,
  ) {}

  static async open(
    openChannel: (events: ChannelEvents) => Promise<Channel>,
    events: ConnectionEvents,
    notified: Link['notified'],
  ): Promise<Link> {
    const link = new Link(events, notified);
    link.channel = await openChannel({
      message: (value) => {
        for (const message of Array.isArray(value) ? value : [value]) link.receive(message);
      },
      noise: (text) => link.noise(text),
      unreadable: (id, cause) => link.failAnswer(id, cause),
      expired: (cause) => link.onexpired?.(cause),
      ended: (cause) => {
        if (link.end(cause)) link.onended?.(cause);
      },
    });
    return link;
  }

  get hasPerRequestStream(): boolean {
    return this.channel.hasPerRequestStream;
  }

  diagnosis(): HostError['diagnosis'] {
    return this.channel.diagnosis();
  }

  setProtocolVersion(version: string): void {
    this.modern = version >= '2026';
    this.channel.setProtocolVersion?.(version);
  }

  send(message: JSONRPCMessage, options: TransportSendOptions = {}): Promise<void> {
    if ('method' in message && 'id' in message) return this.exchange(message, options) as Promise<void>;
    if (this.endCause) return Promise.reject(this.endCause);
    if ('method' in message && message.method === 'notifications/cancelled') {
      this.abandon(message.params?.requestId as RequestId);
    }
    this.events.traffic('sent', message);
    return this.channel.send(message, options);
  }

  /** Resolves with the result, or with nothing if the request is withdrawn. */
  exchange(
    request: JSONRPCMessage & { id: RequestId; method: string; params?: JsonObject },
    options: TransportSendOptions = {},
  ): Promise<unknown> {
    if (this.endCause) return Promise.reject(this.endCause);
    const { id, method, params } = request;
    return new Promise((resolve, reject) => {
      const stream = this.hasPerRequestStream ? new AbortController() : undefined;
      this.pending.set(String(id), { id, method, taskId: params?.taskId, stream, resolve, reject });
      options.requestSignal?.addEventListener('abort', () => this.abandon(id));
      const onRequestStreamEnd = (): void =>
        this.take(id)?.reject(new OutcomeUnknown(t('The stream ended before the server answered.'), this.diagnosis()));
      this.events.traffic('sent', request);
      this.channel
        .send(request, { headers: options.headers, requestSignal: stream?.signal, onRequestStreamEnd })
        .catch((error: unknown) => this.take(id)?.reject(error));
    });
  }

  /** Stops waiting for an answer. */
  abandon(id: RequestId): void {
    const pending = this.take(id);
    pending?.stream?.abort();
    pending?.resolve(undefined);
  }

  /** Closes once every request in flight has its answer or its refusal. */
  retire(): void {
    this.retired = true;
    if (this.pending.size === 0) setImmediate(() => void this.close());
  }

  close(): Promise<void> {
    this.end(new HostError('unavailable', t('The connection was closed.')));
    return (this.closing ??= this.channel.close());
  }

  private end(cause: HostError): boolean {
    if (this.endCause) return false;
    this.endCause = cause;
    const handshake = !this.onended;
    for (const pending of this.pending.values()) {
      pending.reject(handshake ? cause : new OutcomeUnknown(cause.message, cause.diagnosis));
    }
    this.pending.clear();
    // Later, so that those errors reach their callers ahead of the SDK's bare "Connection closed".
    setImmediate(() => this.onclose?.());
    return true;
  }

  private take(id: RequestId): Pending | undefined {
    const pending = this.pending.get(String(id));
    this.pending.delete(String(id));
    if (this.retired) this.retire();
    return pending;
  }

  private failAnswer(id: RequestId | undefined, cause: HostError): void {
    this.events.log('error', cause.message);
    const suspects = [...this.pending.values()].filter(({ method }) => method !== 'subscriptions/listen');
    for (const failed of id === undefined ? suspects.map((suspect) => suspect.id) : [id]) {
      this.take(failed)?.reject(cause);
    }
  }

  private noise(text: string): void {
    if (this.rate.admit()) this.events.log('stdout', shorten(text, MAX_LOG_LINE_LENGTH));
  }

  private receive(value: unknown): void {
    if (this.endCause) return;
    const message = readEnvelope(value);
    const answered = message?.kind === 'result' || message?.kind === 'error' ? message.id : undefined;
    if (!isTooDeep(value)) {
      if (!message || this.isEcho(message)) return this.noise(JSON.stringify(value));
      if ('method' in message && !this.rate.admit() && !ESSENTIAL.test(message.method)) return this.refuse(message);
      this.events.traffic('received', value as JsonObject);
    } else if (answered === undefined) {
      this.events.log('error', nestedTooDeeply().message);
      return this.refuse(message);
    } else if (!this.pending.get(String(answered))?.method.endsWith('/list')) {
      // A list goes on, to lose only the item at fault.
      return this.failAnswer(answered, nestedTooDeeply());
    }
    if (message) this.dispatch(message);
  }

  /** Some servers log what they receive to stdout. Both sides ask about tasks, and their request ids may coincide. */
  private isEcho(message: Incoming): boolean {
    if (message.kind !== 'request') return false;
    const ours = this.pending.get(String(message.id));
    return ours?.method === message.method && ours.taskId === message.params.taskId;
  }

  private refuse(message: Incoming | undefined): void {
    if (message?.kind !== 'request') return;
    const error = { code: -32600, message: 'The request is past a limit of this client.' };
    this.send({ jsonrpc: '2.0', id: message.id, error }).catch(() => {});
  }

  private dispatch(message: Incoming): void {
    if (message.kind === 'error') {
      const error = RpcError.from(message.error);
      if (message.id === undefined) this.events.log('error', error.message);
      else this.take(message.id)?.reject(error);
    } else if (message.kind === 'result') {
      const pending = this.take(message.id);
      if (!pending) return;
      let { result } = message;
      if (pending.method === 'initialize') result = mendHandshake(result);
      else if (this.modern && typeof result.resultType !== 'string') result = { ...result, resultType: 'complete' };
      this.onmessage?.({ jsonrpc: '2.0', id: pending.id, result });
      pending.resolve(result);
    } else if (message.kind === 'request' || !this.notified(message.method, message.params)) {
      this.onmessage?.(strictMessage(message));
    }
  }
}
