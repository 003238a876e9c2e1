import { Emitter, type Event } from '../base/emitter';
import type { Redactor } from '../base/redactor';
import type { Log, LogLine } from './types';

const MAX_LINES = 2000;
const MAX_CHARACTERS = 1_000_000;
const LONGEST_SECRET = 8192;

interface Entry {
  time: number;
  level: LogLine['level'];
  size: number;
  render(): string;
}

/** Keeps the newest lines. Their text is built only when somebody reads it. */
export class BoundedLog implements Log {
  private readonly entries: Entry[] = [];
  private readonly appended = new Emitter<LogLine>();
  private characters = 0;
  private readers = 0;

  readonly onDidAppend: Event<LogLine> = (listener) => {
    const subscription = this.appended.event(listener);
    let counted = true;
    this.readers++;
    return {
      dispose: () => {
        subscription.dispose();
        if (counted) this.readers--;
        counted = false;
      },
    };
  };

  lines(): readonly LogLine[] {
    return this.entries.map(toLine);
  }

  protected append(level: LogLine['level'], size: number, render: () => string): void {
    const entry = { time: Date.now(), level, size, render };
    this.entries.push(entry);
    this.characters += size;
    while (this.entries.length > MAX_LINES || this.characters > MAX_CHARACTERS) {
      this.characters -= this.entries.shift()?.size ?? 0;
    }
    if (this.readers > 0) this.appended.fire(toLine(entry));
  }
}

/** The start of `text`, cut so that no half of a secret is left to escape the mask. */
export function head(text: string, limit: number, redactor: Redactor): string {
  if (text.length <= limit) return text;
  const masked = redactor.text(text.slice(0, limit + LONGEST_SECRET));
  const isWhole = text.length <= limit + LONGEST_SECRET;
  const kept = masked.slice(0, isWhole ? limit : Math.max(0, Math.min(limit, masked.length - LONGEST_SECRET)));
  // A slice would keep all of `text` alive, so it is copied.
  return `${Buffer.from(kept).toString()}… (${text.length})`;
}

function toLine(entry: Entry): LogLine {
  return { time: entry.time, level: entry.level, text: entry.render() };
}
