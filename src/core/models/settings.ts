import { HostError, messageOf } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import type { ModelSettings } from './types';
import { endpointUrl } from './url';

export const DEFAULT_CONTEXT_WINDOW = 32_768;
export const MIN_CONTEXT_WINDOW = 1024;
const FIELDS = ['url', 'model', 'contextWindow', 'maxOutputTokens', 'images', 'tools'];

/** Reads `mcpHost.models`. An entry that cannot be read is named in `problems`, and the others stay. */
export function readModelSettings(value: unknown): { models: ModelSettings[]; problems: string[] } {
  if (value === undefined || value === null) return { models: [], problems: [] };
  if (!isObject(value)) {
    return { models: [], problems: [t('"mcpHost.models" must be an object with an entry for each model name.')] };
  }
  const models: ModelSettings[] = [];
  const problems: string[] = [];
  for (const [name, entry] of Object.entries(value)) {
    try {
      models.push(readModelEntry(name, entry));
    } catch (error) {
      problems.push(t('The model "{0}" in "mcpHost.models" is left out. {1}', name, messageOf(error)));
    }
  }
  return { models, problems };
}

export function readModelEntry(name: string, entry: unknown): ModelSettings {
  if (!name.trim()) throw new HostError('invalid', t('It needs a name.'));
  if (!isObject(entry)) throw new HostError('invalid', t('It must be an object with "url" and "model".'));
  refuseUnknownFields(entry);
  const contextWindow = count(entry, 'contextWindow', MIN_CONTEXT_WINDOW) ?? DEFAULT_CONTEXT_WINDOW;
  const maxOutputTokens = count(entry, 'maxOutputTokens', 1);
  if (maxOutputTokens !== undefined && maxOutputTokens >= contextWindow) {
    throw new HostError(
      'invalid',
      t('"maxOutputTokens" must be less than "contextWindow", which is {0}.', contextWindow),
    );
  }
  return {
    name,
    url: endpointUrl(text(entry, 'url')),
    model: text(entry, 'model'),
    contextWindow,
    maxOutputTokens,
    images: flag(entry, 'images') ?? false,
    tools: flag(entry, 'tools') ?? true,
  };
}

/** The window holds the request and the answer together. */
export function splitWindow(settings: ModelSettings): { maxInputTokens: number; maxOutputTokens: number } {
  const maxOutputTokens = settings.maxOutputTokens ?? Math.min(8192, Math.floor(settings.contextWindow / 4));
  return { maxInputTokens: settings.contextWindow - maxOutputTokens, maxOutputTokens };
}

function refuseUnknownFields(entry: JsonObject): void {
  const unknown = Object.keys(entry).find((field) => !FIELDS.includes(field));
  if (unknown === undefined) return;
  throw new HostError(
    'invalid',
    /(key|token|secret)$/i.test(unknown)
      ? t('Keys are not read from settings. Remove "{0}" and run "MCP Host: Set a Model\'s API Key".', unknown)
      : t('"{0}" is not one of its fields: {1}.', unknown, FIELDS.join(', ')),
  );
}

function text(entry: JsonObject, field: string): string {
  const value = entry[field];
  if (typeof value === 'string' && value.trim()) return value.trim();
  throw new HostError('invalid', t('It needs "{0}", as text.', field));
}

function count(entry: JsonObject, field: string, least: number): number | undefined {
  const value = entry[field] ?? undefined;
  if (value === undefined || (typeof value === 'number' && Number.isSafeInteger(value) && value >= least)) return value;
  throw new HostError(
    'invalid',
    t('"{0}" must be a whole number of tokens, at least {1}, without quotes.', field, least),
  );
}

function flag(entry: JsonObject, field: string): boolean | undefined {
  const value = entry[field] ?? undefined;
  if (value === undefined || typeof value === 'boolean') return value;
  throw new HostError('invalid', t('"{0}" must be true or false, without quotes.', field));
}
