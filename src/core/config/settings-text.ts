import { applyEdits, type FormattingOptions, modify, type Node, parseTree } from 'jsonc-parser';
import { HostError } from '../base/errors';
import { isObject } from '../base/json';
import { t } from '../base/l10n';
import { parseJsonc } from './jsonc';
import type { SettingPath } from './types';

export interface Span {
  offset: number;
  length: number;
  /** How many steps of the path were found. */
  depth: number;
}

/** Finds paths in a settings file, or their nearest ancestor. A key such as `a.b` takes two steps of a path. */
export function locator(text: string): (path: SettingPath) => Span | undefined {
  const root = parseTree(text, [], { allowTrailingComma: true });
  return (path) => root && descend(root, path, 0);
}

function descend(node: Node, path: SettingPath, depth: number): Span | undefined {
  const step = path[depth];
  if (step === undefined) return undefined;
  if (node.type === 'array') {
    const item = node.children?.[Number(step)];
    return item && (descend(item, path, depth + 1) ?? { offset: item.offset, length: item.length, depth: depth + 1 });
  }
  const joined = path.slice(depth).map((_, index) => path.slice(depth, depth + index + 1).join('.'));
  let deepest: Span | undefined;
  for (const property of node.children ?? []) {
    const [key, value] = property.children ?? [];
    const steps = joined.indexOf(key?.value as string) + 1;
    if (!key || !value || steps === 0) continue;
    const marked = value.children ? key : property;
    const span = descend(value, path, depth + steps) ?? {
      offset: marked.offset,
      length: marked.length,
      depth: depth + steps,
    };
    if (span.depth >= (deepest?.depth ?? 0)) deepest = span;
  }
  return deepest;
}

/** Adds entries to `mcpHost.servers`, and keeps the rest of the text, comments included. Never replaces one. */
export function withServers(
  text: string,
  label: string,
  entries: readonly (readonly [name: string, definition: object])[],
  formattingOptions: FormattingOptions,
): string {
  const settings = parseJsonc(text, label) ?? {};
  const nested = isObject(settings) && !('mcpHost.servers' in settings) && isObject(settings.mcpHost);
  const setting = nested ? ['mcpHost', 'servers'] : ['mcpHost.servers'];
  const serversIn = (value: unknown): unknown =>
    setting.reduce((parent, key) => (isObject(parent) ? parent[key] : parent), value);
  const refusal = new HostError('invalid', t('"mcpHost.servers" in {0} must be one object. Correct it first.', label));
  const before = serversIn(settings);
  if (before !== undefined && !isObject(before)) throw refusal;

  // At the top, no comment is parted from its entry, and no `mcpHost.servers.x` key is overridden.
  const options = { formattingOptions, getInsertionIndex: () => 0 };
  let edited = text;
  for (const [name, definition] of entries.toReversed()) {
    if (before && Object.hasOwn(before, name)) throw new HostError('invalid', t('{0} already has "{1}".', label, name));
    edited = applyEdits(edited, modify(edited, [...setting, name], definition, options));
  }
  const after = serversIn(parseJsonc(edited, label));
  if (!isObject(after) || !entries.every(([name]) => Object.hasOwn(after, name))) throw refusal;
  return edited;
}
