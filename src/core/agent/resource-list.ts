import type { Redactor } from '../base/redactor';
import { oneLine } from '../base/text';
import { listedBy, type FoundResource, type ListedEntry } from '../resources/find';
import type { Server } from '../servers/types';
import { takeLines } from './budget';
import { serverData } from './frames';

const PAGE_SIZE = 100;
const TOKENS_PER_FRAME = 20;

export function hasResources({ catalog }: Server): boolean {
  return !!catalog && catalog.resources.length + catalog.templates.length > 0;
}

/** One page of what the catalogs hold. Templates lead, because each stands for many resources. */
export function listResources(
  servers: readonly Server[],
  { query = '', offset = 0, tokens }: { query?: string; offset?: number; tokens: number },
  redactor: Redactor,
): string {
  const all = servers.flatMap((server) => listedBy(server).sort((a, b) => +b.found.isTemplate - +a.found.isTemplate));
  const found = bestMatches(all, query).map((entry) => entry.found);
  if (found.length === 0) return all.length > 0 ? `None of the ${all.length} resources matches.` : 'No resources.';
  if (offset >= found.length) return `There are only ${found.length} resources.`;

  const page = found.slice(offset, offset + PAGE_SIZE);
  const lines = page.map((listed) => describe(redactor.json(listed)));
  const frames = new Set(page.map(({ serverName }) => serverName)).size * TOKENS_PER_FRAME;
  const count = takeLines(lines, Math.max(tokens - frames - 50, tokens / 2)).length || 1;
  const byServer = new Map<string, string[]>();
  page
    .slice(0, count)
    .forEach(({ serverName: server }, at) => byServer.set(server, [...(byServer.get(server) ?? []), lines[at]!]));
  const end = offset + count;
  return [
    ...[...byServer].map(([server, own]) => serverData(server, own.join('\n'))),
    `[${offset + 1} to ${end} of ${found.length}.${end < found.length ? ` For more, pass "offset": ${end}.` : ''}]`,
  ].join('\n');
}

/** Those that hold the most words of the query. */
function bestMatches(all: ListedEntry[], query: string): ListedEntry[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean).slice(0, 12);
  if (words.length === 0) return all;
  const scores = all.map(({ text }) => words.filter((word) => text.includes(word)).length);
  const best = scores.reduce((most, score) => Math.max(most, score), 1);
  return all.filter((_, at) => scores[at] === best);
}

function describe({ uri, isTemplate, name, mimeType, description }: FoundResource): string {
  return JSON.stringify({
    [isTemplate ? 'uriTemplate' : 'uri']: uri,
    name: oneLine(name, 100),
    mimeType,
    description: description && oneLine(description),
  });
}
