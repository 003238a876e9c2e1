import { once } from 'node:events';
import { createServer } from 'node:http';
import { HostError, messageOf } from '../../base/errors';
import { t } from '../../base/l10n';
import type { AnswerHandler, Callback } from './browser';

/** Receives the browser's return on 127.0.0.1, as RFC 8252 has native applications do. */
export async function listenOnLoopback(
  onAnswer: AnswerHandler,
  { port, earlierUrl }: { port?: number; earlierUrl?: string },
): Promise<Callback> {
  const server = createServer((request, response) => {
    const answered = onAnswer(new URLSearchParams(request.url?.replace(/^[^?]*/, '')));
    response.writeHead(answered ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
    response.end(
      answered ? t('You can close this tab and return to the editor.') : t('This is not the sign-in that is waiting.'),
    );
  });
  const listen = (on: number): Promise<unknown> => once(server.listen(on, '127.0.0.1'), 'listening');
  try {
    await listen(port ?? (earlierUrl ? Number(new URL(earlierUrl).port) : 0));
  } catch (error) {
    if (port !== undefined) {
      throw new HostError('unavailable', t('Sign-in cannot listen on port {0}: {1}', port, messageOf(error)), {
        nextStep: t('Free the port, or change "oauth.callbackPort".'),
      });
    }
    await listen(0);
  }
  return {
    url: `http://127.0.0.1:${(server.address() as { port: number }).port}/callback`,
    dispose: () => void server.close(),
  };
}
