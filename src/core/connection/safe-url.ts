import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine } from '../base/text';

// `URL` has already rewritten every other spelling of an IPv4 address.
const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

function isSafeUrl({ protocol, hostname }: URL): boolean {
  return protocol === 'https:' || (protocol === 'http:' && LOOPBACK.test(hostname));
}

/** For an address that a server chose. Any other scheme could run a program, and plain HTTP can be read on the way. */
export function assertSafeUrl(url: string): URL {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed && isSafeUrl(parsed)) return parsed;
  throw new HostError(
    'invalid',
    t('The address "{0}" was refused: it must be https, or http on loopback.', oneLine(url)),
  );
}
