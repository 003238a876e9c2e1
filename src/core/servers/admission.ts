import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import type { LaunchPlan } from '../config/types';
import type { LaunchConsent } from './launch-consent';
import type { Definition } from './reconcile';
import type { ServerState } from './types';

export type Admission = { plan: LaunchPlan } | { plan?: undefined; state: ServerState; error: HostError };

/** The one place that decides whether a server may be launched. */
export function admit({ entry, plan, problem }: Definition, trusted: boolean, consent: LaunchConsent): Admission {
  if (entry.policy.disabled) {
    const error = new HostError('unavailable', t('"{0}" is disabled.', entry.name), {
      nextStep: t('Remove "disabled" from its settings to use it.'),
    });
    return { state: { kind: 'disabled' }, error };
  }
  if (problem) {
    return {
      state: trusted ? { kind: 'failed', error: problem, retrying: false } : { kind: 'untrusted' },
      error: problem,
    };
  }
  if (!consent.allows(entry, plan)) {
    const error = new HostError('unavailable', t('"{0}" is waiting for your consent to start.', entry.name), {
      nextStep: t('Review it in the Servers view.'),
      target: plan.summary,
    });
    return { state: { kind: 'needsConsent' }, error };
  }
  return { plan };
}
