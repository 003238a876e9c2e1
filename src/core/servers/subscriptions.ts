import { Emitter, type Disposable } from '../base/emitter';
import type { Connection } from '../connection/types';

/** The resources that somebody watches. They outlast any one connection. */
export class Subscriptions {
  private readonly watched = new Map<string, { changed: Emitter; watchers: Set<Disposable> }>();
  private connection?: Connection;
  private sending = false;

  constructor(private readonly onError: (error: unknown) => void) {}

  watch(uri: string, listener: () => void): Disposable {
    let resource = this.watched.get(uri);
    if (!resource) {
      this.watched.set(uri, (resource = { changed: new Emitter(), watchers: new Set() }));
      this.sendSoon();
    }
    const { changed, watchers } = resource;
    const watcher = changed.event(() => listener());
    watchers.add(watcher);
    return {
      dispose: () => {
        watcher.dispose();
        if (!watchers.delete(watcher) || watchers.size > 0) return;
        this.watched.delete(uri);
        this.sendSoon();
      },
    };
  }

  updated(uri: string): void {
    this.watched.get(uri)?.changed.fire();
  }

  /** Anything may have changed while there was no connection, so every watcher is told. */
  async attach(connection: Connection): Promise<void> {
    this.connection = connection;
    if (this.watched.size === 0) return;
    const uris = [...this.watched.keys()];
    await this.send();
    if (this.connection === connection) for (const uri of uris) this.updated(uri);
  }

  detach(): void {
    this.connection = undefined;
  }

  private sendSoon(): void {
    if (this.sending) return;
    this.sending = true;
    queueMicrotask(() => {
      this.sending = false;
      void this.send();
    });
  }

  private async send(): Promise<void> {
    const { connection } = this;
    try {
      await connection?.watchResources(new Set(this.watched.keys()));
    } catch (error) {
      if (this.connection === connection) this.onError(error);
    }
  }
}
