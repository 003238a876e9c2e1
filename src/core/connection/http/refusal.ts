import type { HostError } from '../../base/errors';
import { isObject, type JsonObject } from '../../base/json';
import { RpcError, SessionExpired } from '../errors';
import { parseJson } from '../parse-json';
import { withBoundedBody } from './bounded-body';
import type { Endpoint } from './endpoint';
import { statusFailure } from './failures';

/** Why the server turned a request away, or nothing if the SDK should go on with the response. */
export async function refusalOf(
  response: Response,
  url: string | URL,
  init: RequestInit,
  { target }: Endpoint,
): Promise<HostError | undefined> {
  const { status } = response;
  if (response.ok || isFollowed(response, new URL(url), init.method ?? 'GET')) return undefined;
  const body = await withBoundedBody(response)
    .text()
    .catch(() => '');
  const parsed = parseJson(body);
  const { id, error } = isObject(parsed) ? parsed : ({} as JsonObject);
  const rpcError = isObject(error) && typeof error.code === 'number' ? RpcError.from(error) : undefined;
  const failure = statusFailure(response, rpcError?.text ?? body, target);
  if (new Headers(init.headers).has('mcp-session-id') && (status === 404 || status === 400)) {
    const blamesSession = !rpcError || /session|initiali[sz]/i.test(rpcError.text);
    if (blamesSession || (status === 404 && (id ?? null) === null)) return new SessionExpired(failure);
  }
  return rpcError && status !== 401 && status !== 403 ? rpcError : failure;
}

/** The SDK follows a redirect only within the origin, or up to https, and only if the method is kept. */
function isFollowed({ status, headers }: Response, from: URL, method: string): boolean {
  const location = headers.get('location');
  const keepsMethod = status === 307 || status === 308 || (method === 'GET' && status >= 301 && status <= 303);
  if (!keepsMethod || !location || !URL.canParse(location, from.href)) return false;
  const to = new URL(location, from);
  return to.origin === from.origin || (to.protocol === 'https:' && to.host === from.host && !to.port);
}
