import {
  Client,
  LOG_LEVEL_META_KEY,
  type DiscoverResult,
  type StandardSchemaV1,
  type Transport,
} from '@modelcontextprotocol/client';
import type { JsonObject } from '../base/json';
import { LONGEST_TIMER_MS, type Call, type Calls } from './calls';
import { clientCapabilities, clientInfo } from './handshake';
import type { Link } from './link';
import { ServedTasks } from './served-tasks';
import { answerRequest, rpcErrorFor } from './server-requests';
import type { ConnectOptions, ServerInfo } from './types';

/** We check results piece by piece. The SDK would refuse a whole result for one bad piece, and block while it looks. */
const UNCHECKED: StandardSchemaV1<unknown, JsonObject> = {
  '~standard': { version: 1, vendor: 'mcp-host', validate: (value) => ({ value: value as JsonObject }) },
};

const METHODS_WE_CHECK = [
  'tools/list',
  'prompts/list',
  'resources/list',
  'resources/templates/list',
  'tools/call',
  'prompts/get',
  'resources/read',
  'completion/complete',
];

/** An SDK client that has greeted its server. */
export class Session {
  readonly info: ServerInfo;
  /** Whether any request has succeeded. */
  proven = false;

  private constructor(
    readonly client: Client,
    readonly link: Link,
  ) {
    const server = client.getServerVersion();
    this.info = {
      name: server?.name || undefined,
      version: server?.version || undefined,
      description: server?.description,
      instructions: client.getInstructions(),
      capabilities: client.getServerCapabilities() ?? {},
      protocolVersion: client.getNegotiatedProtocolVersion() ?? '',
      era: client.getProtocolEra() ?? 'legacy',
    };
  }

  static async start(
    link: Link,
    discovered: JsonObject | undefined,
    options: ConnectOptions,
    calls: Calls,
  ): Promise<Session> {
    const client = new Client(clientInfo(options), {
      capabilities: clientCapabilities(options, discovered ? 'modern' : 'legacy'),
    });
    const tasks = new ServedTasks((request, withdrawn) =>
      calls.serve(withdrawn, (context) => answerRequest(options.handlers, request, context)),
    );
    client.onclose = () => tasks.close();
    client.fallbackRequestHandler = (request, { mcpReq }) =>
      tasks.answer(request, mcpReq.signal).catch((error: unknown) => {
        throw rpcErrorFor(error);
      });
    for (const method of METHODS_WE_CHECK) {
      for (const type of ['complete', 'input_required', 'task']) client.acceptResultType(method, type);
    }
    await client.connect(viewOf(link), {
      prior: discovered ? { kind: 'modern', discover: discovered as DiscoverResult } : { kind: 'legacy' },
      timeout: LONGEST_TIMER_MS,
    });
    const session = new Session(client, link);
    if (!discovered && session.info.capabilities.logging) session.tell('logging/setLevel', { level: 'debug' });
    return session;
  }

  async request(method: string, params: JsonObject, call: Call, headers?: Record<string, string>): Promise<JsonObject> {
    if (this.link.endCause) throw this.link.endCause;
    if (this.info.era === 'modern') {
      params = { ...params, _meta: { ...(params._meta as JsonObject), [LOG_LEVEL_META_KEY]: 'debug' } };
    }
    const options = { signal: call.signal, timeout: LONGEST_TIMER_MS, headers };
    const result = await this.client.request({ method, params }, UNCHECKED, options);
    this.proven = true;
    call.touch();
    return result;
  }

  /** A request whose outcome changes nothing for us. */
  tell(method: string, params: JsonObject): void {
    if (!this.link.endCause) this.client.request({ method, params }, UNCHECKED).catch(() => {});
  }
}

/** The SDK closes its transport when `initialize` fails, but the link must outlive that for another attempt. */
function viewOf(link: Link): Transport {
  const view: Transport = {
    hasPerRequestStream: link.hasPerRequestStream,
    start: async () => {},
    close: async () => {},
    send: (message, options) => link.send(message, options),
    setProtocolVersion: (version) => link.setProtocolVersion(version),
  };
  link.onmessage = (message) => view.onmessage?.(message);
  link.onclose = () => view.onclose?.();
  return view;
}
