import { isObject, type JsonObject } from '../../base/json';
import { valueAt } from '../conform';

const MARK = 'x-mcp-header';
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const HEADER_TYPES = new Set<unknown>(['string', 'integer', 'boolean']);
/** Their values are data, not schemas. */
const LITERALS = new Set(['const', 'default', 'enum', 'examples']);

/** The arguments that a tool wants mirrored into HTTP headers, by header name. Nothing if it breaks the rules for that. */
export function headerParameters(inputSchema: unknown): Map<string, string[]> | undefined {
  const parameters = new Map<string, string[]>();
  const taken = new Set<string>();
  /** `path` is absent below anything but a chain of `properties`, where a mark is not allowed. */
  const visit = (schema: unknown, path?: string[]): boolean => {
    if (Array.isArray(schema)) return schema.every((item) => visit(item));
    if (!isObject(schema)) return true;
    if (MARK in schema) {
      const name = schema[MARK];
      if (typeof name !== 'string' || !HEADER_NAME.test(name) || taken.has(name.toLowerCase())) return false;
      if (!path?.length || !HEADER_TYPES.has(schema.type)) return false;
      taken.add(name.toLowerCase());
      parameters.set(name, path);
    }
    return Object.entries(schema).every(([keyword, value]) =>
      keyword === 'properties' && isObject(value)
        ? Object.entries(value).every(([name, property]) => visit(property, path && [...path, name]))
        : LITERALS.has(keyword) || visit(value),
    );
  };
  return visit(inputSchema, []) ? parameters : undefined;
}

export function parameterHeaders(inputSchema: unknown, args: JsonObject): Record<string, string> {
  const headers: Record<string, string> = {};
  for (const [name, path] of headerParameters(inputSchema) ?? []) {
    const value = valueAt(args, path);
    if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean') continue;
    const text = String(value);
    const plain = /^[\t -~]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
    headers[`Mcp-Param-${name}`] = plain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
  }
  return headers;
}
