import { HostError, messageOf } from '../base/errors';
import { t } from '../base/l10n';
import type { SettingPath } from './types';

/** A fault in one server's entry. `path` starts at the entry. */
export class SettingError extends HostError {
  constructor(
    message: string,
    readonly path: SettingPath = [],
  ) {
    super('invalid', message, { nextStep: t('Correct the entry in the "mcpHost.servers" setting.') });
  }
}

/** Blames whatever `read` throws on the field at `path`. */
export function atField<T>(path: SettingPath, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new SettingError(messageOf(error), [...path, ...(error instanceof SettingError ? error.path : [])]);
  }
}
