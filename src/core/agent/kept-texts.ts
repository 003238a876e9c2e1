import { createHash, randomBytes } from 'node:crypto';
import type { Framed } from './frames';

const SCHEME = 'mcp-host:text/';
const MAX_CHARACTERS = 64 * 2 ** 20;
const LONGEST_HASHED = 2 ** 20;

export function isKeptUri(uri: string): boolean {
  return uri.startsWith(SCHEME);
}

export function mentionsKeptText(text: string): boolean {
  return text.includes(SCHEME);
}

/** Holds what the model got only part of. The least recently used goes first, and the newest always stays. */
export class KeptTexts {
  private readonly texts = new Map<string, Framed>();
  private characters = 0;

  constructor(private readonly maxCharacters = MAX_CHARACTERS) {}

  keep(text: Framed): string {
    const uri = this.uriOf(text);
    if (this.get(uri)) return uri;
    this.characters += text.body.length;
    for (const [oldUri, old] of this.texts) {
      if (this.characters <= this.maxCharacters) break;
      this.texts.delete(oldUri);
      this.characters -= old.body.length;
    }
    this.texts.set(uri, text);
    return uri;
  }

  get(uri: string): Framed | undefined {
    const text = this.texts.get(uri);
    if (text) {
      this.texts.delete(uri);
      this.texts.set(uri, text);
    }
    return text;
  }

  /** The same text gets the same URI, and one in an old chat never leads to another text. Hashing a huge one is slow. */
  private uriOf({ open, body }: Framed): string {
    if (body.length <= LONGEST_HASHED)
      return SCHEME + createHash('sha256').update(open).update(body).digest('hex').slice(0, 12);
    const [known] = [...this.texts].find(([, text]) => text.open === open && text.body === body) ?? [];
    return known ?? SCHEME + randomBytes(6).toString('hex');
  }
}
