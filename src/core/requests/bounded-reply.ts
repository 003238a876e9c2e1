import type { TextPart, ToolCallPart } from '../base/chat-model';
import { estimateTokens } from '../base/tokens';

export interface Reply {
  text: string;
  calls: ToolCallPart[];
  /** The limit that ended it, if one did. */
  cutBy?: 'stopSequence' | 'maxTokens';
}

const MOST_TOKENS_PER_CHARACTER = 2;

interface Limits {
  maxTokens: number;
  stopSequences?: readonly string[];
}

/** Reads a reply up to the first limit that it meets, because a model may ignore both. */
export async function readBounded(parts: AsyncIterable<TextPart | ToolCallPart>, limits: Limits): Promise<Reply> {
  const stops = (limits.stopSequences ?? []).filter(Boolean);
  const overlap = stops.reduce((longest, stop) => Math.max(longest, stop.length), 0);
  const calls: ToolCallPart[] = [];
  let text = '';
  // The recent text and the running count keep the work for each part independent of the reply's length.
  let recent = '';
  let textTokensAtMost = 0;
  let budget = limits.maxTokens;

  for await (const part of parts) {
    if (part.type === 'toolCall') {
      budget -= estimateTokens(JSON.stringify(part.input ?? {}));
      if (estimateTokens(text) > budget) return { text, calls, cutBy: 'maxTokens' };
      calls.push(part);
      continue;
    }
    text += part.text;
    recent = recent.slice(Math.max(0, recent.length - overlap)) + part.text;
    const stopAt = Math.min(...stops.map((stop) => recent.indexOf(stop)).filter((index) => index >= 0));
    const stopped = stopAt !== Infinity;
    if (stopped) text = text.slice(0, text.length - recent.length + stopAt);

    textTokensAtMost += part.text.length * MOST_TOKENS_PER_CHARACTER;
    if (textTokensAtMost > budget) textTokensAtMost = estimateTokens(text);
    const end = textTokensAtMost > budget ? endWithin(text, budget) : text.length;
    if (end < text.length) return { text: text.slice(0, end), calls, cutBy: 'maxTokens' };
    if (stopped) return { text, calls, cutBy: 'stopSequence' };
  }
  return { text, calls };
}

/** The estimate errs high, so a word that was begun is finished: `positive` is one token to a real model. */
function endWithin(text: string, tokens: number): number {
  let fits = 0;
  let tooLong = text.length;
  while (tooLong - fits > 1) {
    const middle = Math.floor((fits + tooLong) / 2);
    if (estimateTokens(text.slice(0, middle)) <= tokens) fits = middle;
    else tooLong = middle;
  }
  if (!text.slice(0, fits).isWellFormed()) return fits - 1;
  const word = /^[a-z]{2,13}/i.exec(text.slice(Math.max(0, fits - 1)));
  return word ? fits - 1 + word[0].length : fits;
}
