import type { JSONRPCMessage, RequestId, TransportSendOptions } from '@modelcontextprotocol/client';
import type { Diagnosis, HostError } from '../base/errors';

/** Carries messages to one server process or one HTTP session. */
export interface Channel {
  /** Each request has its own stream, which can be cut or closed alone. */
  readonly hasPerRequestStream: boolean;
  /** Rejects with a `HostError`. */
  send(message: JSONRPCMessage, options: TransportSendOptions): Promise<void>;
  setProtocolVersion?(version: string): void;
  diagnosis(): Diagnosis;
  close(): Promise<void>;
}

export interface ChannelEvents {
  message: (value: unknown) => void;
  /** Output that is not a message. */
  noise: (text: string) => void;
  /** An answer came that cannot be read. Without an `id`, it may belong to any request. */
  unreadable(id: RequestId | undefined, cause: HostError): void;
  /** The server has forgotten our HTTP session. Requests in flight still end by themselves. */
  expired(cause: HostError): void;
  ended(cause: HostError): void;
}
