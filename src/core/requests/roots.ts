import { posix, win32 } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Root } from '@modelcontextprotocol/client';
import type { RequestHandlers } from '../connection/types';
import type { Server } from '../servers/types';

export function rootsHandler(server: Pick<Server, 'roots'>): RequestHandlers['roots'] {
  return { capability: { listChanged: true }, list: () => server.roots.map(rootOf) };
}

/** An absolute path shows which platform it is from. */
export function rootOf(path: string): Root {
  const windows = !path.startsWith('/');
  return { uri: pathToFileURL(path, { windows }).href, name: (windows ? win32 : posix).basename(path) || path };
}
