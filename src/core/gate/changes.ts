import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Disposable, Emitter } from '../base/emitter';
import { fingerprint, type JsonObject } from '../base/json';
import { Queue } from '../base/queue';
import type { Redactor } from '../base/redactor';
import type { Catalog, Server, Servers } from '../servers/types';
import { type Baseline, loadBaseline, saveBaseline } from './baseline';
import { definitionText } from './definition-text';
import type { DefinitionChange, DefinitionChanges } from './types';

const INSTRUCTIONS = '';
const TOOLS_PER_TURN = 200;

interface Watched {
  file: string;
  /** Comparisons and writes, in order. */
  work: Queue;
  baseline?: Baseline;
  compared?: Catalog;
  /** By name, each with the text that reviewing it puts in the baseline. */
  changes: Map<string, { change: DefinitionChange; text: string }>;
}

/** Compares each catalog with the definitions that the user last saw, which are kept in a file per server. */
export class ChangeTracker implements DefinitionChanges {
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;
  private readonly watched = new Map<Server, Watched>();
  private readonly subscription: Disposable;

  constructor(
    private readonly servers: Servers,
    private readonly directory: string,
    private readonly redactor: Redactor,
  ) {
    for (const server of servers.all()) this.follow(server);
    this.subscription = servers.onDidChange(({ server, what }) => {
      if (what === 'removed') this.watched.delete(server);
      else this.follow(server);
    });
  }

  unreviewed(server: string): readonly DefinitionChange[] {
    return [...(this.watchedAs(server)?.changes.values() ?? [])].map(({ change }) => change);
  }

  takeUnannounced(): DefinitionChange[] {
    const fresh: DefinitionChange[] = [];
    for (const watched of this.watched.values()) {
      const count = fresh.length;
      for (const [name, { change, text }] of watched.changes) {
        const hash = fingerprint(text);
        if (watched.baseline?.announced.get(name) === hash) continue;
        watched.baseline?.announced.set(name, hash);
        fresh.push(change);
      }
      if (fresh.length > count) this.save(watched);
    }
    return fresh;
  }

  markReviewed(shown: readonly DefinitionChange[]): void {
    const touched = new Set<Watched>();
    for (const { server, tool = INSTRUCTIONS, after } of shown) {
      const watched = this.watchedAs(server);
      const current = watched?.changes.get(tool);
      if (!watched || current?.change.after !== after) continue;
      watched.baseline?.texts.set(tool, current.text);
      watched.baseline?.announced.delete(tool);
      watched.changes.delete(tool);
      touched.add(watched);
    }
    for (const watched of touched) this.save(watched);
    if (touched.size > 0) this.changed.fire();
  }

  async settled(): Promise<void> {
    await Promise.all([...this.watched.values()].map(({ work }) => work.run(() => Promise.resolve())));
  }

  dispose(): Promise<void> {
    this.subscription.dispose();
    return this.settled();
  }

  private watchedAs(name: string): Watched | undefined {
    const server = this.servers.find(name);
    return server && this.watched.get(server);
  }

  private follow(server: Server): void {
    const { catalog } = server;
    if (!catalog) return;
    const watched: Watched = this.watched.get(server) ?? {
      file: join(this.directory, `${fingerprint(server.entry.identity).slice(0, 32)}.json`),
      work: new Queue(),
      changes: new Map(),
    };
    this.watched.set(server, watched);
    const { compared } = watched;
    if (compared?.tools === catalog.tools && compared.info.instructions === catalog.info.instructions) return;
    watched.compared = catalog;
    void watched.work.run(async () => {
      if (watched.compared === catalog) await this.compare(server.name, watched, catalog);
    });
  }

  private async compare(server: string, watched: Watched, catalog: Catalog): Promise<void> {
    const { texts } = (watched.baseline ??= await loadBaseline(watched.file));
    const known = texts.size;
    const isFirstListing = [...texts.keys()].every((name) => name === INSTRUCTIONS);
    const changes: Watched['changes'] = new Map();
    const examine = (name: string, text: string): void => {
      if (isFirstListing && !texts.has(name)) texts.set(name, text);
      const seen = texts.get(name);
      if (seen === text) return;
      const [before, after] = [seen === undefined ? '' : this.readable(name, seen), this.readable(name, text)];
      if (before !== after) changes.set(name, { change: { server, tool: name || undefined, before, after }, text });
    };
    examine(INSTRUCTIONS, this.redactor.text(catalog.info.instructions ?? ''));
    for (const [index, tool] of catalog.tools.entries()) {
      if (index % TOOLS_PER_TURN === 0) await nextTurn();
      examine(tool.name, JSON.stringify(this.redactor.json(tool)));
    }
    // The user may have reviewed one while this was under way.
    for (const [name, { text }] of changes) if (texts.get(name) === text) changes.delete(name);
    const anyChange = changes.size + watched.changes.size > 0;
    watched.changes = changes;
    if (texts.size > known) this.save(watched);
    if (anyChange) this.changed.fire();
  }

  private readable(name: string, text: string): string {
    if (name === INSTRUCTIONS) return this.redactor.text(text);
    return definitionText(this.redactor.json(JSON.parse(text) as JsonObject));
  }

  private save({ work, file, baseline }: Watched): void {
    // If the write fails, this window still has the baseline, and the next one compares with an older one.
    if (baseline) work.run(() => saveBaseline(file, baseline)).catch(() => undefined);
  }
}
