import type {
  OAuthClientInformationMixed,
  OAuthClientProvider,
  OAuthDiscoveryState,
  OAuthTokens,
} from '@modelcontextprotocol/client';
import { untilAborted } from '../../base/abort';
import { HostError } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { HttpLaunch } from '../../config/types';
import { assertSafeUrl } from '../safe-url';
import type { Browser } from './browser';
import type { Credentials } from './credential-store';
import { fromTokens } from './refresh';

export interface Challenge {
  resourceMetadataUrl?: URL;
  scope?: string;
  isStepUp?: boolean;
}

export interface SignInRequest {
  launch: HttpLaunch;
  challenge: Challenge;
  earlier: Credentials | undefined;
  browser: Browser;
  signal: AbortSignal;
}

export type Granted = Omit<Credentials, 'audience'>;

/** What the SDK's flow reads and writes during one attempt. */
export class Flow implements OAuthClientProvider {
  readonly clientMetadataUrl: string | undefined;
  private discovery?: OAuthDiscoveryState;
  private client?: OAuthClientInformationMixed;
  private verifier = '';
  private resource?: string;
  private requestedScope?: string;
  private received?: OAuthTokens;

  constructor(
    private readonly request: SignInRequest,
    readonly redirectUrl: string,
    private readonly nonce: string,
    private readonly registerAnew: boolean,
  ) {
    this.clientMetadataUrl = request.launch.oauth.clientMetadataUrl;
  }

  get clientMetadata(): OAuthClientProvider['clientMetadata'] {
    const methods = this.discovery?.authorizationServerMetadata?.token_endpoint_auth_methods_supported;
    return {
      client_name: 'MCP Host',
      redirect_uris: [this.redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      response_types: ['code'],
      application_type: 'native',
      token_endpoint_auth_method: ['none', 'client_secret_basic', 'client_secret_post'].find(
        (method) => methods?.includes(method) ?? true,
      ),
    };
  }

  granted(): Granted {
    const { client, received, resource, redirectUrl, issuer } = this;
    if (!client || !received) throw new HostError('unavailable', t('The authorisation server sent no token.'));
    const metadata = this.discovery?.authorizationServerMetadata;
    return { issuer, metadata, resource, client, redirectUrl, ...fromTokens(received, this.requestedScope) };
  }

  state(): string {
    return this.nonce;
  }

  clientInformation(): OAuthClientInformationMixed | undefined {
    return (this.client ??= this.knownClient());
  }

  saveClientInformation(client: OAuthClientInformationMixed): void {
    this.client = client;
  }

  // With no tokens to refresh, the SDK always asks the user.
  tokens(): undefined {
    return undefined;
  }

  saveTokens(tokens: OAuthTokens): void {
    this.received = tokens;
  }

  redirectToAuthorization(url: URL): Promise<void> {
    const { browser, signal } = this.request;
    signal.throwIfAborted();
    this.requestedScope = url.searchParams.get('scope') ?? undefined;
    return untilAborted(browser.open(assertSafeUrl(url.href)), signal);
  }

  saveCodeVerifier(verifier: string): void {
    this.verifier = verifier;
  }

  codeVerifier(): string {
    return this.verifier;
  }

  saveResourceUrl(resource: string): void {
    this.resource = resource;
  }

  saveDiscoveryState(discovery: OAuthDiscoveryState): void {
    this.discovery = discovery;
  }

  discoveryState(): OAuthDiscoveryState | undefined {
    return this.discovery;
  }

  private get issuer(): string {
    return this.discovery?.authorizationServerMetadata?.issuer ?? this.discovery?.authorizationServerUrl ?? '';
  }

  private knownClient(): OAuthClientInformationMixed | undefined {
    const { issuer } = this;
    const { earlier, launch } = this.request;
    const { clientId, clientSecret } = launch.oauth;
    if (clientId) {
      if (earlier?.client.client_id === clientId && earlier.issuer !== issuer) {
        const message = t(
          'The server now signs in at {0}, and its client belongs to {1}.',
          oneLine(issuer),
          earlier.issuer,
        );
        throw new HostError('invalid', message, { nextStep: t('If you expect this, sign out and sign in again.') });
      }
      const client = { client_id: clientId, client_secret: clientSecret, issuer };
      return client;
    }
    // An issuer that has forgotten a client shows the user a dead end, so only one that works right now is reused.
    const works = this.request.challenge.isStepUp && !this.registerAnew;
    if (works && earlier?.issuer === issuer && earlier.redirectUrl === this.redirectUrl) return earlier.client;
    this.assertCanRegister();
    return undefined;
  }

  private assertCanRegister(): void {
    const metadata = this.discovery?.authorizationServerMetadata;
    if (!metadata || metadata.registration_endpoint) return;
    if (this.clientMetadataUrl && metadata.client_id_metadata_document_supported) return;
    throw new HostError('invalid', t('{0} does not register clients by itself.', oneLine(this.issuer)), {
      nextStep: t('Register one there, and put its id in "oauth.clientId".'),
    });
  }
}
