import { OAuthError, refreshAuthorization, type OAuthTokens } from '@modelcontextprotocol/client';
import { HostError, messageOf } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import type { OAuthSettings } from '../../config/types';
import type { Credentials } from './credential-store';
import { oauthFetch } from './oauth-fetch';

// Those of RFC 6749, and what some issuers say in their place.
const FINAL_ERROR = /^(invalid_|unauthorized|unsupported_grant_type|access_denied|bad_refresh_token|expired_token)/;

/** `undefined` when the issuer refuses for good. A failure that may pass is thrown, and signs nobody out. */
export async function refresh(
  credentials: Credentials,
  refreshToken: string,
  settings: OAuthSettings,
): Promise<Credentials | undefined> {
  const { issuer, metadata, resource, client } = credentials;
  try {
    const tokens = await refreshAuthorization(issuer, {
      metadata,
      resource,
      refreshToken,
      // The secret in the settings may have been rotated since.
      clientInformation:
        client.client_id === settings.clientId ? { ...client, client_secret: settings.clientSecret } : client,
      fetchFn: oauthFetch(),
    });
    return { ...credentials, ...fromTokens(tokens, credentials.scope) };
  } catch (error) {
    if (error instanceof OAuthError && FINAL_ERROR.test(error.code)) return undefined;
    throw new HostError('unavailable', t('The sign-in could not be renewed: {0}', oneLine(messageOf(error))), {
      nextStep: t('Try again in a moment. You are still signed in.'),
    });
  }
}

export function fromTokens(
  tokens: OAuthTokens,
  requestedScope: string | undefined,
): Pick<Credentials, 'accessToken' | 'refreshToken' | 'expiresAt' | 'scope'> {
  return {
    accessToken: tokens.access_token,
    refreshToken: tokens.refresh_token,
    expiresAt: tokens.expires_in ? Date.now() + tokens.expires_in * 1000 : undefined,
    scope: tokens.scope ?? requestedScope,
  };
}
