import type { FetchLike } from '@modelcontextprotocol/client';
import { HostError } from '../../base/errors';
import type { Calls } from '../calls';
import type { ConnectOptions } from '../types';
import type { Endpoint } from './endpoint';
import { networkFailure } from './failures';

/** `fetch` with sign-in and real causes. The time that a user takes to sign in does not count against the server. */
export function serverFetch(
  { url, target }: Endpoint,
  authorize: ConnectOptions['authorize'],
  calls: Calls,
): FetchLike {
  let release: (() => void) | undefined;
  const resume = (): void => {
    release?.();
    release = undefined;
  };
  const plain: FetchLike = async (input, init) => {
    const isMcp = /text\/event-stream/.test(new Headers(init?.headers).get('accept') ?? '');
    if (isMcp) resume();
    // Looked up at each call, because the editor puts its proxy and certificate settings into the global.
    const response = await globalThis.fetch(input, init);
    if (isMcp && (response.status === 401 || response.status === 403)) release ??= calls.hold();
    return response;
  };
  const authorized = authorize?.(plain) ?? plain;
  return async (input, init) => {
    try {
      return await authorized(input, init);
    } catch (error) {
      throw error instanceof HostError || init?.signal?.aborted ? error : networkFailure(error, url, target);
    } finally {
      resume();
    }
  };
}
