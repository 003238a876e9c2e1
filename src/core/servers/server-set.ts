import { Emitter } from '../base/emitter';
import { HostError } from '../base/errors';
import { t } from '../base/l10n';
import { Queue } from '../base/queue';
import { oneLine } from '../base/text';
import type { LaunchPlan, ServerEntry, Surroundings } from '../config/types';
import { Watchdog } from '../connection/stdio/watchdog';
import { CatalogCache } from './catalog-cache';
import { LaunchConsent } from './launch-consent';
import { define, difference, type Definition } from './reconcile';
import type { ServerSetOptions, Services } from './services';
import { Supervisor } from './supervisor';
import type { Server, ServerChange, Servers } from './types';

/** Keeps one supervisor for each settings entry. */
export class ServerSet implements Servers {
  private readonly changes = new Emitter<ServerChange>();
  readonly onDidChange = this.changes.event;
  private readonly services: Services;
  private readonly byName = new Map<string, Supervisor>();
  private sorted: readonly Supervisor[] = [];
  /** Removed servers whose processes are still ending, by name. */
  private readonly leaving = new Map<string, Promise<void>>();
  private disposed = false;

  constructor(options: ServerSetOptions) {
    this.services = {
      ...options,
      cache: new CatalogCache(options.cacheDirectory, options.redactor),
      consent: new LaunchConsent(options.workspaceState),
      watchdog: new Watchdog(),
      launches: new Queue(),
      changed: (change) => this.changes.fire(change),
    };
  }

  all(): readonly Server[] {
    return this.sorted;
  }

  find(name: string): Server | undefined {
    return this.byName.get(name);
  }

  get(name: string): Server {
    const server = this.find(name);
    if (server) return server;
    const known = this.sorted.map((other) => other.name).join(', ');
    throw new HostError(
      'invalid',
      known
        ? t('There is no server "{0}". The servers are: {1}.', oneLine(name), known)
        : t('There is no server "{0}". No servers are set up.', oneLine(name)),
    );
  }

  configure(entries: readonly ServerEntry[], surroundings: Surroundings): void {
    if (this.disposed) return;
    const changes = difference(
      this.sorted.map((server) => server.definition),
      entries.map((entry) => define(entry, surroundings.trusted)),
    );
    const removed = changes.remove.flatMap(({ entry }) => this.byName.get(entry.name) ?? []);
    for (const server of removed) this.remove(server);
    const added = changes.add.map((definition) => this.add(definition, surroundings));
    if (removed.length + added.length > 0) {
      this.sorted = [...this.byName.values()].sort(byName);
    }
    for (const server of removed) this.changes.fire({ server, what: 'removed' });
    for (const server of added) this.changes.fire({ server, what: 'added' });
    for (const change of ['relaunch', 'policyOnly'] as const) {
      for (const next of changes[change]) this.byName.get(next.entry.name)?.update(next, surroundings, change);
    }
    for (const server of added) server.startIfDue();
  }

  async approve(shown: readonly { server: Server; plan: LaunchPlan }[]): Promise<void> {
    const unchanged = shown.flatMap(({ server, plan }) => {
      const supervisor = this.byName.get(server.name);
      if (supervisor !== server) return [];
      supervisor.replan();
      return supervisor.plan?.id === plan.id ? [{ supervisor, entry: supervisor.entry, plan }] : [];
    });
    await this.services.consent.give(unchanged);
    for (const { supervisor } of unchanged) supervisor.start().catch(() => undefined); // Its state gives the cause.
  }

  /** Resolves when every process is gone and the cache is written. */
  async dispose(): Promise<void> {
    this.disposed = true;
    for (const server of this.sorted) this.remove(server);
    this.sorted = [];
    await Promise.all([...this.leaving.values(), this.services.cache.flush()]);
  }

  private add(definition: Definition, surroundings: Surroundings): Supervisor {
    const { name } = definition.entry;
    // An entry that moves to another scope may need the port or the lock that its old process holds.
    const server = new Supervisor(definition, surroundings, this.services, this.leaving.get(name) ?? Promise.resolve());
    this.byName.set(name, server);
    return server;
  }

  private remove(server: Supervisor): void {
    this.byName.delete(server.name);
    const gone = server.remove().then(() => {
      if (this.leaving.get(server.name) === gone) this.leaving.delete(server.name);
    });
    this.leaving.set(server.name, gone);
  }
}

function byName(a: Server, b: Server): number {
  const [first, second] = [a.name.toLowerCase(), b.name.toLowerCase()];
  return (first === second ? a.name < b.name : first < second) ? -1 : 1;
}
