import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import type { Redactor } from '../base/redactor';
import type { SecretStore } from '../base/stores';
import type { Endpoint } from './types';

const PREFIX = 'modelKey.v1:';

/** A key as it was pasted, or undefined for none. */
export function readKey(typed: string): string | undefined {
  const key = typed.trim().replace(/^Bearer\s+/i, '');
  if (/[^\x21-\x7e]/.test(key)) {
    throw new HostError('invalid', t('A key has only ASCII letters, digits and punctuation. Copy it again.'));
  }
  return key || undefined;
}

/** Keys are filed under the URL they were given for, so editing an entry's URL never sends its key somewhere new. */
export class ModelKeys {
  constructor(
    private readonly store: SecretStore,
    private readonly redactor: Redactor,
  ) {}

  async endpoint(url: string): Promise<Endpoint> {
    return this.hidden({ url, key: await this.store.get(PREFIX + url) });
  }

  async save(endpoint: Endpoint): Promise<void> {
    const { url, key } = this.hidden(endpoint);
    await (key === undefined ? this.store.delete(PREFIX + url) : this.store.store(PREFIX + url, key));
  }

  private hidden(endpoint: Endpoint): Endpoint {
    if (endpoint.key !== undefined) this.redactor.add(endpoint.key);
    return endpoint;
  }
}
