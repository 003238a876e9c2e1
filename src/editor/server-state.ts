import type { HostError } from '../core/base/errors';
import { isObject } from '../core/base/json';
import { t } from '../core/base/l10n';
import type { LaunchPlan } from '../core/config/types';
import type { Server, ServerState } from '../core/servers/types';

export interface StateLook {
  label: string;
  icon: string;
  color?: string;
  /** The user has something to do before the server can be used. */
  needsAttention?: boolean;
}

export function lookOf(state: ServerState): StateLook {
  const warning = { color: 'list.warningForeground', needsAttention: true };
  switch (state.kind) {
    case 'running':
      return { label: t('running'), icon: 'pass-filled', color: 'testing.iconPassed' };
    case 'starting':
      return { label: t('starting…'), icon: 'loading~spin' };
    case 'stopped':
      return { label: t('stopped, starts when needed'), icon: 'circle-large-outline' };
    case 'disabled':
      return { label: t('disabled'), icon: 'circle-slash' };
    case 'untrusted':
      return { label: t('waits for you to trust this workspace'), icon: 'workspace-untrusted', ...warning };
    case 'needsConsent':
      return { label: t('waits for your consent'), icon: 'question', ...warning };
    case 'needsSignIn':
      return { label: t('needs sign-in'), icon: 'key', ...warning };
    case 'failed': {
      const label = state.retrying ? t('failed, will try again') : t('failed');
      return { label, icon: 'error', color: 'list.errorForeground', needsAttention: true };
    }
  }
}

export function errorOf({ state }: Server): HostError | undefined {
  return 'error' in state ? state.error : undefined;
}

/** The command or URL, led by the names of whatever else decides what it does, so that no shortening hides them. */
export function launchText({ summary, review }: LaunchPlan): string {
  const extras = [
    ...Object.keys(isObject(review.env) ? review.env : {}),
    ...['envFile', 'headers', 'rootsOutsideWorkspace'].filter((field) => field in review),
  ];
  return extras.length > 0 ? `[${extras.join(', ')}] ${summary}` : summary;
}

/** What was run and how it ended, as a terminal would show it. */
export function evidenceOf(server: Server): string | undefined {
  const { target = server.plan && launchText(server.plan), exit, stderr = [] } = errorOf(server)?.diagnosis ?? {};
  const ending =
    typeof exit === 'string' ? t('Ended by {0}', exit) : exit === undefined ? '' : t('Exit code {0}', exit);
  return [target, ...stderr, ending].filter(Boolean).join('\n') || undefined;
}

export function countsOf({ catalog, enabledTools }: Server): string | undefined {
  return (
    catalog &&
    t('Tools: {0}, prompts: {1}, resources: {2}', enabledTools.size, catalog.prompts.length, catalog.resources.length)
  );
}
