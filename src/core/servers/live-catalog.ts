import { setTimeout as sleep } from 'node:timers/promises';
import type { HostError } from '../base/errors';
import { t } from '../base/l10n';
import { LIST_NAMES, type Connection, type ListName, type ListNote } from '../connection/types';
import { haveSameJson } from './json-slices';
import type { Catalog } from './types';

// Some servers announce a change whenever they are asked for a list.
const MIN_RELIST_INTERVAL_MS = 100;

interface Observer {
  changed(catalog: Catalog): void;
  /** Returns the error as it may be shown. */
  failed(error: unknown): HostError;
}

/** What one connection lists, kept up with its announcements. */
export class LiveCatalog {
  current: Catalog;
  /** Set while the server's tools are unknown, so that none is called on an outdated definition. */
  toolsError?: HostError;
  /** Covers every change announced so far, and never rejects. */
  pending?: Promise<void>;
  private readonly outdated = new Set<ListName>();
  private relistedAt = -Infinity;

  /** `previous` only lends its identity to lists that turn out the same. */
  constructor(
    private readonly connection: Connection,
    previous: Catalog | undefined,
    private readonly observer: Observer,
  ) {
    this.current = { info: connection.info, tools: [], prompts: [], resources: [], templates: [], notes: [] };
    this.track(this.list(LIST_NAMES, previous));
  }

  announce(name: ListName): void {
    const isQueued = this.outdated.size > 0;
    this.outdated.add(name);
    if (!isQueued) this.track(this.relistAfter(this.pending));
  }

  private track(work: Promise<void>): void {
    const pending = work.finally(() => {
      if (this.pending === pending) this.pending = undefined;
    });
    this.pending = pending;
  }

  private async relistAfter(earlier: Promise<void> | undefined): Promise<void> {
    await earlier;
    const wait = this.relistedAt + MIN_RELIST_INTERVAL_MS - performance.now();
    if (wait > 0) await sleep(wait);
    this.relistedAt = performance.now();
    const names = [...this.outdated];
    this.outdated.clear();
    await this.list(names, this.current);
  }

  private async list(names: readonly ListName[], before: Catalog | undefined): Promise<void> {
    const results = await Promise.all(
      names.map(async (name) => {
        const { items, notes } = await this.listOne(name);
        return { name, notes, items: await unlessSame(items, before?.[name]) };
      }),
    );
    const notes = LIST_NAMES.flatMap(
      (list) =>
        results.find(({ name }) => name === list)?.notes ?? this.current.notes.filter((note) => note.list === list),
    );
    const next: Catalog = {
      ...this.current,
      ...Object.fromEntries(results.map(({ name, items }) => [name, items])),
      info: await unlessSame(this.connection.info, before?.info),
      notes: await unlessSame(notes, before?.notes),
    };
    const isSame = before && (['info', 'notes', ...LIST_NAMES] as const).every((part) => next[part] === before[part]);
    this.current = isSame ? before : next;
    if (!isSame) this.observer.changed(next);
  }

  private async listOne(name: ListName): Promise<{ items: Catalog[ListName]; notes: readonly ListNote[] }> {
    try {
      const listed = await this.connection.list(name);
      if (name === 'tools') this.toolsError = undefined;
      return listed;
    } catch (cause) {
      const error = this.observer.failed(cause);
      if (name === 'tools') this.toolsError = error;
      const note: ListNote = { list: name, item: t('The whole list'), action: 'omitted', reason: error.message };
      return { items: this.current[name], notes: [note] };
    }
  }
}

async function unlessSame<T>(next: T, before: T | undefined): Promise<T> {
  return before !== undefined && (await haveSameJson([next].flat(), [before].flat())) ? before : next;
}
