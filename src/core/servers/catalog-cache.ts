import { readFileSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { replacePrivateFile } from '../base/files';
import { fingerprint, isObject } from '../base/json';
import { Queue } from '../base/queue';
import type { Redactor } from '../base/redactor';
import { jsonSlices } from './json-slices';
import type { Catalog } from './types';

const VERSION = 1;
const WRITE_DELAY_MS = 300;
const UNUSED_AFTER_MS = 90 * 24 * 3600 * 1000;

export interface CatalogKey {
  identity: string;
  planId: string;
}

/** One file per entry and launch. It only saves a start, so a file that cannot be read or written is no error. */
export class CatalogCache {
  private readonly unwritten = new Map<string, Catalog | undefined>();
  private readonly writes = new Queue();
  private timer?: NodeJS.Timeout;
  private pruned = false;

  constructor(
    private readonly directory: string,
    private readonly redactor: Redactor,
  ) {}

  read(key: CatalogKey): Catalog | undefined {
    const path = this.pathOf(key);
    if (this.unwritten.has(path)) return this.unwritten.get(path);
    try {
      const catalog: unknown = JSON.parse(readFileSync(path, 'utf8'));
      return isCatalog(catalog) ? catalog : undefined;
    } catch {
      return undefined;
    }
  }

  /** Writes a little later, off the path of a start. `undefined` deletes. */
  save(key: CatalogKey, catalog: Catalog | undefined): void {
    this.unwritten.set(this.pathOf(key), catalog);
    this.timer ??= setTimeout(() => void this.flush(), WRITE_DELAY_MS);
  }

  flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.writes.run(async () => {
      for (const [path, catalog] of this.unwritten) {
        await this.write(path, catalog).catch(() => undefined);
        if (this.unwritten.get(path) === catalog) this.unwritten.delete(path);
      }
    });
  }

  private async write(path: string, catalog: Catalog | undefined): Promise<void> {
    if (!catalog) return rm(path, { force: true });
    await replacePrivateFile(path, this.serialise(catalog));
    if (!this.pruned) await this.prune();
  }

  private *serialise({ info, ...lists }: Catalog): Generator<string> {
    yield `{"info":${JSON.stringify(this.redactor.json(info))}`;
    for (const [name, items] of Object.entries(lists)) {
      yield `,"${name}":`;
      yield* jsonSlices(items, (slice) => this.redactor.json(slice));
    }
    yield '}';
  }

  private async prune(): Promise<void> {
    this.pruned = true;
    for (const name of await readdir(this.directory)) {
      if (!/^[0-9a-f]{64}\.v\d/.test(name)) continue;
      const path = join(this.directory, name);
      if (Date.now() - (await stat(path)).mtimeMs > UNUSED_AFTER_MS) await rm(path);
    }
  }

  private pathOf({ identity, planId }: CatalogKey): string {
    return join(this.directory, `${fingerprint([identity, planId])}.v${VERSION}.json`);
  }
}

function isCatalog(value: unknown): value is Catalog {
  if (!isObject(value) || !isObject(value.info)) return false;
  return [value.tools, value.prompts, value.resources, value.templates, value.notes].every(Array.isArray);
}
