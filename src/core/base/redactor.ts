import { isObject } from './json';

export const MASK = '••••••';

/** A shorter value occurs everywhere, and masking it would shred ordinary text and give the value away. */
const SHORTEST_SECRET = 4;
/** A shorter value is masked only where it stands as a word. */
const SHORTEST_INSIDE_WORD = 8;
/** Logs are masked a line at a time, so each line of a key that is this long counts as a secret. */
const SHORTEST_LINE = 16;

/** Text may have been shortened before it gets here. This much of a secret is masked where it runs into the `…`. */
const SHORTEST_CUT = 6;

type Span = [start: number, end: number];

/** Knows every secret in use in this window, and hides them in whatever is shown or stored. */
export class Redactor {
  private readonly spellings = new Set<string>();

  add(secret: string): void {
    const lines = secret.split('\n').map((line) => line.trim());
    for (const value of [secret, secret.trim(), ...lines.filter((line) => line.length >= SHORTEST_LINE)]) {
      if (value.trim().length < SHORTEST_SECRET) continue;
      for (const spelling of spellingsOf(value)) this.spellings.add(spelling);
    }
  }

  text(text: string): string {
    // Every occurrence is found before any is replaced, or masking one secret would leave part of another.
    const spans = this.cutSecrets(text);
    for (const spelling of this.spellings) {
      for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + 1)) {
        const end = start + spelling.length;
        if (spelling.length >= SHORTEST_INSIDE_WORD || standsAlone(text, start, end)) spans.push([start, end]);
      }
    }
    if (spans.length === 0) return text;
    let masked = '';
    let position = 0;
    for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
      if (start >= position) masked += text.slice(position, start) + MASK;
      position = Math.max(position, end);
    }
    return masked + text.slice(position);
  }

  /** Masks strings, keys and numbers. Returns `value` itself when it holds no secret. */
  json<T>(value: T): T {
    return this.spellings.size === 0 ? value : (this.masked(value) as T);
  }

  private cutSecrets(text: string): Span[] {
    if (!text.includes('…')) return [];
    const spans: Span[] = [];
    for (const spelling of this.spellings) {
      const head = spelling.slice(0, SHORTEST_CUT);
      for (let start = text.indexOf(head); start >= 0; start = text.indexOf(head, start + 1)) {
        let end = start + head.length;
        while (end < text.length && text[end] === spelling[end - start]) end++;
        // A cut through a surrogate pair leaves a replacement character.
        if (end - start < spelling.length && /^\ufffd?…/.test(text.slice(end, end + 2))) spans.push([start, end]);
      }
    }
    return spans;
  }

  private masked(value: unknown): unknown {
    if (typeof value === 'string') return this.text(value);
    if (typeof value === 'number') return this.spellings.has(String(value)) ? MASK : value;
    if (Array.isArray(value)) {
      const items = value.map((item) => this.masked(item));
      return items.every((item, index) => item === value[index]) ? value : items;
    }
    if (!isObject(value)) return value;
    const entries = Object.entries(value).map(([key, item]) => [this.text(key), this.masked(item)] as const);
    const unchanged = entries.every(([key, item]) => Object.hasOwn(value, key) && value[key] === item);
    return unchanged ? value : Object.fromEntries(entries);
  }
}

/** The value as servers echo it: plain, inside JSON, inside JSON inside JSON, and inside a URL or a form. */
function spellingsOf(value: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const json = inJson(value);
  const asciiJson = json.replace(
    /[\u0080-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const inUrls = [
    encodeURIComponent(value.toWellFormed()),
    encodeURI(value.toWellFormed()),
    new URLSearchParams({ v: value }).toString().slice('v='.length),
  ];
  const inLowerCaseUrls = inUrls.map((text) => text.replace(/%[0-9A-F]{2}/g, (escape) => escape.toLowerCase()));
  return [value, json, inJson(json), asciiJson, json.replaceAll('/', '\\/'), ...inUrls, ...inLowerCaseUrls];
}

function standsAlone(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 3), start);
  const startsWord = !/[a-z0-9]$/i.test(before) || /(\\[nrt]|%[0-9a-f]{2})$/i.test(before);
  return startsWord && !/[a-z0-9]/i.test(text.charAt(end));
}
