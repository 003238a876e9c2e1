import type { Event } from '../../core/base/emitter';

const PATIENCE_MS = 20_000;

/** Looks now and after each event, and gives up in the end. */
export function waitFor<T>(changed: Event<unknown>, look: () => T | undefined): Promise<T | undefined> {
  return new Promise((resolve) => {
    const finish = (value: T | undefined): void => {
      clearTimeout(timer);
      subscription.dispose();
      resolve(value);
    };
    const check = (): void => {
      const value = look();
      if (value !== undefined) finish(value);
    };
    const timer = setTimeout(() => finish(undefined), PATIENCE_MS);
    const subscription = changed(check);
    check();
  });
}
