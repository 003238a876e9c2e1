import { statusText } from '../../core/gate/record/wording';
import type { OutcomeStatus } from '../../core/gate/types';

/** `icon` is a codicon's id. With no status, the request is running or its window closed first. */
export function statusLook(status: OutcomeStatus | undefined, running = false): { label: string; icon: string } {
  const label = statusText(status, running);
  if (!status) return { label, icon: running ? 'loading~spin' : 'question' };
  if (status === 'denied' || status === 'cancelled') return { label, icon: 'circle-slash' };
  return { label, icon: status === 'done' ? 'pass' : 'error' };
}
