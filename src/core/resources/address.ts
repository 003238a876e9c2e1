import { unescape } from 'node:querystring';
import mime from 'mime/lite';

/** One of the contents that reading `uri` gives. */
export interface ResourceAddress {
  server: string;
  uri: string;
  index: number;
}

const SLASH_LOOKALIKE = '\u2215';
// Types that servers use for code, which the MIME registry lacks or gives to something else.
const CODE_EXTENSIONS = new Map(
  Object.entries({
    typescript: 'ts',
    javascript: 'js',
    python: 'py',
    rust: 'rs',
    go: 'go',
    java: 'java',
    c: 'c',
    csharp: 'cs',
    ruby: 'rb',
    shellscript: 'sh',
    sh: 'sh',
    sql: 'sql',
    yaml: 'yaml',
    diff: 'diff',
    json: 'json',
    xml: 'xml',
  }),
);

// The editor normalises and percent-decodes paths, so a segment may hold nothing that it would touch.
function escapeSegment(text: string): string {
  return text
    .replace(/[~%?#\\\u2215\p{C}]|^\./gu, (found) => `~${found.codePointAt(0)?.toString(16)}~`)
    .replaceAll('/', SLASH_LOOKALIKE);
}

function unescapeSegment(segment: string): string {
  return segment
    .replaceAll(SLASH_LOOKALIKE, '/')
    .replace(/~([\da-f]{1,6})~/g, (_, hex: string) => String.fromCodePoint(parseInt(hex, 16)));
}

export function addressToPath({ server, uri, index }: ResourceAddress, fileName: string): string {
  return ['', escapeSegment(server), escapeSegment(uri), ...(index > 0 ? [index] : []), fileName].join('/');
}

export function pathToAddress(path: string): ResourceAddress | undefined {
  const [, server, uri, index = '0'] = /^\/([^/]+)\/([^/]+)\/(?:(\d+)\/)?[^/]+$/.exec(path) ?? [];
  if (server === undefined || uri === undefined) return undefined;
  return { server: unescapeSegment(server), uri: unescapeSegment(uri), index: Number(index) };
}

function extensionFor(type: string): string | undefined {
  const subtype = type.replace(/^.*[/+](x-)?/, '');
  return CODE_EXTENSIONS.get(type.startsWith('image/') ? '' : subtype) ?? mime.getExtension(type) ?? undefined;
}

/** A file name whose extension makes the editor choose the right language, or the picture viewer. */
export function fileNameFor({ uri, mimeType }: { uri: string; mimeType?: string }): string {
  const lastSegment = uri.split(/[?#]/, 1)[0]?.split(/[/:]/).findLast(Boolean) ?? '';
  const name =
    unescape(lastSegment)
      .replace(/[/\\:*?"<>|%#\p{C}]|^\.+$/gu, '_')
      .slice(-120) || 'resource';
  const type = mimeType?.split(';', 1)[0]?.trim().toLowerCase() ?? '';
  const extension = extensionFor(type);
  // Servers fall back on these two types for any file, so the name knows better.
  const isVague = type === 'text/plain' || type === 'application/octet-stream';
  const fits =
    mime.getType(name) === type || name.toLowerCase().endsWith(`.${extension}`) || (isVague && name.includes('.'));
  return !extension || fits ? name : `${name}.${extension}`;
}
