import type { FetchLike } from '@modelcontextprotocol/client';
import { HostError } from '../../base/errors';
import type { ConnectOptions } from '../types';
import type { Endpoint } from './endpoint';
import { networkFailure } from './failures';

/** `fetch` with sign-in and real causes. */
export function serverFetch({ url, target }: Endpoint, authorize: ConnectOptions['authorize']): FetchLike {
  // Looked up at each call, because the editor puts its proxy and certificate settings into the global.
  const plain: FetchLike = (input, init) => globalThis.fetch(input, init);
  const authorized = authorize?.(plain) ?? plain;
  return async (input, init) => {
    try {
      return await authorized(input, init);
    } catch (error) {
      throw error instanceof HostError || init?.signal?.aborted ? error : networkFailure(error, url, target);
    }
  };
}
