import { lstatSync, readlinkSync, type Stats } from 'node:fs';
import * as path from 'node:path';
import { unescape } from 'node:querystring';
import { fileURLToPath } from 'node:url';

const LONGEST_PATH = 32_768;
const MOST_LINKS = 40;
const SEPARATORS = path.sep === '/' ? /\/+/ : /[\\/]+/;

export function isFileUri(text: string): boolean {
  return /^file:[\\/]/i.test(text);
}

export function startsAtHome(text: string): boolean {
  return /^~([\\/]|$)/.test(text);
}

/** Whether the text names the same place whatever the current folder. */
export function isAnchored(text: string): boolean {
  return isFileUri(text) || startsAtHome(text) || path.isAbsolute(text);
}

export function climbs(text: string): boolean {
  return /\.\.|%2e/i.test(text) && /(^|[\\/]|%2f|%5c)(\.|%2e){2}([\\/?#]|%2f|%5c|$)/i.test(text);
}

/** The absolute paths that a server could take `text` for, with `..` and links still in them. */
export function absolutePaths(text: string, home: string, bases: readonly string[]): string[] {
  const read = (): string[] => {
    if (isFileUri(text)) return pathsOfUri(text);
    if (startsAtHome(text)) return [home + text.slice(1)];
    return path.isAbsolute(text) ? [text] : bases.map((base) => base + path.sep + text);
  };
  // No system takes an overlong path, but a server may tidy its padding away first.
  return read()
    .map((absolute) => (absolute.length > LONGEST_PATH ? path.resolve(absolute) : absolute))
    .filter((absolute) => absolute.length <= LONGEST_PATH);
}

/** Where a path leads. The system follows a link before the `..` after it, while many servers drop the `..` first. */
export function destinations(absolute: string): string[] {
  const tidied = followLinks(path.resolve(absolute));
  return climbs(absolute) ? [...new Set([tidied, followLinks(absolute)])] : [tidied];
}

/** Unlike `realpath`, this also resolves a file that is yet to be made, and a link to one. */
export function followLinks(absolute: string): string {
  let current = path.parse(absolute).root;
  const ahead = absolute.slice(current.length).split(SEPARATORS).toReversed();
  let links = 0;
  for (let segment = ahead.pop(); segment !== undefined; segment = ahead.pop()) {
    const next = path.join(current, segment);
    const found = inspect(next);
    if (!found && !ahead.includes('..')) return path.resolve([next, ...ahead.toReversed()].join(path.sep));
    if (links < MOST_LINKS && found?.isSymbolicLink()) {
      links++;
      const target = readlinkSync(next);
      const { root } = path.parse(target);
      current = root || current;
      ahead.push(...target.slice(root.length).split(SEPARATORS).toReversed());
    } else current = next;
  }
  return current;
}

export function inspect(absolute: string): Stats | undefined {
  // Merely looking at a network path makes Windows sign in to that host.
  if (absolute.startsWith('\\\\')) return undefined;
  try {
    return lstatSync(absolute, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** `target` as seen from `folder`, with forward slashes, or undefined when it lies elsewhere. */
export function pathWithin(folder: string, target: string): string | undefined {
  const relative = path.relative(folder, target);
  const segments = relative.split(path.sep);
  return segments[0] === '..' || path.isAbsolute(relative) ? undefined : segments.join('/');
}

/** A careful server parses the URI, and a careless one cuts the scheme off. */
function pathsOfUri(uri: string): string[] {
  const rest = uri.replace(/^file:(\/\/(localhost(?=\/))?)?/i, '');
  const cut = path.sep + unescape(rest).replace(/^[\\/]/, '');
  try {
    const parsed = fileURLToPath(uri);
    return path.sep === '/' ? [...new Set([parsed, cut])] : [parsed];
  } catch {
    return [cut];
  }
}
