import { t } from '../../core/base/l10n';
import type { Server } from '../../core/servers/types';
import { awaitingConsent } from '../launch-consent';
import { countsOf, errorOf, evidenceOf, lookOf } from '../server-state';
import { plainLabel } from '../text';
import type { Answer } from './answer';

function writeState(answer: Answer, server: Server, withEvidence: boolean): void {
  const { label, icon } = lookOf(server.state);
  const error = errorOf(server);
  const details = error
    ? [error.message, error.diagnosis.nextStep]
    : [server.state.kind === 'needsConsent' ? evidenceOf(server) : countsOf(server)];
  const lines = details.flatMap((text) => (text ? [answer.plain(text, 1000)] : []));
  // An answer is written once, so a spinner in it would turn for ever.
  answer.line(icon.replace('~spin', ''), [`**${answer.plain(server.name)}** · ${label}`, ...lines].join('  \n'));
  const evidence = evidenceOf(server);
  if (withEvidence && error && evidence) answer.code(evidence);
}

export function offerRemedies(answer: Answer, servers: readonly Server[]): void {
  const waiting = awaitingConsent(servers);
  if (waiting.length > 0) {
    answer.offer(t('Start Servers'), 'mcpHost.approveServers', waiting);
    answer.offer(t('Review…'), 'mcpHost.reviewServers', waiting);
  }
  for (const server of servers.filter(({ state }) => state.kind === 'needsSignIn')) {
    answer.offer(t('Sign In to {0}', plainLabel(server.name)), 'mcpHost.signIn', { server });
  }
  if (servers.some(({ state }) => state.kind === 'untrusted'))
    answer.offer(t('Manage Workspace Trust'), 'mcpHost.manageTrust');
  if (servers.length === 0) {
    answer.line('info', t('There are no servers yet.'));
    answer.offer(t('Start the Tour'), 'mcpHost.startTour');
    answer.offer(t('Add a Server'), 'mcpHost.addServer');
  }
}

export function writeServers(answer: Answer, servers: readonly Server[]): void {
  for (const server of servers) writeState(answer, server, true);
}

/** Names the servers that this answer had to do without. */
export function writeUnavailable(answer: Answer, servers: readonly Server[]): void {
  for (const server of servers) {
    const isLate = server.state.kind === 'starting' && !server.catalog;
    if (isLate || lookOf(server.state).needsAttention) writeState(answer, server, false);
  }
}
