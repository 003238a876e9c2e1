import { unescape } from 'node:querystring';
import { isObject, type JsonObject } from './json';

/** Follows a `$ref` inside the same document. Nothing is fetched. */
export function resolveReference(root: JsonObject, reference: string): unknown {
  if (!reference.startsWith('#')) return undefined;
  const [anchor, ...steps] = reference.slice(1).split('/');
  if (anchor) {
    const definitions = [root.$defs, root.definitions].filter(isObject).flatMap((group) => Object.values(group));
    return definitions.filter(isObject).find((item) => item.$anchor === anchor || (item.$id ?? item.id) === reference);
  }
  return steps.reduce<unknown>((node, step) => {
    const key = unescape(step).replaceAll('~1', '/').replaceAll('~0', '~');
    return typeof node === 'object' && node !== null ? (node as JsonObject)[key] : undefined;
  }, root);
}
