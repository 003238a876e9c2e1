import type { AuthorizationServerMetadata, OAuthClientInformationMixed } from '@modelcontextprotocol/client';
import { fingerprint } from '../../base/json';
import type { Redactor } from '../../base/redactor';
import type { SecretStore } from '../../base/stores';

const VERSION = 1;

/** One sign-in. All of it came from one issuer, and goes to no other. */
export interface Credentials {
  /** A fingerprint of the server's URL, which can hold a secret. */
  audience: string;
  issuer: string;
  metadata?: AuthorizationServerMetadata;
  resource?: string;
  client: OAuthClientInformationMixed;
  redirectUrl: string;
  scope?: string;
  accessToken: string;
  refreshToken?: string;
  expiresAt?: number;
}

export class CredentialStore {
  /** As last read or written. Another window may have changed it since. */
  current?: Credentials;
  private readonly key: string;

  constructor(
    owner: { identity: string; address: string },
    private readonly services: { secretStore: SecretStore; redactor: Redactor },
    private readonly signedInChanged: () => void,
  ) {
    this.key = `oauth.v${VERSION}.${fingerprint([owner.identity, owner.address])}`;
  }

  async read(): Promise<Credentials | undefined> {
    const text = await this.services.secretStore.get(this.key);
    this.hold(text === undefined ? undefined : (JSON.parse(text) as Credentials));
    return this.current;
  }

  async write(credentials: Credentials | undefined): Promise<void> {
    const { secretStore } = this.services;
    await (credentials ? secretStore.store(this.key, JSON.stringify(credentials)) : secretStore.delete(this.key));
    this.hold(credentials);
  }

  private hold(credentials: Credentials | undefined): void {
    for (const secret of [credentials?.accessToken, credentials?.refreshToken, credentials?.client.client_secret]) {
      if (secret) this.services.redactor.add(secret);
    }
    const changed = Boolean(credentials) !== Boolean(this.current);
    this.current = credentials;
    if (changed) this.signedInChanged();
  }
}
