import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { join } from 'node:path';

const FILE_NAME = /^record-(\d{8})\.jsonl$/;
const NEWLINE = 0x0a;
const CHUNK_BYTES = 128 * 1024;

export interface JournalLimits {
  fileBytes: number;
  files: number;
}

/**
 * Lines in numbered files. Every window appends whole lines to the highest number, and the oldest file is deleted
 * as a new one starts, so nothing is ever renamed or rewritten under another window.
 */
export class Journal {
  private descriptor: number | undefined;
  /** The file's size after our last line. Any other size means that someone else has written since. */
  private knownSize = 0;

  constructor(
    private readonly directory: string,
    private readonly limits: JournalLimits,
  ) {}

  append(line: string): void {
    const { descriptor, size } = this.writableFile();
    const bytes = Buffer.from(size !== this.knownSize && endsMidLine(descriptor, size) ? `\n${line}\n` : `${line}\n`);
    writeFileSync(descriptor, bytes);
    this.knownSize = size + bytes.length;
  }

  /** Reads no more of the files than the caller takes. */
  async *newestFirst(): AsyncGenerator<string[]> {
    for (const number of this.numbers().toReversed()) {
      const file = await open(this.pathOf(number)).catch(ignoreMissing);
      if (!file) continue;
      try {
        let unfinished = Buffer.alloc(0);
        for (let end = (await file.stat()).size; end > 0; end -= CHUNK_BYTES) {
          const start = Math.max(0, end - CHUNK_BYTES);
          const { buffer } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
          const bytes = Buffer.concat([buffer, unfinished]);
          const firstWhole = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || bytes.length;
          unfinished = bytes.subarray(0, firstWhole);
          yield bytes.toString('utf8', firstWhole).split('\n').toReversed();
        }
      } finally {
        await file.close();
      }
    }
  }

  /** The lines that hold `text`, newest first, found without decoding the others. */
  async *holding(text: string): AsyncGenerator<string[]> {
    for (const number of this.numbers().toReversed()) {
      const bytes = await readFile(this.pathOf(number)).catch(ignoreMissing);
      if (!bytes) continue;
      const lines: string[] = [];
      for (let at = bytes.indexOf(text); at >= 0;) {
        const end = bytes.indexOf(NEWLINE, at) + 1 || bytes.length;
        lines.unshift(bytes.toString('utf8', bytes.lastIndexOf(NEWLINE, at) + 1, end));
        at = bytes.indexOf(text, end);
      }
      yield lines;
    }
  }

  clear(): void {
    this.close();
    for (const number of this.numbers()) rmSync(this.pathOf(number), { force: true });
  }

  close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private writableFile(): { descriptor: number; size: number } {
    if (this.descriptor !== undefined) {
      const { size, nlink } = fstatSync(this.descriptor);
      if (nlink > 0 && size < this.limits.fileBytes) return { descriptor: this.descriptor, size };
      this.close();
    }
    this.descriptor = this.openNewest();
    return { descriptor: this.descriptor, size: fstatSync(this.descriptor).size };
  }

  private openNewest(): number {
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    const numbers = this.numbers();
    let newest = numbers.at(-1) ?? 1;
    if ((statSync(this.pathOf(newest), { throwIfNoEntry: false })?.size ?? 0) >= this.limits.fileBytes) newest++;
    for (const number of numbers)
      if (number <= newest - this.limits.files) rmSync(this.pathOf(number), { force: true });
    this.knownSize = 0;
    return openSync(this.pathOf(newest), 'a+', 0o600);
  }

  private numbers(): number[] {
    const names = existsSync(this.directory) ? readdirSync(this.directory) : [];
    return names
      .flatMap((name) => FILE_NAME.exec(name)?.[1] ?? [])
      .toSorted()
      .map(Number);
  }

  private pathOf(number: number): string {
    return join(this.directory, `record-${String(number).padStart(8, '0')}.jsonl`);
  }
}

/** Another window may delete a file at any moment. */
export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
  return undefined;
}

function endsMidLine(descriptor: number, size: number): boolean {
  const last = Buffer.alloc(1);
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}
