import { HostError, messageOf, rootCause } from '../base/errors';
import { isObject } from '../base/json';
import { t } from '../base/l10n';
import { MASK } from '../base/redactor';
import { oneLine } from '../base/text';
import type { Endpoint } from './types';

// Every message holds its own next step, because only the message crosses the editor to whoever sent the request.

const TOO_LONG =
  /context[ _](length|size|window)|maximum context|prompt is too long|too many tokens|reduce the length|input token count/i;
const BAD_KEY = /(invalid|incorrect)[ _]api[ _]key|api key not valid/i;
const NO_TOOLS = /not support (tools|function)|support tool use|--jinja|--enable-auto-tool-choice/i;
const NO_IMAGES = /image input is not supported|support image|unknown variant `image_url`/i;

export class ToolsRefused extends HostError {}
export class NotFound extends HostError {}

/** An error that the endpoint sent, as a status or inside a stream. */
export function refusal(
  { url, key }: Endpoint,
  status: number | undefined,
  body: unknown,
  headers?: Headers,
): HostError {
  const words = wordsOf(body);
  const said = oneLine(key ? words.replaceAll(key, MASK) : words, 300);
  const detail = said ? t('It said: {0}', said) : '';
  const sentences = (message: string): string => `${message} ${detail}`.trim();
  if (status === 401 || BAD_KEY.test(words)) {
    const message = key
      ? t('{0} refused the key. Run "MCP Host: Set a Model\'s API Key" to enter another.', url)
      : t('{0} needs a key. Run "MCP Host: Set a Model\'s API Key" to enter one.', url);
    return new HostError('needsSignIn', sentences(message));
  }
  if (status === 402 || /insufficient[ _](quota|balance|credits)|current quota/i.test(words)) {
    return new HostError('limit', sentences(t('The account at {0} is out of credit or quota.', url)));
  }
  if (status === 429) {
    const seconds = Math.ceil(Number(headers?.get('retry-after')));
    const message =
      seconds > 0
        ? t('The rate limit at {0} was reached. Try again in {1} s.', url, seconds)
        : t('The rate limit at {0} was reached. Try again in a moment.', url);
    return new HostError('limit', sentences(message));
  }
  if (status === 413 || TOO_LONG.test(words)) {
    const message = t(
      'The request is too long for the model. Start a new chat, attach less, or set "contextWindow" in "mcpHost.models" to what the endpoint serves.',
    );
    return new HostError('limit', sentences(message));
  }
  if (NO_TOOLS.test(words)) {
    const message = t('The model cannot call tools. Pick another, or set "tools" to false for it in "mcpHost.models".');
    return new ToolsRefused('serverError', sentences(message));
  }
  if (NO_IMAGES.test(words)) {
    const message = t(
      'The model cannot take images. Pick another, or set "images" to false for it in "mcpHost.models".',
    );
    return new HostError('serverError', sentences(message));
  }
  const location = headers?.get('location');
  if (location && status !== undefined && status >= 300 && status < 400) {
    return new HostError(
      'invalid',
      t('{0} redirects to {1}. Redirects are not followed: use the new URL.', url, oneLine(location)),
    );
  }
  if (status === 404) {
    return new NotFound(
      'invalid',
      sentences(t('{0} has no such model or path. Check the URL and the model name.', url)),
    );
  }
  const message = status ? t('{0} answered with HTTP {1}.', url, status) : t('{0} reported an error.', url);
  return new HostError('serverError', sentences(message));
}

/** Whether the connection was closed under a request before any answer came. */
export function isHangUp(error: unknown): boolean {
  const cause = rootCause(error);
  return isObject(cause) && ['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE'].includes(String(cause.code));
}

export function unreachable(url: string, error: unknown): HostError {
  const cause = rootCause(error);
  const message =
    isObject(cause) && cause.code === 'ECONNREFUSED'
      ? t('{0} refused the connection. Start the model server, or check the URL.', url)
      : t('{0} could not be reached: {1}', url, oneLine(messageOf(cause)));
  return new HostError('unavailable', message);
}

export function cutOff(url: string): HostError {
  return new HostError('connectionLost', t('The answer from {0} broke off before its end. Try again.', url));
}

export function notAnEndpoint(url: string): HostError {
  return new HostError(
    'invalid',
    t('{0} did not answer as an OpenAI-compatible API. Check the URL: most end in /v1.', url),
  );
}

/** The sentence in an error body, in whichever shape it came. A web page has none. */
function wordsOf(body: unknown): string {
  if (Array.isArray(body)) return wordsOf(body[0]);
  if (isObject(body)) return wordsOf(body.error ?? body.message ?? body.detail ?? JSON.stringify(body));
  return typeof body === 'string' && !body.trimStart().startsWith('<') ? body : '';
}
