import { isObject, type JsonObject } from '../base/json';
import { resolveReference } from '../base/schema-reference';

const DEEPEST = 6;

/** What a schema says about one value, flattened for someone who is about to type it. */
export interface Outline {
  type?: string;
  description?: string;
  /** Its default, then the values that the schema names. */
  suggestions: unknown[];
  properties: JsonObject;
  required: string[];
  items?: unknown;
  minimum?: number;
  hasDefault: boolean;
}

/** The outline of the value at `path` in arguments for `root`. */
export function outlineAt(root: JsonObject, path: readonly (string | number)[]): Outline {
  return path.reduce(
    (outline, key) => outlineOf(typeof key === 'number' ? outline.items : outline.properties[key], root),
    outlineOf(root, root),
  );
}

/** A value to start from, with every property that is required or has a default. */
export function exampleAt(root: JsonObject, path: readonly (string | number)[] = []): unknown {
  const { type, suggestions, properties, required, minimum } = outlineAt(root, path);
  if (suggestions.length > 0 && path.length > 0) return suggestions[0];
  if (type === 'number' || type === 'integer') return minimum ?? 0;
  if (type === 'array') return [];
  if (type !== 'object' && path.length > 0) return '';
  const wanted = [...new Set([...Object.keys(properties), ...required])].filter(
    (key) => path.length < DEEPEST && (required.includes(key) || outlineAt(root, [...path, key]).hasDefault),
  );
  return Object.fromEntries(wanted.map((key) => [key, exampleAt(root, [...path, key])]));
}

function outlineOf(schema: unknown, root: JsonObject): Outline {
  const parts = partsOf(schema, root, new Set());
  const all = (keyword: string): unknown[] => parts.map((part) => part[keyword]).filter((found) => found !== undefined);
  const properties = Object.assign({}, ...all('properties').filter(isObject)) as JsonObject;
  const declared = all('type').flat().filter(isText);
  const type = declared.find((name) => name !== 'null') ?? (all('properties').length > 0 ? 'object' : undefined);
  const defaults = all('default').filter((value) => value !== null);
  const named = [...all('const'), ...all('enum').flat(), ...(type === 'boolean' ? [false, true] : [])];
  return {
    type,
    description: all('description').find(isText),
    suggestions: [...new Set([...defaults, ...named])],
    properties,
    required: all('required').flat().filter(isText),
    items: all('items')[0],
    minimum: all('minimum').find((bound) => typeof bound === 'number'),
    hasDefault: defaults.length > 0,
  };
}

/** The schema with those that it refers to or combines. Of alternatives, only the first says what is required. */
function partsOf(schema: unknown, root: JsonObject, seen: Set<unknown>): JsonObject[] {
  if (!isObject(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const follow = (each: unknown): JsonObject[] => partsOf(each, root, seen);
  const [first, ...others] = [schema.anyOf ?? schema.oneOf].flat();
  const referent = isText(schema.$ref) ? resolveReference(root, schema.$ref) : undefined;
  const optional = others.flatMap(follow).map((part) => ({ ...part, required: [] }));
  return [schema, ...[referent, schema.allOf, first].flat().flatMap(follow), ...optional];
}

function isText(value: unknown): value is string {
  return typeof value === 'string';
}
