import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import type { Redactor } from '../base/redactor';
import { type SecretStore, type StateStore, Stored } from '../base/stores';
import type { LaunchPlan, ServerEntry } from '../config/types';

const KEY_PREFIX = 'secret.v1.';

export interface SecretQuestion {
  secret: string;
  entry: ServerEntry;
  plan: LaunchPlan;
}

export interface SecretPrompts {
  /** Resolves to nothing when the user declines. */
  askValue(question: SecretQuestion): Promise<string | undefined>;
  /** `givenTo` names the other servers that have it. It is empty when only this one did, before its launch changed. */
  confirmUse(question: SecretQuestion & { givenTo: readonly string[] }): Promise<boolean>;
}

interface Holder {
  identity: string;
  server: string;
  launchId: string;
}

/** `SecretStorage` holds the values. This holds their names, and who has been given each. */
type Index = { name: string; holders: Holder[] }[];

export function secretNameOf(storageKey: string): string | undefined {
  return storageKey.startsWith(KEY_PREFIX) ? storageKey.slice(KEY_PREFIX.length) : undefined;
}

/** The values of `${secret:name}`. A workspace's server gets one only for a launch that the user gave it to. */
export class SecretVault {
  private readonly store: SecretStore;
  private readonly redactor: Redactor;
  private readonly prompts: SecretPrompts;
  private readonly index: Stored<Index>;
  private readonly handedOut = new Map<string, string>();
  private readonly lookups = new Map<string, Promise<string>>();
  private readonly confirmations = new Map<string, Promise<void>>();

  constructor(options: { store: SecretStore; globalState: StateStore; redactor: Redactor; prompts: SecretPrompts }) {
    this.store = options.store;
    this.redactor = options.redactor;
    this.prompts = options.prompts;
    this.index = new Stored<Index>(options.globalState, 'secrets', 1, []);
  }

  /** Rejects as `denied` when the user withholds one. */
  async valuesFor(entry: ServerEntry, plan: LaunchPlan): Promise<Record<string, string>> {
    const values: [string, string][] = [];
    for (const secret of plan.secretNames) {
      const question = { secret, entry, plan };
      const value = await shared(this.lookups, secret, () => this.lookUp(question));
      await shared(this.confirmations, JSON.stringify([secret, entry.identity, plan.id]), () => this.admit(question));
      this.handedOut.set(secret, value);
      values.push([secret, value]);
    }
    return Object.fromEntries(values);
  }

  list(): { name: string; givenTo: string[] }[] {
    return this.index.get().map(({ name, holders }) => ({ name, givenTo: serverNames(holders) }));
  }

  async set(name: string, value: string): Promise<void> {
    await this.save(name, value, this.holders(name));
  }

  /** What has become of the value that this window last gave to a server. Another window may have changed it. */
  async fateOf(name: string): Promise<'same' | 'changed' | 'forgotten'> {
    const stored = await this.store.get(KEY_PREFIX + name);
    if (stored === undefined) return 'forgotten';
    return (this.handedOut.get(name) ?? stored) === stored ? 'same' : 'changed';
  }

  async forget(name: string): Promise<void> {
    await this.index.set(this.index.get().filter((secret) => secret.name !== name));
    await this.store.delete(KEY_PREFIX + name);
  }

  /** Lets this launch use the secret without a question. */
  async give({ secret, entry, plan }: SecretQuestion): Promise<void> {
    const others = this.holders(secret).filter(({ identity }) => identity !== entry.identity);
    await this.setHolders(secret, [...others, holderOf(entry, plan)]);
  }

  private async lookUp(question: SecretQuestion): Promise<string> {
    const { secret, entry, plan } = question;
    const stored = await this.store.get(KEY_PREFIX + secret);
    if (stored !== undefined) {
      this.redactor.add(stored);
      return stored;
    }
    const typed = (await this.prompts.askValue(question))?.trim();
    if (!typed) throw withheld(t('The secret "{0}" was not entered.', secret));
    await this.save(secret, typed, [holderOf(entry, plan)]);
    return typed;
  }

  private async admit(question: SecretQuestion): Promise<void> {
    const { secret, entry, plan } = question;
    const holders = this.holders(secret);
    if (holders.some(({ identity, launchId }) => identity === entry.identity && launchId === plan.id)) return;
    const givenTo = serverNames(holders.filter(({ identity }) => identity !== entry.identity));
    if (entry.scope !== 'user' && !(await this.prompts.confirmUse({ ...question, givenTo }))) {
      throw withheld(t('The server was not allowed to use the secret "{0}".', secret));
    }
    await this.give(question);
  }

  private async save(name: string, value: string, holders: Holder[]): Promise<void> {
    this.redactor.add(value);
    await this.setHolders(name, holders);
    await this.store.store(KEY_PREFIX + name, value);
  }

  private holders(name: string): Holder[] {
    return this.index.get().find((secret) => secret.name === name)?.holders ?? [];
  }

  private setHolders(name: string, holders: Holder[]): Promise<void> {
    return this.index.set([...this.index.get().filter((secret) => secret.name !== name), { name, holders }]);
  }
}

function holderOf(entry: ServerEntry, plan: LaunchPlan): Holder {
  return { identity: entry.identity, server: entry.name, launchId: plan.id };
}

function serverNames(holders: Holder[]): string[] {
  return [...new Set(holders.map(({ server }) => server))];
}

function withheld(message: string): HostError {
  return new HostError('denied', message, { nextStep: t('Start the server to be asked again.') });
}

/** Servers that start together share one question, and its answer. */
function shared<T>(pending: Map<string, Promise<T>>, key: string, work: () => Promise<T>): Promise<T> {
  const promise = pending.get(key) ?? work().finally(() => pending.delete(key));
  pending.set(key, promise);
  return promise;
}
