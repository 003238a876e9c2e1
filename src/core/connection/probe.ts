import { untilAborted } from '../base/abort';
import { isObject, type JsonObject } from '../base/json';
import type { Call, Calls } from './calls';
import { isRpcError, toHostError, UNSUPPORTED_VERSION } from './errors';
import { clientCapabilities, clientInfo, mendHandshake, MODERN_VERSION } from './handshake';
import type { Link } from './link';
import type { ConnectOptions } from './types';

/** Asks whether a server is modern. */
export class Probe {
  /** Also set by an answer that came after we had stopped waiting. */
  foundModern = false;
  private readonly ids: string[] = [];

  constructor(
    private readonly link: Link,
    private readonly options: ConnectOptions,
    private readonly calls: Calls,
    private readonly signal: AbortSignal,
  ) {}

  /** Resolves with the `server/discover` result of a modern server, and with nothing for any other. */
  async ask(patienceMs: number): Promise<JsonObject | undefined> {
    try {
      const answer = (call: Call): Promise<JsonObject | undefined> => untilAborted(this.discoverOrRetry(), call.signal);
      return await this.calls.run({ signal: this.signal }, answer, patienceMs);
    } catch (error) {
      if (['serverError', 'timeout', 'connectionLost'].includes(toHostError(error).code)) return undefined;
      throw error;
    }
  }

  stopListening(): void {
    for (const id of this.ids) this.link.abandon(id);
  }

  /** A server that refuses the version and offers that same version gets one more chance. */
  private discoverOrRetry(): Promise<JsonObject | undefined> {
    return this.discover().catch((error: unknown) => {
      const offered = isRpcError(error, UNSUPPORTED_VERSION) && isObject(error.data) && error.data.supported;
      if (offersModern(offered)) return this.discover();
      throw error;
    });
  }

  private async discover(): Promise<JsonObject | undefined> {
    const id = `discover-${this.ids.length}`;
    this.ids.push(id);
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': MODERN_VERSION,
      'io.modelcontextprotocol/clientInfo': clientInfo(this.options),
      'io.modelcontextprotocol/clientCapabilities': clientCapabilities(this.options, 'modern'),
    };
    const result = await this.link.exchange({ jsonrpc: '2.0', id, method: 'server/discover', params: { _meta } });
    if (!isObject(result) || !offersModern(result.supportedVersions)) return undefined;
    this.foundModern = true;
    return mendHandshake({ ...result, supportedVersions: [MODERN_VERSION] });
  }
}

function offersModern(versions: unknown): boolean {
  return Array.isArray(versions) && versions.includes(MODERN_VERSION);
}
