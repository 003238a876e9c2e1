import { isObject, type JsonObject } from '../../base/json';
import { isLocalPath, type Setting } from './path-hints';
import { absolutePaths, climbs, destinations, followLinks, isAnchored, pathWithin } from './resolve';

export interface OutsidePath {
  /** The argument's name, with dots for nested ones. */
  argument: string;
  /** Where it leads, after `..`, `~` and links. */
  path: string;
}

export interface Grounds {
  home: string;
  roots: readonly string[];
  local: boolean;
}

/** Every argument that is a path or a file URI and leads outside the roots. */
export function pathsOutsideRoots(tool: string, args: JsonObject, schema: unknown, grounds: Grounds): OutsidePath[] {
  const found: OutsidePath[] = [];
  let realRoots: string[] | undefined;

  const examine = (raw: string, argument: string, setting: Setting): void => {
    const text = raw.trim();
    if (!isLocalPath(text, setting)) return;
    const roots = (realRoots ??= grounds.roots.map(followLinks));
    if (roots.length === 0 && !isAnchored(text) && climbs(text)) found.push({ argument, path: text });
    const outside = absolutePaths(text, grounds.home, roots)
      .flatMap(destinations)
      .find((target) => roots.every((root) => pathWithin(root, target) === undefined));
    if (outside !== undefined) found.push({ argument, path: outside });
  };

  const visit = (value: unknown, argument: string, setting: Setting): void => {
    if (typeof value === 'string') examine(value, argument, setting);
    else if (Array.isArray(value)) for (const item of value) visit(item, argument, setting);
    else if (isObject(value)) {
      const properties = member(member(setting.schema, 'items') ?? setting.schema, 'properties');
      for (const [key, item] of Object.entries(value)) {
        // Some tools take a map from paths to contents.
        const keyIsPath = /[\\/]/.test(key);
        if (keyIsPath) examine(key, argument || key, setting);
        const inner = { ...setting, key: keyIsPath ? '' : key, schema: member(properties, key), siblings: value };
        visit(item, argument ? `${argument}.${key}` : key, inner);
      }
    }
  };

  visit(args, '', { tool, key: '', schema, siblings: args, local: grounds.local });
  return found;
}

function member(value: unknown, key: string): unknown {
  return isObject(value) ? value[key] : undefined;
}
