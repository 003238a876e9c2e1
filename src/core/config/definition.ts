import { isObject } from '../base/json';
import { t } from '../base/l10n';
import { type Definition, type FieldName, isFieldName, READERS } from './fields';
import { atField, SettingError } from './setting-error';
import { type Field, fieldsOf, misspeltAs } from './spellings';

const STDIO_FIELDS = ['args', 'cwd', 'env', 'envFile', 'framing'] as const;
const HTTP_FIELDS = ['headers', 'oauth'] as const;
const AUTO_APPROVALS = new Set(['autoApprove', 'alwaysAllow', 'trust']);
const LIKELY_MILLISECONDS = 10_000;

export interface Reading {
  /** The fields that could be read. */
  definition: Definition;
  errors: SettingError[];
  warnings: SettingError[];
}

export function readDefinition(entry: unknown): Reading {
  const reading: Reading = { definition: {}, errors: [], warnings: [] };
  if (!isObject(entry)) {
    reading.errors.push(new SettingError(t('A server must be an object with a "command" or a "url".')));
    return reading;
  }
  for (const field of fieldsOf(entry)) {
    try {
      if (isFieldName(field.name)) readField(field.name, field, reading.definition);
      else reading.warnings.push(ignoredField(field));
    } catch (error) {
      reading.errors.push(error as SettingError);
    }
  }
  const conflict = reading.errors.length === 0 && transportFault(reading.definition);
  if (conflict) reading.errors.push(conflict);
  reading.warnings.push(...doubts(reading.definition));
  return reading;
}

function readField(name: FieldName, { value, path }: Field, definition: Definition): void {
  // Other hosts write these for "not set".
  if (value === null || value === undefined || (value === '' && ['type', 'cwd', 'envFile'].includes(name))) return;
  if (name in definition) throw new SettingError(t('"{0}" is given twice, once as "{1}".', name, path.join('.')), path);
  Object.assign(definition, { [name]: atField(path, () => READERS[name](value, path.join('.'))) });
}

/** Throws for a misspelt field, because running without it would not be what the user meant. */
function ignoredField({ name, value, path }: Field): SettingError {
  const meant = name === 'enabled' ? 'disabled' : misspeltAs(name, Object.keys(READERS));
  if (meant && value !== null) throw new SettingError(t('Unknown field "{0}". Did you mean "{1}"?', name, meant), path);
  const message = AUTO_APPROVALS.has(name)
    ? t('"{0}" is left out: tools run without asking only by a grant or a rule in "mcpHost.approvals".', name)
    : t('Unknown field "{0}" is left out.', name);
  return new SettingError(message, path);
}

function transportFault({ command, url, type }: Definition): SettingError | undefined {
  if (!command && !url) return new SettingError(t('The server needs a "command" or a "url".'));
  if (command && url) return new SettingError(t('The server has both a "command" and a "url". Remove one.'), ['url']);
  if (command && /^https?:\/\//i.test(command)) {
    return new SettingError(t('"command" holds an address. Put it in "url".'), ['command']);
  }
  if (type && (type === 'stdio') !== Boolean(command)) {
    return new SettingError(t('The type "{0}" needs a "{1}".', type, command ? 'url' : 'command'), ['type']);
  }
  return undefined;
}

function doubts(definition: Definition): SettingError[] {
  const [unused, needs] = definition.url ? [STDIO_FIELDS, 'command'] : [HTTP_FIELDS, 'url'];
  const found = unused
    .filter((name) => Object.keys(definition[name] ?? {}).length > 0)
    .map((name) => new SettingError(t('"{0}" has no effect on a server without a "{1}".', name, needs), [name]));
  if (definition.timeout && definition.timeout >= LIKELY_MILLISECONDS) {
    const hours = Math.round(definition.timeout / 3600);
    found.push(new SettingError(t('"timeout" is in seconds, so this is about {0} hours.', hours), ['timeout']));
  }
  return found;
}
