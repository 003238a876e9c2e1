import { MAX_MESSAGE_BYTES } from '../limits';

const NEWLINE = 10;
/** How much is kept from each end of an oversized frame, to tell which request it answers. */
export const EDGE_BYTES = 256;

export interface FrameEvents {
  frame(text: string): void;
  oversized(head: string, tail: string): void;
}

/** Cuts a byte stream into lines. With `headers`, a line may also announce a frame by its Content-Length. */
export class FrameReader {
  private parts: Buffer[] = [];
  private size = 0;
  /** Set while an oversized frame is being skipped. */
  private head?: string;
  private announced?: number;
  /** The bytes still to come of an announced frame. */
  private remaining?: number;

  constructor(
    private readonly framing: 'lines' | 'headers',
    private readonly events: FrameEvents,
    private readonly maxBytes = MAX_MESSAGE_BYTES,
  ) {}

  /** The length so far of the frame being read. */
  get pendingBytes(): number {
    return this.size;
  }

  push(chunk: Buffer): void {
    for (let start = 0; start < chunk.length;) {
      if (this.remaining === undefined) {
        const newline = chunk.indexOf(NEWLINE, start);
        if (newline < 0) return this.keep(chunk.subarray(start));
        this.keep(chunk.subarray(start, newline));
        start = newline + 1;
        this.endLine();
      } else {
        const part = chunk.subarray(start, start + this.remaining);
        this.keep(part);
        start += part.length;
        this.remaining -= part.length;
        if (this.remaining === 0) this.flush();
      }
    }
  }

  /** Ends the current frame here. */
  flush(): void {
    this.remaining = undefined;
    const text = this.take();
    if (text) this.events.frame(text);
  }

  private endLine(): void {
    if (this.framing === 'lines') return this.flush();
    const line = this.take();
    const header = /content-length:\s*(\d+)\s*$/i.exec(line.slice(-100));
    if (header) {
      this.announced = Number(header[1]);
      const before = line.slice(0, -header[0].length);
      if (before) this.events.frame(before);
    } else if (this.announced !== undefined && !line.trim()) {
      this.remaining = this.announced || undefined;
      this.announced = undefined;
    } else if (line && !/^content-type:/i.test(line)) {
      this.events.frame(line);
    }
  }

  private keep(part: Buffer): void {
    this.parts.push(part);
    this.size += part.length;
    if (this.size <= this.maxBytes) return;
    this.head ??= Buffer.concat(this.parts, EDGE_BYTES).toString();
    const last = this.parts.slice(-EDGE_BYTES).map((piece) => piece.subarray(-EDGE_BYTES));
    this.parts = [Buffer.concat(last).subarray(-EDGE_BYTES)];
  }

  private take(): string {
    const { parts, head } = this;
    const text = (parts.length === 1 && parts[0] ? parts[0] : Buffer.concat(parts)).toString();
    this.parts = [];
    this.size = 0;
    this.head = undefined;
    if (head === undefined) return text;
    this.events.oversized(head, text);
    return '';
  }
}
