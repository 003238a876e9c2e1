import type { Disposable } from '../../base/emitter';

/** Returns whether the query answers the sign-in that is waiting. */
export type AnswerHandler = (query: URLSearchParams) => boolean;

/** Where the authorisation server sends the user back to. */
export interface Callback extends Disposable {
  url: string;
}

export interface Browser {
  /** `port` is the one that a pre-registered client must use. `earlierUrl` is kept if it can be. */
  listen(onAnswer: AnswerHandler, wanted: { port?: number; earlierUrl?: string }): Promise<Callback>;
  /** Rejects as `cancelled` when the user declines to open it. */
  open(url: URL): Promise<void>;
}
