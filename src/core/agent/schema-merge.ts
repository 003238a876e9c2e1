import { isObject, type JsonObject } from '../base/json';

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function propertiesOf(schema: JsonObject): [string, unknown][] {
  return isObject(schema.properties) ? Object.entries(schema.properties) : [];
}

function joinProperties(schemas: JsonObject[], keyword: 'allOf' | 'anyOf'): JsonObject {
  const byName = new Map<string, unknown[]>();
  for (const [name, schema] of schemas.flatMap(propertiesOf)) byName.set(name, [...(byName.get(name) ?? []), schema]);
  return Object.fromEntries([...byName].map(([name, all]) => [name, all.length > 1 ? { [keyword]: all } : all[0]]));
}

/** One schema for a value that meets all of these. Where they disagree, the last wins. */
export function intersection(schemas: JsonObject[]): JsonObject {
  const merged = Object.fromEntries(schemas.flatMap((schema) => Object.entries(schema)));
  if (merged.properties) merged.properties = joinProperties(schemas, 'allOf');
  if (merged.required) merged.required = schemas.flatMap((schema) => listOf(schema.required));
  return merged;
}

/** One object schema that is loose enough for each of these. */
export function unionOfObjects(schemas: JsonObject[]): JsonObject {
  const [first = [], ...others] = schemas.map((schema) => listOf(schema.required));
  return {
    properties: joinProperties(schemas, 'anyOf'),
    required: first.filter((name) => others.every((required) => required.includes(name))),
  };
}
