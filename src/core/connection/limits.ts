import { HostError } from '../base/errors';
import { t } from '../base/l10n';

export const MAX_MESSAGE_BYTES = 100 * 1024 * 1024;
export const MAX_LIST_ITEMS = 200_000;
/** Pages in a row that add no item. */
export const MAX_IDLE_PAGES = 100;
export const MAX_NESTING = 256;
export const MAX_NOTIFICATIONS_PER_SECOND = 5000;
/** How often one call may come back asking for input. */
export const MAX_INPUT_ROUNDS = 100;
/** Tasks that we run or remember for one server. */
export const MAX_SERVED_TASKS = 100;
export const MAX_LOG_LINE_LENGTH = 8192;

export function messageTooLarge(): HostError {
  return new HostError(
    'limit',
    t('The server sent a message larger than the limit of {0} MB.', MAX_MESSAGE_BYTES / 1024 / 1024),
    { nextStep: t('Ask for less at a time.') },
  );
}

export function nestedTooDeeply(): HostError {
  return new HostError('limit', t('The server sent data nested deeper than the limit of {0} levels.', MAX_NESTING));
}

export function isTooDeep(value: unknown, levels = MAX_NESTING): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const item of Array.isArray(value) ? value : Object.values(value)) {
    if (isTooDeep(item, levels - 1)) return true;
  }
  return false;
}

export class NotificationRate {
  private secondEnds = 0;
  private count = 0;

  /** `passed` is told once in each second that goes over the limit. */
  constructor(private readonly passed: (warning: string) => void) {}

  admit(): boolean {
    const now = performance.now();
    if (now >= this.secondEnds) {
      this.secondEnds = now + 1000;
      this.count = 0;
    }
    if (++this.count === MAX_NOTIFICATIONS_PER_SECOND + 1) {
      this.passed(
        t(
          'The server sent more than the limit of {0} notifications a second. Some of its output is skipped.',
          MAX_NOTIFICATIONS_PER_SECOND,
        ),
      );
    }
    return this.count <= MAX_NOTIFICATIONS_PER_SECOND;
  }
}
