import { parse } from 'dotenv';
import { t } from '../base/l10n';
import { SettingError } from './setting-error';
import { readTextFile } from './text-file';

const LIMIT_MEGABYTES = 1;
const NAME = String.raw`^[^\S\n]*(?:export[^\S\n]+)?[\w.-]+[^\S\n]*(?:=|:[^\S\n])`;
const QUOTED_VALUE = new RegExp(String.raw`(${NAME})[^\S\n]*(["'\`])(?:\\\2|(?!\2)[^])*\2(?=[^\S\n]*(?:#|$))`, 'gm');
const ASSIGNMENT = new RegExp(`${NAME}(.*)`, 's');

export function readEnvFile(file: string): Record<string, string> {
  const text = readTextFile(file, LIMIT_MEGABYTES).replace(/\r\n?/g, '\n');
  refuseUnclearLines(text, file);
  // The default parser takes seconds over a long run of blank lines.
  return parse(text, { fast: true });
}

/** The parser skips or cuts such lines without a word. Messages never quote a line, which may hold a token. */
function refuseUnclearLines(text: string, file: string): void {
  const unquoted = text.replace(QUOTED_VALUE, (all, name: string) => name + all.replace(/[^\n]/g, '') + ' ');
  for (const [index, line] of unquoted.split('\n').entries()) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    const value = ASSIGNMENT.exec(line)?.[1];
    if (value === undefined || line.includes('\0')) {
      throw new SettingError(t('Line {0} of {1} is not of the form NAME=value.', index + 1, file));
    }
    if (/^\s*["'`“‘]/.test(value)) {
      throw new SettingError(t('Line {0} of {1} has a quote that is not closed, or a curly one.', index + 1, file));
    }
    if (/^(?:[^#]*[^#\s])?#/.test(value)) {
      throw new SettingError(t('Line {0} of {1} has "#" in a value. Put the value in quotes.', index + 1, file));
    }
  }
}
