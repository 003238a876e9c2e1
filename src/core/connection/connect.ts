import { Calls } from './calls';
import { Negotiation } from './negotiation';
import { Notifications } from './notifications';
import type { Connection, ConnectOptions } from './types';

/** Starts or reaches a server. The SDK is loaded on first use, so importing this module costs next to nothing. */
export async function connect(options: ConnectOptions): Promise<Connection> {
  const calls = new Calls(() => options.timeoutMs());
  const notifications = new Notifications(options.events, calls);
  const negotiation = new Negotiation(options, calls, notifications);
  const session = await negotiation.open(options.knownEra, options.signal);
  const { LiveConnection } = await import('./live-connection');
  return new LiveConnection(options, calls, notifications, negotiation).start(session);
}
