import { unescape } from 'node:querystring';

/** URIs that share their first `depth` characters. */
export interface UriFolder<Item> {
  label: string;
  prefix: string;
  items: readonly Item[];
}

/** Where the folder that starts at `from` ends, past its slashes, or -1 when the rest is a name. */
function folderEnd(uri: string, from: number): number {
  const scheme = from === 0 ? (/^[a-z][\w+.-]*:\/*/i.exec(uri)?.[0].length ?? 0) : 0;
  let inVariable = false;
  for (let at = from + scheme; at < uri.length; at++) {
    const character = uri[at];
    if (character === '{' || character === '}') inVariable = character === '{';
    else if (inVariable) continue;
    else if (character === '?' || character === '#') return -1;
    else if (character === '/' && uri[at + 1] !== '/') return at + 1 < uri.length ? at + 1 : -1;
  }
  return -1;
}

/** Extends `prefix` through every folder that has nothing beside it, as the Explorer compacts folders. */
function compact<Item>(items: readonly Item[], uriOf: (item: Item) => string, prefix: string): string {
  const sample = items[0] === undefined ? '' : uriOf(items[0]);
  for (;;) {
    const end = folderEnd(sample, prefix.length);
    const longer = sample.slice(0, end);
    if (end < 0 || !items.every((item) => uriOf(item).startsWith(longer))) return prefix;
    prefix = longer;
  }
}

/**
 * One level of the tree, in the server's order. Working a level at a time keeps 50,000 resources cheap, and URIs are
 * only ever sliced, because parsing one would rewrite it.
 */
export function splitFolder<Item>(
  { items, prefix }: Omit<UriFolder<Item>, 'label'>,
  uriOf: (item: Item) => string,
): { folders: UriFolder<Item>[]; leaves: Item[] } {
  const groups = new Map<string, Item[]>();
  const leaves: Item[] = [];
  for (const item of items) {
    const uri = uriOf(item);
    const end = folderEnd(uri, prefix.length);
    if (end < 0) {
      leaves.push(item);
      continue;
    }
    const key = uri.slice(0, end);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }

  const schemes = new Set(prefix ? [] : [...groups.keys()].map((key) => key.split(':', 1)[0]));
  const folders = [...groups].map(([key, members]) => {
    const whole = compact(members, uriOf, key);
    const path = whole.slice(prefix.length).replace(/\/+$/, '');
    const label = schemes.size === 1 ? path.replace(/^[^:/]*:\/*/, '') : path;
    return { label: unescape(label), prefix: whole, items: members };
  });
  return { folders, leaves };
}
