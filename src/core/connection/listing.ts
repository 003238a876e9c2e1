import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { HostError } from '../base/errors';
import { isObject, type JsonObject } from '../base/json';
import { t } from '../base/l10n';
import { isRpcError, METHOD_NOT_FOUND, RpcError, unreadableAnswer } from './errors';
import { headerParameters } from './http/parameter-headers';
import { MAX_IDLE_PAGES, MAX_LIST_ITEMS } from './limits';
import { LIST_KINDS, mendItem } from './list-items';
import type { ListName, ListNote, Lists } from './types';

/** How long to work before other extensions get a turn. */
const SLICE_MS = 10;

/** Collects the pages of one list. */
export class Listing<Name extends ListName> {
  private readonly items = new Map<string, JsonObject>();
  private readonly notes: ListNote[] = [];
  private position = 0;

  constructor(
    private readonly list: Name,
    /** Whether tool arguments can be mirrored into HTTP headers. */
    private readonly mirrorsHeaders: boolean,
  ) {}

  async collect(
    request: (method: string, params: JsonObject) => Promise<JsonObject>,
  ): Promise<{ items: Lists[Name]; notes: ListNote[] }> {
    const { method, member } = LIST_KINDS[this.list];
    const cursors = new Set<unknown>();
    let cursor: unknown;
    for (let idlePages = 0; ;) {
      const page = await request(method, cursor === undefined ? {} : { cursor }).catch((error: unknown) => {
        // Many servers declare resources and implement only one of the two lists.
        if (cursor === undefined && isRpcError(error, METHOD_NOT_FOUND)) return {} as JsonObject;
        // An empty cursor is valid, but many servers mean by it that the list has ended.
        if (cursor === '' && error instanceof RpcError) return {} as JsonObject;
        throw error;
      });
      const entries = page[member] ?? [];
      if (!Array.isArray(entries)) throw unreadableAnswer(t('"{0}" is not a list.', member));
      const before = this.items.size;
      await this.addAll(entries);
      idlePages = this.items.size > before ? 0 : idlePages + 1;
      cursor = page.nextCursor ?? undefined;
      // A cursor is opaque, so the same one may well lead on. It is a loop only if it brings nothing new.
      if (cursor === undefined || (idlePages > 0 && cursors.has(cursor))) break;
      if (idlePages === MAX_IDLE_PAGES) {
        this.note(
          t('Later pages'),
          'omitted',
          t('The limit of {0} pages in a row with nothing new was reached.', MAX_IDLE_PAGES),
        );
        break;
      }
      cursors.add(cursor);
    }
    return { items: [...this.items.values()] as unknown as Lists[Name], notes: this.notes };
  }

  private async addAll(entries: unknown[]): Promise<void> {
    if (this.position + entries.length > MAX_LIST_ITEMS) {
      throw new HostError('limit', t('The server lists more than the limit of {0} items.', MAX_LIST_ITEMS), {
        nextStep: t('Configure the server to offer fewer.'),
      });
    }
    // Parsing the page has used up the first turn.
    let sliceEnds = 0;
    for (const entry of entries) {
      this.position++;
      if (performance.now() > sliceEnds) {
        await setImmediate();
        sliceEnds = performance.now() + SLICE_MS;
      }
      this.add(isObject(entry) ? entry : {});
    }
  }

  private add(entry: JsonObject): void {
    const { key } = LIST_KINDS[this.list];
    const name = entry[key];
    if (typeof name !== 'string' || !name) return this.note(`#${this.position}`, 'omitted', t('It has no "{0}".', key));
    const { item, reasons } = mendItem(this.list, entry);
    if (!item) return this.note(name, 'omitted', reasons.join(' '));
    const earlier = this.items.get(name);
    if (earlier) {
      if (!isDeepStrictEqual(earlier, item)) this.note(name, 'omitted', t('An earlier item has the same "{0}".', key));
      return;
    }
    if (this.mirrorsHeaders && this.list === 'tools' && !headerParameters(item.inputSchema)) {
      return this.note(name, 'omitted', t('Its input schema has an invalid "x-mcp-header".'));
    }
    this.items.set(name, item);
    if (reasons.length > 0) this.note(name, 'mended', reasons.join(' '));
  }

  private note(item: string, action: ListNote['action'], reason: string): void {
    this.notes.push({ list: this.list, item, action, reason });
  }
}
