import { HostError } from '../base/errors';
import { t } from '../base/l10n';

/** The API's base URL, from the forms that providers print: a bare host, the base, or the full completions URL. */
export function endpointUrl(typed: string): string {
  const text = typed.trim();
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new HostError('invalid', t('The URL must start with http:// or https://, as in http://localhost:11434/v1.'));
  }
  const { origin, pathname, username, password, search, hash } = new URL(text);
  if (username || password || search || hash) {
    throw new HostError(
      'invalid',
      t('The URL must have no user name, password, "?" or "#". A key is asked for separately.'),
    );
  }
  const path = pathname.replace(/\/+$/, '');
  return origin + (path ? path.replace(/\/chat\/completions$/, '') : '/v1');
}
