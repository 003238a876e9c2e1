import { setImmediate } from 'node:timers/promises';
import { untilAborted } from '../base/abort';
import { HostError } from '../base/errors';
import type { JsonObject } from '../base/json';
import { t } from '../base/l10n';
import type { Call, Calls } from './calls';
import type { Channel, ChannelEvents } from './channel';
import { isRpcError, OutcomeUnknown, RpcError, toHostError, UNSUPPORTED_VERSION } from './errors';
import { Link } from './link';
import type { Notifications } from './notifications';
import { Probe } from './probe';
import type { Session } from './session';
import { openStdio } from './stdio/stdio-channel';
import type { ConnectOptions, Era } from './types';

/** How long a server may ignore the version probe before we greet it the old way. */
const PROBE_SILENCE_MS = 2500;

type OpenChannel = (events: ChannelEvents) => Promise<Channel>;

/** Finds the transport and the protocol era that a server speaks. */
export class Negotiation {
  /** The attempt under way. */
  private link?: Link;

  constructor(
    private readonly options: ConnectOptions,
    private readonly calls: Calls,
    private readonly notifications: Notifications,
  ) {}

  /** Rejects only when whatever it started is gone. */
  async open(knownEra: Era | undefined, signal: AbortSignal): Promise<Session> {
    try {
      const session = await this.calls.run({ signal }, (call) => this.overAnyTransport(knownEra, call));
      this.link = undefined;
      return session;
    } catch (error) {
      await this.link?.close();
      throw this.explain(toHostError(error));
    }
  }

  private async overAnyTransport(knownEra: Era | undefined, call: Call): Promise<Session> {
    const { launch } = this.options;
    if (launch.kind === 'stdio') {
      const stdio: OpenChannel = (events) => openStdio(launch, this.options, events, call.signal);
      try {
        return await this.over(stdio, knownEra, call);
      } catch (error) {
        // Some legacy servers exit on the probe or are upset by it, so they get a second launch without it.
        const upset = error instanceof RpcError || this.link?.endCause?.diagnosis.exit !== undefined;
        if (knownEra === 'legacy' || !upset) throw error;
        return await this.over(stdio, 'legacy', call);
      }
    }
    const { openHttp } = await import('./http/http-channel');
    const http =
      (transport: 'http' | 'sse'): OpenChannel =>
      (events) =>
        openHttp(transport, launch, this.options, events, call.signal);
    if (launch.transport === 'sse') return this.over(http('sse'), 'legacy', call);
    try {
      return await this.over(http('http'), knownEra, call);
    } catch (error) {
      const answered = toHostError(error).code === 'serverError' && !isRpcError(error, UNSUPPORTED_VERSION);
      if (launch.transport === 'http' || !answered) throw error;
      return await this.over(http('sse'), 'legacy', call).catch((second: unknown) => {
        throw toHostError(second).code === 'needsSignIn' ? second : error;
      });
    }
  }

  private async over(openChannel: OpenChannel, knownEra: Era | undefined, call: Call): Promise<Session> {
    await this.link?.close();
    call.signal.throwIfAborted();
    const link = (this.link = await Link.open(openChannel, this.options.events, this.notifications.receive));
    const patience = Math.min(PROBE_SILENCE_MS, call.timeoutMs / 2);
    const probe = new Probe(link, this.options, this.calls, call.signal);
    // The SDK loads while the server starts up, in a turn of its own so that the two do not add up to one long block.
    const [discovered, { Session }] = await Promise.all([
      knownEra === 'legacy' ? undefined : probe.ask(patience),
      setImmediate().then(() => import('./session')),
    ]);
    const start = (found: JsonObject | undefined): Promise<Session> =>
      untilAborted(Session.start(link, found, this.options, this.calls), call.signal);
    const session = await start(discovered).catch(async (error: unknown) => {
      // A modern server refuses `initialize`. It was slow to answer the probe, or has been upgraded since last time.
      const refused = !discovered && toHostError(error).code === 'serverError';
      const mayBeModern = refused && (error instanceof RpcError || knownEra === 'legacy');
      const waitFor = isRpcError(error, UNSUPPORTED_VERSION) ? call.timeoutMs : patience;
      const late = mayBeModern ? await probe.ask(waitFor) : undefined;
      if (!late) throw error;
      return start(late);
    });
    probe.stopListening();
    if (probe.foundModern) session.info.bestEra = 'modern';
    return session;
  }

  private explain(error: HostError): HostError {
    if (error.code === 'cancelled' || error.code === 'needsSignIn') return error;
    const diagnosis = { ...this.link?.diagnosis(), ...error.diagnosis };
    if (error.code === 'timeout') {
      const { launch } = this.options;
      diagnosis.nextStep =
        launch.kind === 'stdio' && launch.framing === 'lines'
          ? t(
              'Check that the command starts an MCP server on stdio. A slow one needs a higher "timeout", and one that reads Content-Length frames needs "framing": "headers".',
            )
          : t(
              'Check that this is an MCP server and that its transport is set correctly. A slow one needs a higher "timeout".',
            );
    } else if (isRpcError(error, UNSUPPORTED_VERSION)) {
      diagnosis.nextStep = t('The server speaks no protocol version that MCP Host knows. Update one of them.');
    } else if (error instanceof OutcomeUnknown) {
      const nextStep = t('Check the URL, and the log of the server or of any proxy before it.');
      return new HostError('unavailable', error.reason, { ...diagnosis, nextStep });
    } else if (error.code === 'serverError') {
      diagnosis.nextStep ??= t("Check the server's log.");
    } else {
      return error;
    }
    return new HostError(error.code, error.message, diagnosis);
  }
}
