import OpenAI, { APIConnectionError, APIError } from 'openai';
import type { ChatCompletionCreateParamsStreaming } from 'openai/resources/chat/completions';
import { Stream } from 'openai/streaming';
import { cancelledError } from '../base/abort';
import { HostError } from '../base/errors';
import { isObject } from '../base/json';
import { cutOff, isHangUp, notAnEndpoint, refusal, unreachable } from './failures';
import { mendBody } from './request-body';
import type { Endpoint } from './types';

// The only module that loads the library. Reach it through `import()`.

const LIST_TIMEOUT_MS = 15_000;

class Client extends OpenAI {
  constructor({ url, key }: Endpoint) {
    // The library adds headers from OPENAI_* variables, so these replace all of its own.
    const headers = { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) };
    super({
      baseURL: url,
      apiKey: 'unused',
      maxRetries: 0,
      logLevel: 'off',
      // A redirect would carry the conversation, and within one origin the key, to a URL that the user never gave.
      fetch: (target, init) => fetchOnLiveConnection(target, { ...init, headers, redirect: 'manual' }),
    });
  }

  /** The library keeps only `body.error`, and not every server puts its reason there. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, { error: body ?? text ?? '' }, text, headers);
  }
}

/** The constructor throws on a malformed OPENAI_CUSTOM_HEADERS, and has no option to leave it unread. */
function clientFor(endpoint: Endpoint): Client {
  const { OPENAI_CUSTOM_HEADERS: hidden } = process.env;
  delete process.env.OPENAI_CUSTOM_HEADERS;
  try {
    return new Client(endpoint);
  } finally {
    if (hidden !== undefined) process.env.OPENAI_CUSTOM_HEADERS = hidden;
  }
}

/** llama.cpp promises to keep a connection and closes it after each stream, so the next request may meet a dead one. */
async function fetchOnLiveConnection(target: string | URL | Request, init: RequestInit): Promise<Response> {
  try {
    return await fetch(target, init);
  } catch (error) {
    if (!isHangUp(error)) throw error;
    return fetch(target, init);
  }
}

/** The chunks of one completion. Leaving the loop early closes the request. */
export async function* completionChunks(
  endpoint: Endpoint,
  body: ChatCompletionCreateParamsStreaming,
  signal: AbortSignal,
): AsyncIterable<unknown> {
  const client = clientFor(endpoint);
  const abandoned = new AbortController();
  try {
    const response = await post(client, body, AbortSignal.any([signal, abandoned.signal]));
    // Some servers answer in one piece when tools are offered.
    if (response.headers.get('content-type')?.includes('application/json')) yield await jsonOf(response, endpoint);
    else yield* Stream.fromSSEResponse(response, abandoned, client);
    signal.throwIfAborted();
  } catch (error) {
    throw explain(error, endpoint, signal);
  } finally {
    abandoned.abort();
  }
}

export async function modelCatalog(endpoint: Endpoint, signal: AbortSignal): Promise<unknown> {
  try {
    const response = await clientFor(endpoint).get('/models', { signal, timeout: LIST_TIMEOUT_MS }).asResponse();
    return await jsonOf(response, endpoint);
  } catch (error) {
    throw explain(error, endpoint, signal);
  }
}

async function post(client: Client, body: ChatCompletionCreateParamsStreaming, signal: AbortSignal): Promise<Response> {
  try {
    return await client.chat.completions.create(body, { signal }).asResponse();
  } catch (error) {
    const mended = error instanceof APIError && error.status === 400 ? mendBody(body, error.message) : undefined;
    if (!mended) throw error;
    return post(client, mended, signal);
  }
}

async function jsonOf(response: Response, endpoint: Endpoint): Promise<unknown> {
  const body: unknown = await response.json();
  if (isObject(body) && body.error) throw refusal(endpoint, undefined, body);
  return body;
}

function explain(error: unknown, endpoint: Endpoint, signal: AbortSignal): HostError {
  if (signal.aborted) return cancelledError();
  if (error instanceof HostError) return error;
  if (error instanceof APIConnectionError) return unreachable(endpoint.url, error);
  if (error instanceof SyntaxError) return notAnEndpoint(endpoint.url);
  if (!(error instanceof APIError)) return cutOff(endpoint.url);
  const { status, code, headers, error: body } = error as APIError;
  // Inside a stream the status has gone out already, and comes as the error's code.
  return refusal(endpoint, status ?? (Number(code) || undefined), body, headers);
}
