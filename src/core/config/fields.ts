import { isObject } from '../base/json';
import { t } from '../base/l10n';
import { atField, SettingError } from './setting-error';
import { bare, transportOf } from './spellings';
import type { OAuthSettings } from './types';

/** Reads one field as typed, or throws what is wrong with it. */
type Reader<T> = (value: unknown, field: string) => T;

const text: Reader<string> = (value, field) => {
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new SettingError(t('A number in "{0}" is too long to read exactly. Put it in quotes.', field));
  }
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  if (typeof value !== 'string' || value.includes('\0')) throw new SettingError(t('"{0}" must be text.', field));
  return value;
};

const word: Reader<string> = (value, field) => {
  if (typeof value !== 'string') throw new SettingError(t('"{0}" must be text.', field));
  if (!value.trim()) throw new SettingError(t('"{0}" is empty.', field));
  return text(value, field).trim();
};

function listOf(read: Reader<string>): Reader<string[]> {
  return (value, field) => {
    if (!Array.isArray(value)) throw new SettingError(t('"{0}" must be a list, such as ["a", "b"].', field));
    return value.map((item, index) => atField([index], () => read(item, `${field}[${index}]`)));
  };
}

function mapOf(legalName: RegExp): Reader<Record<string, string>> {
  return (value, field) => {
    if (!isObject(value)) throw new SettingError(t('"{0}" must be an object of names and values.', field));
    const pairs = Object.entries(value)
      .filter(([, item]) => item !== null)
      .map(([key, item]): [string, string] => {
        if (!legalName.test(key.trim())) {
          throw new SettingError(t('A name in "{0}" is empty or has a character that names cannot have.', field), [
            key,
          ]);
        }
        return [key.trim(), atField([key], () => text(item, `${field}.${key}`))];
      });
    return Object.fromEntries(pairs);
  };
}

function oneOf<const T extends string>(...choices: T[]): Reader<T> {
  return (value, field) => {
    const choice = choices.find((known) => bare(known) === bare(word(value, field)));
    if (!choice) throw new SettingError(t('"{0}" must be one of: {1}.', field, choices.join(', ')));
    return choice;
  };
}

const flag: Reader<boolean> = (value, field) => {
  if (typeof value === 'boolean') return value;
  return oneOf('true', 'false')(text(value, field), field) === 'true';
};

const positiveNumber: Reader<number> = (value, field) => {
  const number = typeof value === 'string' ? Number(value) : value;
  if (typeof number !== 'number' || !(number > 0)) throw new SettingError(t('"{0}" must be a number above 0.', field));
  return number;
};

const OAUTH_READERS: { [Name in keyof OAuthSettings]-?: Reader<OAuthSettings[Name]> } = {
  clientId: (value, field) => word(text(value, field), field),
  clientSecret: word,
  clientMetadataUrl: word,
  scopes: (value, field) => (typeof value === 'string' ? value.trim().split(/\s+/) : listOf(word)(value, field)),
  callbackPort: (value, field) => {
    const port = positiveNumber(value, field);
    if (!Number.isInteger(port) || port > 65535) throw new SettingError(t('"{0}" must be a port number.', field));
    return port;
  },
};

/** Our name for an OAuth field, which other hosts write as `client_id` or `CLIENT_ID`. */
export function oauthFieldOf(key: string): keyof OAuthSettings | undefined {
  return (Object.keys(OAUTH_READERS) as (keyof OAuthSettings)[]).find((name) => bare(name) === bare(key));
}

const oauth: Reader<OAuthSettings> = (value, field) => {
  if (!isObject(value)) throw new SettingError(t('"{0}" must be an object of names and values.', field));
  const pairs = Object.entries(value).map(([key, item]) => {
    const name = oauthFieldOf(key);
    if (name) return [name, atField([key], () => OAUTH_READERS[name](item, `${field}.${key}`))];
    const known = Object.keys(OAUTH_READERS).join(', ');
    throw new SettingError(t('"{0}" has no field "{1}". Its fields are: {2}.', field, key, known), [key]);
  });
  return Object.fromEntries(pairs) as OAuthSettings;
};

export const READERS = {
  type: (value, field) => transportOf(word(value, field)) ?? oneOf('stdio', 'http', 'sse')(value, field),
  command: word,
  args: listOf(text),
  cwd: word,
  env: mapOf(/^[^=\0]+$/),
  envFile: word,
  framing: oneOf('lines', 'headers'),
  url: word,
  headers: mapOf(/^[\w!#$%&'*+.^`|~-]+$/),
  oauth,
  timeout: positiveNumber,
  start: oneOf('onDemand', 'eager'),
  roots: (value, field) => (typeof value === 'boolean' ? value : listOf(word)(value, field)),
  includeTools: listOf(word),
  excludeTools: listOf(word),
  disabled: flag,
} satisfies Record<string, Reader<unknown>>;

export type FieldName = keyof typeof READERS;

/** One server's entry, checked, with its variables still in place. */
export type Definition = { [Name in FieldName]?: ReturnType<(typeof READERS)[Name]> };

export function isFieldName(name: string): name is FieldName {
  return Object.hasOwn(READERS, name);
}
