import type { StandardSchemaV1, StandardSchemaV1Sync } from '@modelcontextprotocol/client';

export type Schema<T> = StandardSchemaV1Sync<unknown, T>;

type Container = Record<PropertyKey, unknown>;

/** Makes `value` fit `schema` by dropping optional parts that do not. `value` itself is never changed. */
export function conform<T>(
  schema: Schema<T>,
  value: unknown,
  maxDrops = 200,
): { value: T; dropped: string[] } | { problem: string } {
  const dropped: string[] = [];
  let problem: string | undefined;
  for (;;) {
    const issue = schema['~standard'].validate(value).issues?.[0];
    if (!issue) return { value: value as T, dropped };
    const path = pathOf(issue);
    problem ??= `${path.join('.')}: ${issue.message}`;
    // When a required part is missing, it is the part around it that has to go.
    while (path.length > 0 && valueAt(value, path) === undefined) path.pop();
    if (path.length === 0 || dropped.length === maxDrops) return { problem };
    dropped.push(path.join('.'));
    value = without(value as Container, path);
  }
}

function pathOf(issue: StandardSchemaV1.Issue): string[] {
  return (issue.path ?? []).map((step) => String(typeof step === 'object' ? step.key : step));
}

export function valueAt(root: unknown, path: readonly string[]): unknown {
  return path.reduce((value, key) => (value as Container | null | undefined)?.[key], root);
}

function without(container: Container, [key = '', ...rest]: string[]): unknown {
  const replacement = rest.length > 0 ? [without(container[key] as Container, rest)] : [];
  if (Array.isArray(container)) return container.toSpliced(Number(key), 1, ...replacement);
  const { [key]: _dropped, ...others } = container;
  return rest.length > 0 ? { ...container, [key]: replacement[0] } : others;
}
