import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { readDefinition } from '../config/definition';
import { type Definition, isFieldName, oauthFieldOf } from '../config/fields';
import { fieldsOf } from '../config/spellings';
import { mapLaunchStrings } from '../config/strings';
import { convertVariables } from './foreign-variables';
import type { Dialect } from './hosts';

/** Fields that name environment variables, where we would write `${env:N}`. */
const BY_VARIABLE = ['env_vars', 'bearer_token_env_var', 'env_http_headers'];
const RELATIVE_PATH = /^(?:--?[\w-]+=)?(?:\.\.?(?:$|[/\\])|\w[\w./\\-]*\.(?:[cm]?[jt]s|py|jar|sh)$)/;

/** A server on its way into our settings. Its tokens are still in `definition`. */
export interface Converted {
  name: string;
  /** Absent when it cannot be converted, and then `notes` say why. */
  definition?: Definition;
  /** What was left out or changed. */
  notes: string[];
  /** The secrets that stand for values which the other host asked for. */
  asked: string[];
}

export interface Origin {
  dialect: Dialect;
  inputs?: unknown;
  environment: Readonly<Record<string, string | undefined>>;
}

export function convertServer(typedName: string, entry: unknown, origin: Origin): Converted {
  const notes = new Set<string>();
  const note = (message: string): void => void notes.add(message);
  const name = legalName(typedName);
  if (typedName && name !== typedName.trim()) note(t('It was named "{0}".', typedName));

  const reading = readDefinition(isObject(entry) ? inOurUnits(entry, origin.dialect, note) : entry);
  if (!isObject(entry) || reading.errors.length > 0) {
    return { name, notes: reading.errors.map(({ message }) => message), asked: [] };
  }
  for (const { message } of reading.warnings) note(message);

  const { dialect, inputs, environment } = origin;
  const asked: string[] = [];
  const convert = (text: string, ownNames: readonly string[] = []): string =>
    convertVariables(text, { kinds: dialect.variables, inputs, environment, ownNames, asked, note });
  const ownNames = Object.entries(reading.definition.env ?? {})
    .filter(([key, value]) => !value.includes(`{${key}`))
    .map(([key]) => key);
  const definition = mapLaunchStrings(reading.definition, (text, _name, field) =>
    convert(text, field === 'args' ? ownNames : []),
  );
  if (definition.envFile) definition.envFile = convert(definition.envFile);
  const pinned = 'httpUrl' in entry ? 'http' : dialect.untypedUrl;
  if (definition.url && pinned) definition.type ??= pinned;
  addNamedVariables(definition, entry, note);
  return { name, definition: withoutDefaults(definition), notes: [...notes], asked };
}

/** A user's server starts in the home folder, where a relative path would mean something else. */
export function anchored<T extends Converted>(server: T, cwd: string): T {
  const { definition } = server;
  const words = [definition?.command ?? '', ...(definition?.args ?? [])];
  if (!definition || definition.cwd || !words.some((word) => RELATIVE_PATH.test(word))) return server;
  const note = t('It has a relative path, so "cwd" is set to {0}.', cwd);
  return { ...server, definition: { ...definition, cwd }, notes: [...server.notes, note] };
}

/** Registries name servers like `io.github.acme/files`. */
function legalName(name: string): string {
  const parts = name.replace(/\p{C}/gu, '').split('/');
  return parts.map((part) => part.trim()).findLast(Boolean) ?? 'server';
}

function inOurUnits(entry: JsonObject, { timeoutUnit }: Dialect, note: (message: string) => void): JsonObject {
  const saysNothing = (value: unknown): boolean => !value || (typeof value === 'object' && !Object.keys(value).length);
  const kept = Object.entries(entry).flatMap(([key, value]): [string, unknown][] => {
    const name = fieldsOf({ [key]: value })[0]?.name ?? key;
    if (BY_VARIABLE.includes(key) || (key === 'source' && value === 'custom')) return [];
    if ((!isFieldName(name) && saysNothing(value)) || (key === 'url' && 'httpUrl' in entry)) return [];
    if (name === 'oauth') return [[key, knownOAuthFields(key, value, note)]];
    const inMilliseconds = timeoutUnit ? timeoutUnit === 'ms' : Number(value) >= 1000;
    return [[key, key === 'timeout' && inMilliseconds && Number(value) > 0 ? Number(value) / 1000 : value]];
  });
  return Object.fromEntries(kept);
}

function knownOAuthFields(field: string, value: unknown, note: (message: string) => void): JsonObject {
  if (!isObject(value)) {
    note(t('Unknown field "{0}" is left out.', field));
    return {};
  }
  const known = Object.entries(value).filter(([key]) => {
    if (!oauthFieldOf(key) && !(key === 'enabled' && value.enabled)) {
      note(t('Unknown field "{0}" is left out.', `${field}.${key}`));
    }
    return oauthFieldOf(key);
  });
  return Object.fromEntries(known);
}

function addNamedVariables(definition: Definition, entry: JsonObject, note: (message: string) => void): void {
  const add = (field: 'env' | 'headers', from: string, key: string, variable: unknown, prefix = ''): void => {
    if (typeof variable !== 'string') return note(t('A part of "{0}" cannot be converted, and is left out.', from));
    // The other host passes a listed variable only when it is set.
    const value = field === 'env' ? `\${env:${variable}:-}` : `${prefix}\${env:${variable}}`;
    definition[field] = { [key]: value, ...definition[field] };
  };
  const { env_vars: variables = [], bearer_token_env_var: bearer, env_http_headers: headers = {} } = entry;
  for (const item of [variables].flat()) add('env', 'env_vars', String(item), item);
  if (bearer) add('headers', 'bearer_token_env_var', 'Authorization', bearer, 'Bearer ');
  for (const [key, item] of Object.entries(isObject(headers) ? headers : { '': undefined })) {
    add('headers', 'env_http_headers', key, item);
  }
}

function withoutDefaults(definition: Definition): Definition {
  const isDefault = ([field, value]: [string, unknown]): boolean => {
    if (field === 'includeTools') return (value as string[]).includes('*');
    if (field === 'roots') return value === true;
    const empty = typeof value === 'object' && Object.keys(value ?? {}).length === 0;
    return empty || value === false || (field === 'type' && value === 'stdio');
  };
  return Object.fromEntries(Object.entries(definition).filter((field) => !isDefault(field)));
}
