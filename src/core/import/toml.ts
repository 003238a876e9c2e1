import { parse, TomlError } from 'smol-toml';
import { HostError } from '../base/errors';
import { t } from '../base/l10n';

/** The parser's own message quotes the lines around the fault, which may hold a token. */
export function parseToml(text: string, label: string): unknown {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new HostError(
      'invalid',
      t('{0} is not valid TOML at line {1}, column {2}.', label, error.line, error.column),
    );
  }
}
