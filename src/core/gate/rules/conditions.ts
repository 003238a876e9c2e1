import * as path from 'node:path';
import { unescape } from 'node:querystring';
import { compileGlob } from '../../base/glob';
import { isObject, type JsonObject } from '../../base/json';
import { absolutePaths, climbs, destinations, followLinks, isAnchored, pathWithin } from '../paths/resolve';

/** Where paths start from: `~`, and the folders that a relative path may be read against. */
export interface Places {
  home: string;
  bases: readonly string[];
}

export type ValueTest = (value: unknown, places: Places) => boolean;

/** An `allow` must be sure that it applies. For an `ask` or a `deny`, a suspicion is enough. */
export type Certainty = 'sure' | 'suspect';

export interface Condition {
  argument: string;
  holds(args: JsonObject, places: Places): boolean;
}

export function condition(argument: string, tests: readonly ValueTest[], certainty: Certainty): Condition {
  return {
    argument,
    holds(args, places) {
      const values = valuesAt(args, argument);
      const passes = (value: unknown): boolean => tests.some((test) => test(value, places));
      return certainty === 'sure' ? values.length > 0 && values.every(passes) : values.flatMap(leavesOf).some(passes);
    },
  };
}

export function equalTo(expected: number | boolean | null, certainty: Certainty): ValueTest {
  return (value) => value === expected || (certainty === 'suspect' && String(value).toLowerCase() === String(expected));
}

/** Paths that lead into `folder`, and from there match `pattern`. */
export function pathUnder(folder: string, pattern: string, certainty: Certainty): ValueTest {
  const sure = certainty === 'sure';
  const glob = compileGlob(pattern, { crossSlashes: false, ignoreCase: !sure });
  const fold = (text: string): string => (sure ? text : text.normalize().toLowerCase());
  const fits = (base: string, target: string): boolean => {
    const relative = pathWithin(fold(base), fold(target));
    return relative !== undefined && glob(relative);
  };
  return (value, { home, bases }) => {
    if (typeof value !== 'string') return false;
    // It is not known which folder a server reads a relative path against, nor whether it trims blanks.
    if (sure && (!isAnchored(value) || value !== value.trim())) return false;
    const realFolder = followLinks(folder);
    const paths = absolutePaths(value.trim(), home, bases);
    const leadsThere = (target: string): boolean => fits(realFolder, target);
    if (sure)
      return paths.length > 0 && paths.flatMap(destinations).every((target) => !climbs(target) && leadsThere(target));
    return paths.some((each) => fits(folder, path.resolve(each)) || destinations(each).some(leadsThere));
  };
}

export function textLike(pattern: string, certainty: Certainty): ValueTest {
  const sure = certainty === 'sure';
  const glob = compileGlob(pattern, { crossSlashes: !sure, ignoreCase: !sure });
  return (value, places) => {
    if (typeof value !== 'string') return (typeof value === 'number' || typeof value === 'boolean') && glob(`${value}`);
    if (value === pattern || pattern === '**') return true;
    if (sure) return !climbs(value) && glob(value) && spellingsOf(value, places).real.every(glob);
    if (glob(value)) return true;
    const { tidied, real } = spellingsOf(value.trim(), places);
    const others = new Set([value.trim(), unescape(value), ...tidied, ...real]);
    others.delete(value);
    return [...others].some(glob);
  };
}

/** Other names for the same thing, in case `text` is a path or a URL: without dots, and where it really leads. */
function spellingsOf(text: string, { home, bases }: Places): { tidied: string[]; real: string[] } {
  const tidied: string[] = [];
  const real: string[] = [];
  if (/^\s*https?:/i.test(text) && URL.canParse(text)) return { tidied, real: [new URL(text).href] };
  const realBases = bases.map(followLinks);
  const namesOf = (target: string): string[] => realBases.flatMap((base) => pathWithin(base, target) ?? []);
  for (const absolute of absolutePaths(text, home, realBases)) {
    const tidy = path.resolve(absolute);
    tidied.push(...namesOf(tidy), ...(isAnchored(text) || climbs(text) ? [withSlashes(tidy)] : []));
    for (const target of destinations(absolute).filter((each) => each !== tidy)) {
      real.push((isAnchored(text) ? undefined : namesOf(target)[0]) ?? withSlashes(target));
    }
  }
  return { tidied, real };
}

function withSlashes(absolute: string): string {
  return absolute.replaceAll(path.sep, '/');
}

/** A name with dots reaches into objects, and a list stands for each of its items. Missing ones are `undefined`. */
function valuesAt(value: unknown, name: string | undefined): unknown[] {
  if (Array.isArray(value)) return value.flatMap((item) => valuesAt(item, name));
  if (name === undefined) return [value];
  const keys = isObject(value) ? Object.keys(value).filter((key) => `${name}.`.startsWith(`${key}.`)) : [];
  if (keys.length === 0) return [undefined];
  return keys.flatMap((key) => valuesAt((value as JsonObject)[key], name.slice(key.length + 1) || undefined));
}

function leavesOf(value: unknown): unknown[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : [value];
}
