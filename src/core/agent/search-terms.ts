import { stemmer } from 'stemmer';
import { eng } from 'stopword';

const UNSPACED = '\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Hangul}\\p{scx=Thai}';
const ASCII_WORDS = /[a-zA-Z0-9]+/g;
const ANY_WORDS = new RegExp(`(?:(?=[\\p{L}\\p{M}])[${UNSPACED}])+|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, 'u');
const WORD_PARTS = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+/gu;
const MAX_WORD_LENGTH = 64;
const MAX_REMEMBERED_WORDS = 100_000;

/** Turns text into search terms: stems for spaced scripts, overlapping pairs for Chinese and Japanese. */
export class Analyzer {
  private readonly stopWords = new Set(eng);
  private readonly known = new Map<string, string[]>();

  terms(text: string): string[] {
    const isAscii = Buffer.byteLength(text) === text.length;
    const all: string[] = [];
    for (const word of (isAscii ? text.match(ASCII_WORDS) : text.normalize('NFKC').match(ANY_WORDS)) ?? []) {
      let terms = this.known.get(word);
      if (!terms) {
        if (this.known.size >= MAX_REMEMBERED_WORDS) this.known.clear();
        this.known.set(word, (terms = STARTS_UNSPACED.test(word) ? characterTerms(word) : this.wordTerms(word)));
      }
      for (const term of terms) all.push(term);
    }
    return all;
  }

  /** `GitHub` is kept whole as well as split, so that `github` and `hub` both find it. */
  private wordTerms(word: string): string[] {
    if (word.length > MAX_WORD_LENGTH) return [];
    const parts = word.match(WORD_PARTS) ?? [];
    return (parts.length > 1 ? [word, ...parts] : [word])
      .map((part) =>
        part
          .toLowerCase()
          .normalize('NFD')
          .replace(/[\u0300-\u036f]/g, ''),
      )
      .filter((part) => !this.stopWords.has(part))
      .map((part) => stemmer(part));
  }
}

/** A Han character is often a word by itself. A kana is not. */
function characterTerms(run: string): string[] {
  const characters = Array.from(run);
  const pairs = characters.slice(1).map((character, index) => `${characters[index]}${character}`);
  return [...pairs, ...characters.filter((character) => pairs.length === 0 || /\p{sc=Han}/u.test(character))];
}
