import type { Server } from '../servers/types';

export interface FoundResource {
  serverName: string;
  uri: string;
  isTemplate: boolean;
  name: string;
  description?: string;
  mimeType?: string;
}

export interface ListedEntry {
  found: FoundResource;
  /** All that a search looks at, in lower case. */
  text: string;
}

/** The resources of a server's present lists, then its templates. */
export function listedBy({ name: serverName, catalog }: Server): ListedEntry[] {
  return [...(catalog?.resources ?? []), ...(catalog?.templates ?? [])].map((listed) => {
    const isTemplate = 'uriTemplate' in listed;
    const uri = isTemplate ? listed.uriTemplate : listed.uri;
    const { title, name, description, mimeType } = listed;
    const text = [serverName, name, title, uri, description].join(' ').toLowerCase();
    return { text, found: { serverName, uri, isTemplate, name: title ?? name, description, mimeType } };
  });
}

/** A search over the servers' present lists. It finds what holds every word, and puts matches in the name first. */
export function resourceFinder(servers: readonly Server[]): (query: string, limit: number) => FoundResource[] {
  const entries = servers.flatMap(listedBy);
  return (query, limit) => {
    const words = query.toLowerCase().split(/\s+/);
    const holdsAll = (text: string): boolean => words.every((word) => text.includes(word));
    const byName: FoundResource[] = [];
    const others: FoundResource[] = [];
    for (const { text, found } of entries) {
      if (holdsAll(text)) (holdsAll(found.name.toLowerCase()) ? byName : others).push(found);
      if (byName.length === limit) break;
    }
    return [...byName, ...others].slice(0, limit);
  };
}
