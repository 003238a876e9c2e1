import type { Definition } from './fields';
import { atField } from './setting-error';
import type { SettingPath } from './types';

/** `name` is what the value is given as: a variable, a header or the option before it. */
export type Rewrite = (text: string, name: string, field: keyof Definition) => string;

/** Rewrites every string that goes into a launch. The other fields are copied. */
export function mapLaunchStrings<T extends Definition>(definition: T, rewrite: Rewrite): T {
  const visit = (value: unknown, name: string, path: SettingPath): unknown => {
    if (typeof value === 'string') return atField(path, () => rewrite(value, name, path[0] as keyof Definition));
    if (Array.isArray(value)) {
      return value.map((item: string, index) => visit(item, optionBefore(item, value[index - 1]), [...path, index]));
    }
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, visit(item, key, [...path, key])]));
  };
  const fields = (['command', 'args', 'cwd', 'env', 'url', 'headers', 'oauth'] as const)
    .filter((field) => definition[field] !== undefined)
    .map((field): [string, unknown] => [field, visit(definition[field], '', [field])]);
  return { ...definition, ...Object.fromEntries(fields) };
}

function optionBefore(item: string, previous: unknown): string {
  const isOption = typeof previous === 'string' && /^--?(?!no-)\w[\w-]*$/.test(previous);
  return isOption && !/^-|\s/.test(item) ? previous : '';
}
