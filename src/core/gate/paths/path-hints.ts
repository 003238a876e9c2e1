import * as path from 'node:path';
import { isObject, type JsonObject } from '../../base/json';
import { climbs, inspect, isFileUri, startsAtHome } from './resolve';

const FILE_WORDS = /\b(files?|filenames?|filepaths?|filesystem|dirs?|director(y|ies)|folders?|cwd|workdir)\b/;
const PLACE_WORDS = /\b(paths?|source|src|destination|dest|target|from|to|root|location|output)\b/;
const ROUTE_WORDS = /\b(urls?|routes?|endpoints?|href|https?|api|pointer|xpath|selector|topic|regex|page)\b/;
const HTTP_METHOD = /^(get|head|post|put|patch|delete|options)$/i;

/** Where a string stands among a call's arguments. */
export interface Setting {
  tool: string;
  key: string;
  schema: unknown;
  siblings: JsonObject;
  /** Whether the server is a process on this machine. */
  local: boolean;
}

/** Tells a path on this machine from text that only looks like one, by its form, its name and the disk. */
export function isLocalPath(text: string, setting: Setting): boolean {
  const role = roleOf(setting);
  if (text === '' || (role === 'text' && text.includes('\n'))) return false;
  if (isFileUri(text)) return true;
  if (startsAtHome(text)) return role !== 'text' || text.length > 1;
  if (role === 'route') return path.isAbsolute(text) && inspect(path.resolve(text))?.isFile() === true;
  if (!path.isAbsolute(text)) {
    if (/^[a-z][a-z0-9+.-]+:\/\//i.test(text)) return false;
    return role !== 'text' || /^\.\.[\\/]/.test(text) || (text !== '..' && climbs(text) && !/\s/.test(text));
  }
  if (climbs(text) || /^([a-z]:|\\\\)/i.test(text) || (role === 'file' && setting.local)) return true;
  const [top = '', below] = text.split(/[\\/]+/).filter((segment) => segment !== '' && segment !== '.');
  return (role !== 'text' || below !== undefined) && inspect(path.sep + top) !== undefined;
}

function roleOf({ tool, key, schema, siblings }: Setting): 'file' | 'place' | 'route' | 'text' {
  const name = wordsOf(key);
  if (FILE_WORDS.test(name)) return /\b(contents?|text|data)$/.test(name) ? 'text' : 'file';
  if (ROUTE_WORDS.test(name)) return 'route';
  if (!PLACE_WORDS.test(name)) return 'text';
  const description = isObject(schema) && typeof schema.description === 'string' ? wordsOf(schema.description) : '';
  const context = `${wordsOf(tool)} ${description}`;
  if (FILE_WORDS.test(context)) return 'file';
  const isRequest = typeof siblings.method === 'string' && HTTP_METHOD.test(siblings.method);
  return /^path$/.test(name) && (isRequest || ROUTE_WORDS.test(context)) ? 'route' : 'place';
}

function wordsOf(text: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .toLowerCase();
}
