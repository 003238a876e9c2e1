import { isObject, type JsonObject } from '../base/json';
import type { SettingPath } from './types';

/** Keys under which other hosts keep their servers. */
const WRAPPERS = new Set(['mcpServers', 'servers', 'context_servers', 'mcp_servers', 'mcp', 'mcpHost.servers']);

/** Other hosts' names for our fields, where the meaning is the same. */
const FIELD_ALIASES = new Map(
  Object.entries({
    serverUrl: 'url',
    httpUrl: 'url',
    transport: 'type',
    transportType: 'type',
    cmd: 'command',
    arguments: 'args',
    environment: 'env',
    workingDirectory: 'cwd',
    http_headers: 'headers',
    auth: 'oauth',
    tools: 'includeTools',
    enabled_tools: 'includeTools',
    disabledTools: 'excludeTools',
    disabled_tools: 'excludeTools',
    tool_timeout_sec: 'timeout',
  }),
);

const TRANSPORTS = new Map<string, 'stdio' | 'http' | 'sse'>([
  ['stdio', 'stdio'],
  ['local', 'stdio'],
  ['http', 'http'],
  ['streamablehttp', 'http'],
  ['remote', 'http'],
  ['sse', 'sse'],
]);

/** Drops what people vary in a name: case, spaces, `-` and `_`. */
export function bare(word: string): string {
  return word.toLowerCase().replace(/[\s_-]/g, '');
}

export function transportOf(word: string): 'stdio' | 'http' | 'sse' | undefined {
  return TRANSPORTS.get(bare(word));
}

export interface Field {
  name: string;
  value: unknown;
  /** Where it was typed, from the entry. */
  path: SettingPath;
}

/** An entry's fields under our names, with other hosts' nesting undone. */
export function fieldsOf(entry: JsonObject): Field[] {
  return Object.entries(entry).flatMap(([key, value]): Field[] => {
    if ((key === 'transport' || key === 'command') && isObject(value)) {
      return fieldsOf(value).map((field) => ({
        name: field.name === 'path' ? 'command' : field.name,
        value: field.value,
        path: [key, ...field.path],
      }));
    }
    if (key === 'enabled' && typeof value === 'boolean') return [{ name: 'disabled', value: !value, path: [key] }];
    return [{ name: FIELD_ALIASES.get(key) ?? key, value, path: [key] }];
  });
}

export function isServerEntry(value: unknown): value is JsonObject {
  return (
    isObject(value) &&
    fieldsOf(value).some((field) => (field.name === 'command' || field.name === 'url') && !isObject(field.value)) &&
    // A server that is itself named "command" has a field of that name too.
    !(isObject(value.command) && 'command' in value.command)
  );
}

function isWrapper(key: string, value: unknown): value is JsonObject {
  return WRAPPERS.has(key) && isObject(value) && Object.values(value).every((item) => typeof item === 'object');
}

export interface NamedEntry {
  name: string;
  value: unknown;
  path: SettingPath;
}

/** The entries of a map of servers, through any wrapper that was pasted with them. */
export function namedEntries(servers: JsonObject, parent: SettingPath = []): NamedEntry[] {
  return Object.entries(servers).flatMap(([name, value]) => {
    const path = [...parent, name];
    if (name === 'inputs' && Array.isArray(value)) return [];
    const holdsServers =
      isObject(value) &&
      !isServerEntry(value) &&
      (isWrapper(name, value) || Object.entries(value).some(([key, inner]) => isWrapper(key, inner)));
    return holdsServers ? namedEntries(value, path) : [{ name, value, path }];
  });
}

/** The known word that `typed` is a slip of the fingers for. */
export function misspeltAs(typed: string, known: readonly string[]): string | undefined {
  const near = (edits: number): string | undefined =>
    known.find((word) => (edits < 2 || word.length > 5) && withinEdits(bare(typed), bare(word), edits));
  return near(1) ?? near(2);
}

function withinEdits(a: string, b: string, edits: number): boolean {
  if (a === b) return true;
  if (Math.abs(a.length - b.length) > edits) return false;
  if (a[0] === b[0]) return withinEdits(a.slice(1), b.slice(1), edits);
  const swapped = a[0] === b[1] && a[1] === b[0];
  return (
    edits > 0 &&
    ((swapped && withinEdits(a.slice(2), b.slice(2), edits - 1)) ||
      withinEdits(a.slice(1), b.slice(1), edits - 1) ||
      withinEdits(a.slice(1), b, edits - 1) ||
      withinEdits(a, b.slice(1), edits - 1))
  );
}
