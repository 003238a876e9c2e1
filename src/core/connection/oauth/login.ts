import type { FetchLike } from '@modelcontextprotocol/client';
import { HostError } from '../../base/errors';
import { t } from '../../base/l10n';
import { Queue } from '../../base/queue';
import type { Redactor } from '../../base/redactor';
import type { SecretStore } from '../../base/stores';
import type { HttpLaunch } from '../../config/types';
import { endpointOf } from '../http/endpoint';
import type { Authorizer } from './authorizer';
import type { Browser } from './browser';
import { CredentialStore } from './credential-store';

/** One settings entry's sign-in. It loads the SDK only when the server is contacted. */
export class Login {
  private readonly store: CredentialStore;
  /** Reads, refreshes and sign-outs take turns, so that none undoes another. */
  private readonly turns = new Queue();
  private latest?: Authorizer | 'ownHeader';
  private signingIn?: AbortController;

  constructor(
    private readonly owner: { name: string; identity: string; address: string },
    private readonly services: { secretStore: SecretStore; redactor: Redactor; browser: Browser },
    signedInChanged: () => void,
  ) {
    this.store = new CredentialStore(owner, services, signedInChanged);
    void this.load();
  }

  get signedIn(): boolean {
    return this.store.current !== undefined;
  }

  get needsMoreScope(): boolean {
    return typeof this.latest === 'object' && this.latest.challenge.isStepUp === true;
  }

  /** Whether a start has got far enough to tell the server's real URL. */
  get knowsLaunch(): boolean {
    return this.latest !== undefined;
  }

  /** Nothing when the entry brings an `Authorization` header of its own. */
  async authorizer(launch: HttpLaunch): Promise<((fetch: FetchLike) => FetchLike) | undefined> {
    if (endpointOf(launch).headers.has('authorization')) {
      this.latest = 'ownHeader';
      return undefined;
    }
    const [{ Authorizer }] = await Promise.all([import('./authorizer'), this.load()]);
    const authorizer = (this.latest = new Authorizer(this.owner.name, launch, this.store, this.turns));
    return (fetch) => authorizer.wrap(fetch);
  }

  /** Replaces a sign-in that is still waiting, since its tab may have been closed. */
  async signIn(): Promise<void> {
    if (typeof this.latest !== 'object') {
      throw new HostError('invalid', t('"{0}" sends the Authorization header of its settings.', this.owner.name), {
        nextStep: t('Remove that header to sign in.'),
      });
    }
    this.cancel();
    this.signingIn = new AbortController();
    await this.latest.signIn(this.services.browser, this.signingIn.signal);
  }

  cancel(): void {
    this.signingIn?.abort();
  }

  signOut(): Promise<void> {
    this.cancel();
    return this.turns.run(() => this.store.write(undefined));
  }

  // A store that cannot be read leaves the user signed out, which a server without sign-in does not mind.
  private load(): Promise<unknown> {
    return this.turns.run(() => this.store.read()).catch(() => undefined);
  }
}
