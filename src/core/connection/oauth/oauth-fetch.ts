import type { FetchLike } from '@modelcontextprotocol/client';
import { HostError, messageOf } from '../../base/errors';
import { withBoundedBody } from '../http/bounded-body';
import { networkFailure } from '../http/failures';
import { assertSafeUrl } from '../safe-url';

const PATIENCE_MS = 30_000;

/** For discovery, registration and tokens. It carries none of the entry's headers, which are for the server alone. */
export function oauthFetch({ serverUrl, signal }: { serverUrl?: string; signal?: AbortSignal } = {}): FetchLike {
  return async (input, init) => {
    const url = new URL(input);
    // The user chose the server's own address, so its public metadata may be read over plain HTTP.
    const isOwnMetadata = serverUrl && url.origin === new URL(serverUrl).origin && !init?.body;
    if (!isOwnMetadata) assertSafeUrl(url.href);
    const patience = AbortSignal.timeout(PATIENCE_MS);
    try {
      const response = await fetch(url, { ...init, signal: signal ? AbortSignal.any([signal, patience]) : patience });
      return withBoundedBody(response);
    } catch (error) {
      const failure = networkFailure(error, url, url.origin);
      if (failure.code === 'unavailable') throw failure;
      throw new HostError(
        'unavailable',
        `${url.host}: ${messageOf(error instanceof Error ? (error.cause ?? error) : error)}`,
      );
    }
  };
}
