import { estimateTokens } from '../base/tokens';

/** No text has more characters to a token, so a longer one need not be measured. */
const MAX_CHARACTERS_PER_TOKEN = 16;

export function fitsIn(text: string, tokens: number): boolean {
  return text.length <= tokens * MAX_CHARACTERS_PER_TOKEN && estimateTokens(text) <= tokens;
}

/** As much of one end of `text` as fits, in whole characters. */
export function takeTokens(text: string, tokens: number, end: 'head' | 'tail' = 'head'): string {
  let length = Math.min(text.length, Math.floor(Math.max(tokens, 0) * MAX_CHARACTERS_PER_TOKEN));
  while (length > 0) {
    const piece = end === 'head' ? text.slice(0, length) : text.slice(-length);
    const cost = estimateTokens(piece);
    if (cost <= tokens) return piece.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
    length = Math.floor((length * tokens) / cost);
  }
  return '';
}

/** The largest cap under which these costs sum to at most `total`. Small items stay whole, and large ones share. */
export function fairShare(costs: readonly number[], total: number): number {
  const ascending = costs.toSorted((a, b) => a - b);
  for (const [index, cost] of ascending.entries()) {
    const share = Math.floor(total / (ascending.length - index));
    if (cost > share) return share;
    total -= cost;
  }
  return Infinity;
}

/** The leading lines that fit. */
export function takeLines(lines: Iterable<string>, tokens: number): string[] {
  const taken: string[] = [];
  for (const line of lines) {
    tokens -= estimateTokens(line) + 1;
    if (tokens < 0) break;
    taken.push(line);
  }
  return taken;
}

/** How a model's window is shared out, in tokens. */
export interface Budget {
  request: number;
  tools: number;
  /** For tools that the model itself asks for, however low `tools` is. */
  foundTools: number;
  instructions: number;
  attachments: number;
  /** For all the results of one round. */
  results: number;
  oneResult: number;
}

export function budgetFor(maxInputTokens: number, toolBudget: number): Budget {
  const share = (part: number, most = Infinity): number => Math.floor(Math.min(maxInputTokens * part, most));
  return {
    // Each provider has its own tokenizer and its own wrapping.
    request: share(0.95),
    tools: share(0.35, toolBudget),
    foundTools: share(0.15, 2000),
    instructions: share(0.08, 4000),
    attachments: Math.max(share(0.4), share(0.7) - toolBudget),
    results: share(0.25),
    oneResult: share(0.25, 8000),
  };
}
