import {
  auth,
  computeScopeUnion,
  OAuthError,
  validateAuthorizationResponseIssuer,
  type OAuthDiscoveryState,
} from '@modelcontextprotocol/client';
import { randomUUID } from 'node:crypto';
import { cancelledError, untilAborted } from '../../base/abort';
import { HostError, messageOf } from '../../base/errors';
import { t } from '../../base/l10n';
import { oneLine } from '../../base/text';
import { Flow, type Granted, type SignInRequest } from './flow';
import { oauthFetch } from './oauth-fetch';

const PATIENCE_MINUTES = 10;

/** The authorisation code flow. It stores nothing, so a sign-in that fails leaves the earlier one as it was. */
export async function signIn(request: SignInRequest): Promise<Granted> {
  const patience = AbortSignal.timeout(PATIENCE_MINUTES * 60_000);
  const signal = AbortSignal.any([request.signal, patience]);
  try {
    return await attempt({ ...request, signal }).catch((error: unknown) => {
      const forgotten = error instanceof OAuthError && ['invalid_client', 'unauthorized_client'].includes(error.code);
      if (!forgotten || request.launch.oauth.clientId) throw error;
      return attempt({ ...request, signal }, { registerAnew: true });
    });
  } catch (error) {
    if (request.signal.aborted) throw cancelledError();
    if (patience.aborted)
      throw new HostError('timeout', t('Sign-in was not finished in {0} minutes.', PATIENCE_MINUTES));
    if (error instanceof HostError) throw error;
    throw new HostError('unavailable', t('Sign-in failed: {0}', oneLine(messageOf(error), 400)));
  }
}

async function attempt(request: SignInRequest, { registerAnew = false } = {}): Promise<Granted> {
  const { launch, challenge, earlier, browser, signal } = request;
  const state = randomUUID();
  let answered: (query: URLSearchParams) => void;
  const answer = new Promise<URLSearchParams>((resolve) => (answered = resolve));
  const onAnswer = (query: URLSearchParams): boolean => {
    if (query.get('state') !== state) return false;
    answered(query);
    return true;
  };
  const callback = await browser.listen(onAnswer, {
    port: launch.oauth.callbackPort,
    earlierUrl: earlier?.redirectUrl,
  });
  try {
    const flow = new Flow(request, callback.url, state, registerAnew);
    const configured = launch.oauth.scopes?.join(' ');
    const asked = configured && !challenge.isStepUp ? undefined : challenge.scope;
    const options = {
      serverUrl: launch.url,
      resourceMetadataUrl: challenge.resourceMetadataUrl,
      scope: computeScopeUnion(configured, challenge.isStepUp ? earlier?.scope : undefined, asked),
      fetchFn: oauthFetch({ serverUrl: launch.url, signal }),
    };
    await auth(flow, options);
    const query = await untilAborted(answer, signal);
    const iss = query.get('iss') ?? undefined;
    await auth(flow, { ...options, iss, authorizationCode: codeOf(query, flow.discoveryState()) });
    return flow.granted();
  } finally {
    callback.dispose();
  }
}

function codeOf(query: URLSearchParams, discovery: OAuthDiscoveryState | undefined): string {
  const metadata = discovery?.authorizationServerMetadata;
  // An error from another issuer is not to be believed either.
  validateAuthorizationResponseIssuer({
    iss: query.get('iss') ?? undefined,
    expectedIssuer: metadata?.issuer,
    issParameterSupported: metadata?.authorization_response_iss_parameter_supported === true,
  });
  const code = query.get('code');
  if (code) return code;
  const error = query.get('error') ?? 'invalid_request';
  if (error === 'access_denied') throw new HostError('denied', t('Sign-in was declined in the browser.'));
  throw new OAuthError(error, query.get('error_description') ?? error);
}
