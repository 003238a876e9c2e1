import { HostError } from './errors';
import { t } from './l10n';

export interface SecretStore {
  get(key: string): PromiseLike<string | undefined>;
  store(key: string, value: string): PromiseLike<void>;
  delete(key: string): PromiseLike<void>;
}

export interface StateStore {
  get(key: string): unknown;
  update(key: string, value: unknown): PromiseLike<void>;
}

/** One value under a format version. What another version wrote reads as empty and is never overwritten. */
export class Stored<T> {
  constructor(
    private readonly store: StateStore,
    private readonly key: string,
    private readonly version: number,
    private readonly empty: T,
  ) {}

  get(): T {
    const saved = this.saved();
    return saved?.version === this.version ? saved.value : this.empty;
  }

  async set(value: T): Promise<void> {
    if ((this.saved()?.version ?? this.version) !== this.version) {
      throw new HostError('invalid', t('A newer MCP Host stored "{0}". Update the extension to change it.', this.key));
    }
    await this.store.update(this.key, { version: this.version, value });
  }

  private saved(): { version: number; value: T } | undefined {
    return this.store.get(this.key) as { version: number; value: T } | undefined;
  }
}
