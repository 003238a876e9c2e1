import { parse, type ParseError } from 'jsonc-parser';
import { HostError } from '../base/errors';
import { t } from '../base/l10n';

/** JSON with comments and trailing commas. The error names `label` and a place, and quotes nothing. */
export function parseJsonc(text: string, label: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (!errors[0]) return value;
  const lines = text.slice(0, errors[0].offset).split(/\r\n?|\n/);
  const column = lines.at(-1)!.length + 1;
  throw new HostError('invalid', t('{0} is not valid JSON at line {1}, column {2}.', label, lines.length, column));
}
