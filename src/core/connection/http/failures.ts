import { HostError, messageOf, rootCause } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { OutcomeUnknown } from '../errors';

const CERTIFICATE = /CERT|SELF_SIGNED|UNABLE_TO_(GET|VERIFY)/;
const NEVER_CONNECTED = /^(EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT|UND_ERR_INVALID_ARG)$/;

/** No connection could be made. */
export class Unreachable extends HostError {}

/** Digs the real cause out of "fetch failed". The code is `unavailable` only when nothing can have been delivered. */
export function networkFailure(error: unknown, url: URL, target: string): HostError {
  const root = rootCause(error);
  const { code = '', syscall } = root as NodeJS.ErrnoException;
  const detail = oneLine(messageOf(root)) || code;
  const unreachable = (message: string, nextStep: string): HostError =>
    new Unreachable('unavailable', message, { nextStep, target }, { cause: error });
  if (code === 'ECONNREFUSED') {
    return unreachable(
      t('The connection to {0} was refused ({1}).', url.host, detail),
      t('Check that the server is running, and the port in its URL.'),
    );
  }
  if (syscall === 'getaddrinfo') {
    return unreachable(t('The host {0} was not found ({1}).', url.hostname, code), t('Check the URL and the network.'));
  }
  if (CERTIFICATE.test(code)) {
    return unreachable(
      t('The certificate of {0} is not trusted: {1}.', url.host, detail),
      t("If you trust its issuer, add that to your system's certificates or to NODE_EXTRA_CA_CERTS."),
    );
  }
  if (/^ERR_SSL_(WRONG_VERSION|PACKET_LENGTH|.*HANDSHAKE|.*PROTOCOL)/.test(code)) {
    return unreachable(
      t('No TLS connection to {0} could be made ({1}).', url.host, code),
      t('Check whether the URL should begin with http://.'),
    );
  }
  if (syscall === 'connect' || NEVER_CONNECTED.test(code) || /^(bad port|Proxy response)/.test(detail)) {
    return unreachable(
      t('{0} cannot be reached: {1}.', url.host, detail),
      t('Check the URL, the network and the "http.proxy" setting.'),
    );
  }
  return new OutcomeUnknown(t('The connection to {0} broke: {1}.', url.host, detail), { target });
}

export function statusFailure(response: Response, body: string, target: string): HostError {
  const { status } = response;
  const location = response.headers.get('location');
  if (status >= 300 && status < 400 && location) {
    return new HostError(
      'unavailable',
      t('The server redirects to {0}, which was not followed.', oneLine(location.split('?')[0] ?? '')),
      {
        nextStep: t('If you trust that address, put it in "url".'),
        target,
      },
    );
  }
  const isPage = /^\s*</.test(body);
  const detail = (isPage ? '' : body.trim()) || response.statusText;
  const message = t('The server answered with HTTP {0}: {1}', status, oneLine(detail, 1000));
  if (status === 401 || status === 403) {
    return new HostError('unavailable', message, {
      nextStep: t('Check the credentials in "headers", or sign in.'),
      target,
    });
  }
  // A gateway may have passed the request on before it gave up.
  if (status === 502 || status === 504) return new OutcomeUnknown(message, { target });
  const nextStep =
    status === 404 || status === 405
      ? t('Check the path in the URL. It often ends in /mcp or /sse.')
      : t("Try again later, or check the server's log.");
  return new HostError('serverError', message, { nextStep, target });
}
