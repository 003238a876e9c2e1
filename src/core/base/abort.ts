import { HostError } from './errors';
import { t } from './l10n';

export function cancelledError(): HostError {
  return new HostError('cancelled', t('The request was cancelled.'));
}

/** Stops waiting when `signal` aborts. The work itself goes on, because others may share it. */
export function untilAborted<T>(work: PromiseLike<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(cancelledError());
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}
