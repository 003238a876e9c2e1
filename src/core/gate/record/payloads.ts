import { mkdirSync, writeFileSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { isObject } from '../../base/json';
import { Queue } from '../../base/queue';
import type { Redactor } from '../../base/redactor';
import { ignoreMissing } from './journal';

/** Long enough for the caller to have used a result before the work of storing it begins. */
const WRITE_DELAY_MS = 50;
const INLINE_CHARACTERS = 8 * 1024;

/** Arguments and results too large for a line, a file each. Past `mostBytes` the oldest are deleted. */
export class Payloads {
  private readonly writes = new Queue();
  private bytesSincePruning = Infinity;

  constructor(
    private readonly directory: string,
    private readonly mostBytes: number,
    private readonly redactor: Redactor,
  ) {}

  writeNow(name: string, value: unknown): void {
    const bytes = this.encode(value);
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.directory, name), bytes, { mode: 0o600 });
    this.inBackground(() => this.prune(bytes.length));
  }

  writeSoon(name: string, value: unknown): void {
    const kept = copyTop(value, 4);
    const due = delay(WRITE_DELAY_MS);
    this.inBackground(async () => {
      await due;
      const bytes = this.encode(kept);
      await mkdir(this.directory, { recursive: true, mode: 0o700 });
      await writeFile(join(this.directory, name), bytes, { mode: 0o600 });
      await this.prune(bytes.length);
    });
  }

  /** Undefined when the file has been deleted, or was never finished. */
  async read(name: string): Promise<unknown> {
    await this.settled();
    try {
      return JSON.parse(await readFile(join(this.directory, name), 'utf8'));
    } catch {
      return undefined;
    }
  }

  clear(): Promise<void> {
    return this.writes.run(() => rm(this.directory, { recursive: true, force: true }));
  }

  settled(): Promise<void> {
    return this.writes.run(() => Promise.resolve());
  }

  private encode(value: unknown): Buffer {
    return Buffer.from(JSON.stringify(this.redactor.json(value)));
  }

  /** A file that could not be written shows as no longer kept. */
  private inBackground(job: () => Promise<void>): void {
    this.writes.run(job).catch(() => undefined);
  }

  private async prune(added: number): Promise<void> {
    this.bytesSincePruning += added;
    if (this.bytesSincePruning < this.mostBytes / 16) return;
    this.bytesSincePruning = 0;
    const files = await Promise.all(
      (await readdir(this.directory)).map(async (name) => {
        const path = join(this.directory, name);
        const { size = 0, mtimeMs = 0 } = (await stat(path).catch(ignoreMissing)) ?? {};
        return { path, size, mtimeMs };
      }),
    );
    let total = 0;
    for (const { path, size } of files.toSorted((a, b) => b.mtimeMs - a.mtimeMs)) {
      total += size;
      if (total > this.mostBytes) await rm(path, { force: true });
    }
  }
}

/** Stops as soon as it knows, so a huge value costs no more than a small one. */
export function fitsInLine(value: unknown): boolean {
  let room = INLINE_CHARACTERS;
  const fits = (item: unknown): boolean => {
    room -= typeof item === 'string' ? item.length + 3 : 8;
    if (room < 0) return false;
    if (Array.isArray(item)) return item.every(fits);
    if (isObject(item)) for (const key in item) if (!fits(key) || !fits(item[key])) return false;
    return true;
  };
  return fits(value);
}

/** The caller owns the result from now on. This keeps its blocks as they were, without the cost of a whole copy. */
function copyTop(value: unknown, depth: number): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => copyTop(item, value.length > 1000 ? 0 : depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copyTop(item, depth - 1)]));
}
