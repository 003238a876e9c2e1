import type { HostError } from '../base/errors';
import type { LaunchPlan } from '../config/types';

const BACKOFF_MS = [0, 500, 1000, 2000];
const STABLE_AFTER_MS = 60_000;
/** Windows takes about two seconds for each address to report a refused connection. */
const QUICK_FAILURE_MS = 5000;

/** Counts crashes in a row. A server that answers a request, or stays up for a minute, starts from nothing again. */
export class RestartPolicy {
  private crashes = 0;

  get recovering(): boolean {
    return this.crashes > 0;
  }

  reset(): void {
    this.crashes = 0;
  }

  /** How long to wait before the next start, or `undefined` to give up. */
  crashed(uptimeMs: number): number | undefined {
    if (uptimeMs >= STABLE_AFTER_MS) this.reset();
    return BACKOFF_MS[this.crashes++];
  }
}

/** A remote server comes back by itself, and asking one that refuses at once makes nobody wait. */
export function worthAskingAgain(plan: LaunchPlan, error: HostError, attemptMs: number): boolean {
  const passing = error.code === 'unavailable' || error.code === 'needsSignIn';
  return plan.kind === 'http' && passing && attemptMs < QUICK_FAILURE_MS;
}
