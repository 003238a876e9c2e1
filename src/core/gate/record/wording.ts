import type { Origin } from '../../base/caller';
import { t } from '../../base/l10n';
import type { Decision, OutcomeStatus, RequestKind } from '../types';

export function kindText(kind: RequestKind): string {
  return { tool: t('Tool call'), read: t('Resource read'), sampling: t('Model request') }[kind];
}

export function originText(origin: Origin): string {
  return {
    chat: t('From chat'),
    manual: t('Run by hand'),
    again: t('Run again'),
    api: t('From another extension'),
    agent: t('From another agent'),
    server: t('From the server'),
  }[origin];
}

export function statusText(status: OutcomeStatus | undefined, running = false): string {
  if (!status) return running ? t('Running') : t('No outcome recorded');
  return {
    done: t('Done'),
    toolError: t('Failed'),
    serverError: t('Failed'),
    denied: t('Denied'),
    invalid: t('Invalid'),
    cancelled: t('Cancelled'),
    timeout: t('Timed out'),
    connectionLost: t('Outcome unknown'),
    unavailable: t('Unavailable'),
    needsSignIn: t('Needs sign-in'),
    limit: t('Over a limit'),
  }[status];
}

export function decisionText({ allowed, by, rule = '', scope }: Decision): string {
  if (by === 'host') return t('Not sent');
  if (by === 'listing') return t('Allowed, because the server lists it');
  if (by === 'rule') return allowed ? t('Allowed by the rule: {0}', rule) : t('Denied by the rule: {0}', rule);
  if (by === 'grant') {
    return scope === 'chat' ? t('Allowed by your grant for the chat') : t('Allowed by your grant for the workspace');
  }
  const answers = {
    once: t('Allowed once by you'),
    chat: t('Allowed by you for the chat'),
    workspace: t('Allowed by you for the workspace'),
  };
  const answer = allowed ? answers[scope ?? 'once'] : t('Denied by you');
  return rule ? t('{0}, asked by the rule: {1}', answer, rule) : answer;
}
