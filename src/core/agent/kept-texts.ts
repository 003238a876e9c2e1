import { createHash } from 'node:crypto';

const SCHEME = 'mcp-host:text/';
const MAX_CHARACTERS = 64 * 2 ** 20;

export interface KeptText {
  open: string;
  body: string;
  close: string;
}

export function isKeptUri(uri: string): boolean {
  return uri.startsWith(SCHEME);
}

export function mentionsKeptText(text: string): boolean {
  return text.includes(SCHEME);
}

/** Holds what the model got only part of. The least recently used goes first, and the newest always stays. */
export class KeptTexts {
  private readonly texts = new Map<string, KeptText>();
  private characters = 0;

  constructor(private readonly maxCharacters = MAX_CHARACTERS) {}

  /** The URI comes from the content, so one in an old chat can never lead to another text. */
  keep(text: KeptText): string {
    const uri = SCHEME + createHash('sha256').update(text.open).update(text.body).digest('hex').slice(0, 12);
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

  get(uri: string): KeptText | undefined {
    const text = this.texts.get(uri);
    if (text) {
      this.texts.delete(uri);
      this.texts.set(uri, text);
    }
    return text;
  }
}
