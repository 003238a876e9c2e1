import {
  SdkError,
  SdkErrorCode,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
  type FetchLike,
  type JSONRPCMessage,
  type RequestId,
  type Transport,
  type TransportSendOptions,
} from '@modelcontextprotocol/client';
import { setTimeout } from 'node:timers/promises';
import { untilAborted } from '../../base/abort';
import type { Disposable } from '../../base/emitter';
import { HostError, type Diagnosis } from '../../base/errors';
import { t } from '../../base/l10n';
import type { HttpLaunch } from '../../config/types';
import { Backoff } from '../backoff';
import type { Channel, ChannelEvents } from '../channel';
import { SessionExpired, toHostError } from '../errors';
import type { ConnectOptions } from '../types';
import { endpointOf, type Endpoint } from './endpoint';
import { networkFailure, Unreachable } from './failures';
import { isEventStream, tapMessages } from './message-tap';
import { allowQuietStreams } from './quiet-streams';
import { refusalOf } from './refusal';
import { serverFetch } from './server-fetch';

const RESUMING = {
  initialReconnectionDelay: 250,
  reconnectionDelayGrowFactor: 2,
  maxReconnectionDelay: 1000,
  maxRetries: 2,
};
const GOODBYE_MS = 2000;

export async function openHttp(
  kind: 'http' | 'sse',
  launch: HttpLaunch,
  options: ConnectOptions,
  events: ChannelEvents,
  signal: AbortSignal,
): Promise<Channel> {
  const endpoint = endpointOf(launch);
  const channel = new HttpChannel(kind, endpoint, serverFetch(endpoint, options.authorize), events);
  await channel.start(signal);
  return channel;
}

/** The SDK's two HTTP transports, made to notice a lost server and to say why a request failed. */
class HttpChannel implements Channel {
  readonly hasPerRequestStream: boolean;
  private readonly transport: Transport;
  private readonly quietStreams: Disposable;
  /** Whether the server has ever opened its own stream to us. Many offer none. */
  private streamed = false;
  private streamFailures: HostError[] = [];
  private readonly reopening = new Backoff();
  private gone = false;

  constructor(
    kind: 'http' | 'sse',
    private readonly endpoint: Endpoint,
    private readonly fetch: FetchLike,
    private readonly events: ChannelEvents,
  ) {
    const { url, headers } = endpoint;
    const options = { requestInit: { headers }, fetch: this.observe };
    this.hasPerRequestStream = kind === 'http';
    this.transport =
      kind === 'http'
        ? new StreamableHTTPClientTransport(url, { ...options, reconnectionOptions: RESUMING })
        : new SSEClientTransport(url, options);

    this.quietStreams = allowQuietStreams(url.origin);
  }

  async start(signal: AbortSignal): Promise<void> {
    try {
      await untilAborted(this.transport.start(), signal);
    } catch (error) {
      await this.close();
      throw this.streamFailures.at(-1) ?? this.explain(error);
    }
    // The session of HTTP+SSE is its stream. Left alone, the SDK would open another and never greet it.
    this.transport.onerror = (error) => {
      if (error instanceof SseError) this.end(this.streamClosed());
    };
  }

  async send(message: JSONRPCMessage, options: TransportSendOptions): Promise<void> {
    try {
      await this.transport.send(message, options);
    } catch (error) {
      const failure = this.explain(error);
      if (failure instanceof SessionExpired) this.expire(failure);
      // This request fails first, as one that was never delivered.
      else if (failure instanceof Unreachable) setImmediate(() => this.end(failure));
      throw failure;
    }
  }

  setProtocolVersion(version: string): void {
    this.transport.setProtocolVersion?.(version);
  }

  diagnosis(): Diagnosis {
    return { target: this.endpoint.target };
  }

  async close(): Promise<void> {
    const { transport, gone } = this;
    this.gone = true;
    if (!gone && transport instanceof StreamableHTTPClientTransport) {
      await Promise.race([transport.terminateSession().catch(() => {}), setTimeout(GOODBYE_MS, 0, { ref: false })]);
    }
    await transport.close();
    this.quietStreams.dispose();
  }

  private readonly observe: FetchLike = async (url, init = {}) => {
    if ((init.method ?? 'GET') === 'GET') return this.openStream(url, init);
    return this.tap(await this.accepted(url, init), (cause) => this.events.unreadable(requestId(init), cause));
  };

  private async openStream(url: string | URL, init: RequestInit): Promise<Response> {
    // The SDK would reopen a stream that always ends at once several times a second, for ever.
    if (this.streamed && !new Headers(init.headers).has('last-event-id')) {
      await setTimeout(this.reopening.nextDelay(), undefined, { signal: init.signal ?? undefined });
    }
    try {
      const response = await this.accepted(url, init);
      if (!response.ok) return response;
      if (!isEventStream(response)) {
        await response.body?.cancel();
        throw this.notMcp();
      }
      this.streamed = true;
      this.streamFailures = [];
      return this.tap(response, (cause) => this.end(cause));
    } catch (error) {
      if (error instanceof HostError) this.streamFailed(error);
      throw error;
    }
  }

  private async accepted(url: string | URL, init: RequestInit): Promise<Response> {
    const response = await this.fetch(url, init);
    const refusal = await refusalOf(response, url, init, this.endpoint);
    if (refusal) throw refusal;
    return response;
  }

  private tap(response: Response, unreadable: (cause: HostError) => void): Response {
    return tapMessages(response, { ...this.events, unreadable });
  }

  private streamFailed(failure: HostError): void {
    const failures = this.streamFailures.push(failure);
    if (!this.streamed) return;
    if (failure instanceof SessionExpired) return this.expire(failure);
    if (failures < RESUMING.maxRetries) return;
    this.end(failure.code === 'connectionLost' ? this.streamClosed() : failure);
  }

  private expire(cause: HostError): void {
    this.gone = true;
    this.events.expired(cause);
  }

  private end(cause: HostError): void {
    this.gone = true;
    this.events.ended(cause);
  }

  private streamClosed(): HostError {
    return new HostError('unavailable', t('The server closed its event stream.'), {
      ...this.diagnosis(),
      nextStep: t('Check that the server is running.'),
    });
  }

  private explain(error: unknown): HostError {
    const { url, target } = this.endpoint;
    if (error instanceof TypeError) return networkFailure(error, url, target);
    const isPage = error instanceof SdkError && error.code === SdkErrorCode.ClientHttpUnexpectedContent;
    return isPage ? this.notMcp() : toHostError(error);
  }

  private notMcp(): HostError {
    const nextStep = t('Check that the URL is that of an MCP endpoint, not of a web page.');
    return new HostError('serverError', t('The server answered with something other than MCP.'), {
      ...this.diagnosis(),
      nextStep,
    });
  }
}

function requestId({ body }: RequestInit): RequestId | undefined {
  return typeof body === 'string' ? (JSON.parse(body) as { id?: RequestId }).id : undefined;
}
