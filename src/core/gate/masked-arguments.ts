import { HostError } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { MASK, type Redactor } from '../base/redactor';

export function holdsMask(args: unknown): boolean {
  return JSON.stringify(args).includes(MASK);
}

export function refuseMask(args: unknown): void {
  if (holdsMask(args)) {
    throw new HostError('invalid', t('{0} stands for a hidden secret. Replace it with the value to send.', MASK));
  }
}

/** The user edits masked arguments. Each masked value that they left alone gets its secret back. */
export function restoreSecrets(edited: JsonObject, original: JsonObject, redactor: Redactor): JsonObject {
  if (redactor.json(original) === original) return edited;
  const restore = (now: unknown, before: unknown): unknown => {
    if (Array.isArray(now))
      return now.map((item, index) => restore(item, Array.isArray(before) ? before[index] : null));
    if (isObject(now)) {
      const earlier = Object.entries(isObject(before) ? before : {});
      const byShownKey = new Map(earlier.map((entry) => [redactor.text(entry[0]), entry]));
      return Object.fromEntries(
        Object.entries(now).map(([key, item]) => {
          const [realKey, realItem] = byShownKey.get(key) ?? [];
          return [realKey ?? restore(key, null), restore(item, realItem)];
        }),
      );
    }
    if (now === redactor.json(before)) return before;
    refuseMask(now);
    return now;
  };
  return restore(edited, original) as JsonObject;
}
