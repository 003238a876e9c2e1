import { realpathSync } from 'node:fs';
import path from 'node:path';
import { compileNameGlobs } from '../base/glob';
import type { Definition } from './fields';
import { atField } from './setting-error';
import type { Folder, Policy } from './types';
import { expandPath, type Place, withoutSecrets } from './variables';

const DEFAULT_TIMEOUT_SECONDS = 120;

export function readPolicy(definition: Definition, place: Place): Policy {
  const { timeout = DEFAULT_TIMEOUT_SECONDS, start = 'onDemand', roots = true, disabled = false } = definition;
  const expandAll = (field: string, texts: string[]): string[] =>
    texts.map((text, index) => atField([field, index], () => expandPath(text, place, withoutSecrets(field))));
  const globs = (field: string, texts: string[]): string[] => {
    const patterns = expandAll(field, texts);
    for (const [index, pattern] of patterns.entries()) atField([field, index], () => compileNameGlobs([pattern]));
    return patterns;
  };
  return {
    timeoutMs: Math.ceil(timeout * 1000),
    start,
    roots: Array.isArray(roots) ? expandAll('roots', roots).map((root) => path.resolve(place.base, root)) : roots,
    ...(definition.includeTools && { includeTools: globs('includeTools', definition.includeTools) }),
    excludeTools: globs('excludeTools', definition.excludeTools ?? []),
    disabled,
  };
}

/** Where the roots really lead, for those that leave the workspace, whether by `..` or by a link. */
export function rootsOutside(roots: Policy['roots'], folders: readonly Folder[]): string[] {
  if (typeof roots === 'boolean') return [];
  const inside = folders.map((folder) => path.join(realPath(folder.path), path.sep));
  return roots.map(realPath).filter((root) => !inside.some((folder) => path.join(root, path.sep).startsWith(folder)));
}

function realPath(target: string): string {
  try {
    return realpathSync.native(target);
  } catch {
    const parent = path.dirname(target);
    return parent === target ? target : path.join(realPath(parent), path.basename(target));
  }
}
