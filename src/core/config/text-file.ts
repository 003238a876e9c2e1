import { readFileSync, statSync } from 'node:fs';
import { HostError, messageOf } from '../base/errors';
import { t } from '../base/l10n';

/** Reads UTF-8, with or without a byte order mark. Errors name the file. */
export function readTextFile(file: string, limitMegabytes: number): string {
  const refuse = (message: string): HostError => new HostError('invalid', message);
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) throw refuse(t('The file {0} does not exist.', file));
    // A pipe or a device would never end.
    if (!stats.isFile()) throw refuse(t('{0} is not a file.', file));
    if (stats.size > limitMegabytes * 2 ** 20) throw refuse(t('{0} is larger than {1} MB.', file, limitMegabytes));
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    if (error instanceof HostError) throw error;
    if ((error as NodeJS.ErrnoException).code === 'ERR_ENCODING_INVALID_ENCODED_DATA') {
      throw refuse(t('{0} is not UTF-8 text. Save it as UTF-8.', file));
    }
    throw refuse(t('{0} cannot be read: {1}', file, messageOf(error)));
  }
}
