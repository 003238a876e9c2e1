import {
  computeScopeUnion,
  extractWWWAuthenticateParams,
  isStrictScopeSuperset,
  type FetchLike,
} from '@modelcontextprotocol/client';
import { untilAborted } from '../../base/abort';
import { HostError } from '../../base/errors';
import { fingerprint } from '../../base/json';
import { t } from '../../base/l10n';
import type { Queue } from '../../base/queue';
import { oneLine } from '../../base/text';
import type { HttpLaunch } from '../../config/types';
import type { Browser } from './browser';
import type { CredentialStore, Credentials } from './credential-store';
import type { Challenge } from './flow';
import { refresh } from './refresh';
import { signIn } from './sign-in';

/** Puts the token on one launch's requests and renews it. Only `signIn` opens a browser. */
export class Authorizer {
  /** What the server last asked for. */
  challenge: Challenge = {};
  private readonly origin: string;
  private readonly audience: string;
  private renewal?: Promise<Credentials | undefined>;

  constructor(
    private readonly name: string,
    private readonly launch: HttpLaunch,
    private readonly store: CredentialStore,
    private readonly turns: Queue,
  ) {
    this.origin = new URL(launch.url).origin;
    this.audience = fingerprint(launch.url);
  }

  wrap(fetch: FetchLike): FetchLike {
    return async (url, init) => {
      if (new URL(url).origin !== this.origin) return fetch(url, init);
      const send = (credentials: Credentials | undefined): Promise<Response> => {
        const headers = new Headers(init?.headers);
        if (credentials) headers.set('authorization', `Bearer ${credentials.accessToken}`);
        return fetch(url, { ...init, headers });
      };
      const renew = (used: Credentials | undefined): Promise<Credentials | undefined> =>
        untilAborted(this.renew(used), init?.signal ?? undefined);

      let credentials = this.credentials;
      const expired = credentials?.refreshToken !== undefined && (credentials.expiresAt ?? Infinity) <= Date.now();
      if (expired) credentials = await renew(credentials);
      let response = await send(credentials);
      if (response.status === 401 && !expired) {
        await response.body?.cancel();
        credentials = await renew(credentials);
        // The server refused the request before it ran, so this is no replay.
        if (credentials) response = await send(credentials);
      }
      const refusal = this.refusal(response, credentials);
      if (!refusal) return response;
      await response.body?.cancel();
      throw refusal;
    };
  }

  async signIn(browser: Browser, signal: AbortSignal): Promise<void> {
    const { launch, challenge, credentials: earlier, audience } = this;
    const granted = await signIn({ launch, challenge, earlier, browser, signal });
    await this.turns.run(() => this.store.write({ ...granted, audience }), signal);
    this.challenge = {};
  }

  private get credentials(): Credentials | undefined {
    return this.store.current?.audience === this.audience ? this.store.current : undefined;
  }

  /** One refresh serves every request that was waiting, because a refresh token may work only once. */
  private renew(used: Credentials | undefined): Promise<Credentials | undefined> {
    this.renewal ??= this.turns.run(() => this.replace(used)).finally(() => (this.renewal = undefined));
    return this.renewal;
  }

  private async replace(used: Credentials | undefined): Promise<Credentials | undefined> {
    const wasReplaced = async (): Promise<boolean> => {
      await this.store.read();
      return this.credentials?.accessToken !== used?.accessToken;
    };
    if (await wasReplaced()) return this.credentials;
    const stored = this.credentials;
    if (!stored?.refreshToken) return undefined;
    const renewed = await refresh(stored, stored.refreshToken, this.launch.oauth);
    // Another window may have spent the refresh token a moment earlier.
    if (!renewed && (await wasReplaced())) return this.credentials;
    await this.store.write(renewed);
    return renewed;
  }

  private refusal(response: Response, credentials: Credentials | undefined): HostError | undefined {
    if (response.status !== 401 && response.status !== 403) return undefined;
    const { resourceMetadataUrl, scope, error } = extractWWWAuthenticateParams(response);
    const nextStep = t('Choose Sign In on its row in the Servers view.');
    if (response.status === 401) {
      this.challenge = { resourceMetadataUrl, scope };
      return new HostError('needsSignIn', t('"{0}" needs you to sign in.', this.name), {
        nextStep: response.headers.has('www-authenticate')
          ? nextStep
          : t('Choose Sign In on its row in the Servers view, or put its key in "headers".'),
      });
    }
    if (error !== 'insufficient_scope') return undefined;
    if (credentials && !isStrictScopeSuperset(scope, credentials.scope)) {
      return new HostError('serverError', t('"{0}" refused the request: your account is not allowed to.', this.name));
    }
    this.challenge = {
      resourceMetadataUrl: resourceMetadataUrl ?? this.challenge.resourceMetadataUrl,
      scope: computeScopeUnion(this.challenge.scope, scope),
      isStepUp: true,
    };
    const message = t('"{0}" needs you to sign in and allow: {1}', this.name, oneLine(scope ?? ''));
    return new HostError('needsSignIn', message, { nextStep });
  }
}
