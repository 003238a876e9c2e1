import { escapeRegExp } from '../base/text';
import { estimateTokens } from '../base/tokens';
import { fitsIn, takeLines, takeTokens } from './budget';
import { joinFrame, splitFrame, type Framed } from './frames';
import type { KeptTexts } from './kept-texts';

const EXCERPT_NOTE = /\n\[Excerpt of \d+ characters\. [^\n]*"uri":"([^"]+)"[^\n]*\]$/;
const CONTEXT_CHARACTERS = 160;
const MAX_MATCHES = 30;
const NOTE_TOKENS = 100;
const LEAST_EXCERPT_TOKENS = 20;
const CUT = '\n[The rest is cut for lack of room.]';

/** Shows a model part of a long text, and tells it how to get the rest through the tool named `reader`. */
export class Excerpts {
  constructor(
    readonly kept: KeptTexts,
    private readonly reader: string,
  ) {}

  /** The start and the end of `text`, in about `tokens`. */
  shorten(text: string, tokens: number): string {
    if (fitsIn(text, tokens)) return text;
    const [oldNote = '', oldUri = ''] = EXCERPT_NOTE.exec(text.slice(-400)) ?? [];
    const { note, ...framed } = splitFrame(text.slice(0, text.length - oldNote.length));
    const original = this.kept.get(oldUri);
    return original ? this.excerpt(original, tokens, note, oldUri) : this.excerpt(framed, tokens, note);
  }

  shortenFramed(framed: Framed, tokens: number): string {
    const whole = joinFrame(framed);
    return fitsIn(whole, tokens) ? whole : this.excerpt(framed, tokens);
  }

  private excerpt(framed: Framed, tokens: number, note = '', keptAs?: string): string {
    const { open, body, close } = framed;
    const room = tokens - estimateTokens(open + close + note) - NOTE_TOKENS;
    if (room < LEAST_EXCERPT_TOKENS) {
      const start = takeTokens(body, tokens - estimateTokens(open + close + CUT));
      return start ? `${open}${start}${close}${CUT}` : '[Left out for lack of room.]';
    }

    const uri = keptAs ?? this.kept.keep(framed);
    const head = takeTokens(body, room * 0.75);
    const tail = takeTokens(body.slice(head.length), room * 0.25, 'tail');
    const gap = `\n[… ${body.length - head.length - tail.length} characters left out …]\n`;
    const next = `To read on, ${this.call(uri, head.length)}. To find text in it, add "search".`;
    return `${open}${head}${gap}${tail}${close}${note}\n[Excerpt of ${body.length} characters. ${next}]`;
  }

  page(uri: string, { open, body, close }: Framed, offset: number, tokens: number): string {
    if (offset >= body.length) return `The text has only ${body.length} characters.`;
    const piece = takeTokens(body.slice(offset), Math.max(tokens - estimateTokens(open + close) - NOTE_TOKENS, 20));
    const end = offset + piece.length;
    const next = end < body.length ? `To read on, ${this.call(uri, end)}.` : 'This is the end.';
    return `${open}${piece}${close}\n[Characters ${offset} to ${end} of ${body.length}. ${next}]`;
  }

  /** Looks for the phrase, and failing that for its words, whatever their case. */
  search(uri: string, { open, body, close }: Framed, phrase: string, offset: number, tokens: number): string {
    let matches = find(body, phrase, offset);
    if (matches.length === 0 && find(body, phrase, 0).length === 0) {
      const byWord = [...new Set(phrase.split(/\s+/))].slice(0, 8).map((word) => find(body, word, offset));
      matches = byWord.filter((found) => found.length > 0).sort((a, b) => a.length - b.length)[0] ?? [];
    }
    if (matches.length === 0) return `No match in characters ${offset} to ${body.length}. Try one distinctive word.`;

    const lines = matches.slice(0, MAX_MATCHES).map(({ start, end }) => {
      const from = Math.max(start - CONTEXT_CHARACTERS, 0);
      return `[offset ${from}] ${body.slice(from, end + CONTEXT_CHARACTERS).toWellFormed()}`;
    });
    const shown = lines.slice(0, takeLines(lines, tokens - estimateTokens(open + close) - NOTE_TOKENS).length || 1);
    const more = matches[shown.length];
    const next = more ? `For more matches, ${this.call(uri, more.start)} and the same "search".` : 'No more matches.';
    return `${open}${shown.join('\n')}${close}\n[${next}]`;
  }

  private call(uri: string, offset: number): string {
    return `call ${this.reader} with ${JSON.stringify({ server: 'mcp-host', uri, offset })}`;
  }
}

/** A match that the context of the one before already shows is skipped. */
function find(text: string, literal: string, offset: number): { start: number; end: number }[] {
  const pattern = new RegExp(escapeRegExp(literal.slice(0, 500)), 'gi');
  const matches = [];
  pattern.lastIndex = offset;
  for (let match; matches.length <= MAX_MATCHES && (match = pattern.exec(text));) {
    matches.push({ start: match.index, end: pattern.lastIndex });
    pattern.lastIndex += Math.max(CONTEXT_CHARACTERS / 2 - literal.length, 1);
  }
  return matches;
}
