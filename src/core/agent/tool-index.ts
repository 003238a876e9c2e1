import { oneLine } from '../base/text';
import { estimateTokens } from '../base/tokens';
import { fairShare, takeLines } from './budget';
import type { Shelf } from './inventory';

const COUNT_TOKENS = 8;

/** Tool names by server. Short of room, it names only the first tools of large servers, and then only servers. */
export function toolIndex(shelves: readonly Shelf[], tokens: number): string {
  const rows = shelves
    .filter(({ tools }) => tools.size > 0)
    .map(({ server, tools }) => ({
      heading: `${oneLine(server.name, 80)}:`,
      count: tools.size,
      names: takeLines(namesOf(tools.keys()), tokens),
    }));
  const headings = rows.map(({ heading, count }) => `${heading} ${count} tools`);
  const listed = takeLines(headings, tokens - COUNT_TOKENS);
  if (listed.length < rows.length) return [...listed, `and ${rows.length - listed.length} more servers`].join('\n');

  const costOf = (lines: string[]): number => lines.reduce((sum, line) => sum + estimateTokens(line) + 1, 0);
  const cap = fairShare(
    rows.map(({ names }) => costOf(names)),
    tokens - costOf(headings),
  );
  const lines = rows.map(({ heading, count, names }) => {
    const shown = takeLines(names, cap);
    if (shown.length === 0) return `${heading} ${count} tools`;
    return `${heading} ${shown.join(' ')}${shown.length < count ? ` +${count - shown.length} more` : ''}`;
  });
  return lines.join('\n');
}

function* namesOf(names: Iterable<string>): Iterable<string> {
  for (const name of names) yield oneLine(name, 80);
}
