import { HostError } from '../../base/errors';
import { t } from '../../base/l10n';
import type { HttpLaunch } from '../../config/types';

export interface Endpoint {
  url: URL;
  headers: Headers;
  /** The URL without the parts that often hold a key. */
  target: string;
}

export function endpointOf(launch: HttpLaunch): Endpoint {
  const url = new URL(launch.url);
  const target = url.origin + url.pathname;
  const headers = new Headers();
  for (const [name, value] of Object.entries(launch.headers)) {
    try {
      headers.set(name, value);
    } catch {
      // The original error would quote the value.
      throw new HostError('invalid', t('The header "{0}" has a character that HTTP does not allow.', name), {
        nextStep: t('Check it for a line break or a typographic quote.'),
        target,
      });
    }
  }
  return { url, headers, target };
}
