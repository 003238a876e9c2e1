import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { shorten } from '../../base/text';
import { MAX_LOG_LINE_LENGTH } from '../limits';

const LINES_KEPT = 20;

/** Drains a server's stderr, which would block the server if left unread, and remembers how it ended. */
export class StderrTail {
  private readonly kept: string[] = [];
  private partial = '';

  constructor(
    stream: Readable,
    private readonly log: (line: string) => void,
  ) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      const lines = (this.partial + text).split(/[\r\n]/);
      this.partial = (lines.pop() ?? '').slice(0, MAX_LOG_LINE_LENGTH + 1);
      for (const line of lines) this.add(line);
    });
    stream.on('error', () => {}).on('close', () => this.flush());
  }

  lines(): string[] {
    return [...this.kept, clean(this.partial)].filter(Boolean).slice(-LINES_KEPT);
  }

  private flush(): void {
    this.add(this.partial);
    this.partial = '';
  }

  private add(raw: string): void {
    const line = clean(raw);
    if (!line) return;
    if (this.kept.push(line) > LINES_KEPT) this.kept.shift();
    this.log(line);
  }
}

function clean(line: string): string {
  const short = shorten(line, MAX_LOG_LINE_LENGTH);
  return (short.includes('\x1b') ? stripVTControlCharacters(short) : short).trimEnd();
}

/** The line most likely to say why a server ended: a stack trace buries it, so the last one often does not. */
export function tellingLine(lines: readonly string[]): string | undefined {
  const statements = lines.filter((line) => !/^(\s|[}\])]$|Node\.js v|npm (error|ERR!) A complete log)/.test(line));
  const telling = /error|exception|fatal|panic|fail|missing|required|invalid|denied|not (found|set)|cannot/i;
  return statements.findLast((line) => telling.test(line)) ?? statements.at(-1) ?? lines.at(-1);
}
