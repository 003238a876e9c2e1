import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { Disposable } from '../../base/emitter';

interface CreatedRequest {
  origin: unknown;
  headers: unknown;
  headersTimeout?: number;
  bodyTimeout?: number;
}

/**
 * Lifts Node's limit of 300 s of silence from our requests to `origin`. A dispatcher of our own cannot do that: the
 * editor's `fetch` replaces it, or with some settings takes it as a reason to skip the proxy.
 */
export function allowQuietStreams(origin: string): Disposable {
  const lift = (message: unknown): void => {
    const { request } = message as { request: CreatedRequest };
    if (String(request.origin).replace(/\/$/, '') !== origin) return;
    if (String(request.headers).includes('text/event-stream')) request.headersTimeout = request.bodyTimeout = 0;
  };
  subscribe('undici:request:create', lift);
  return { dispose: () => unsubscribe('undici:request:create', lift) };
}
