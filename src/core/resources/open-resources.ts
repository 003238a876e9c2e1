import type { ReadResourceResult } from '@modelcontextprotocol/client';
import { Emitter, type Disposable } from '../base/emitter';
import type { Server } from '../servers/types';

export interface Snapshot {
  contents: ReadResourceResult['contents'];
  readAt: number;
}

interface Held {
  server: Server;
  uri: string;
  watch: Disposable;
  snapshot?: Promise<Snapshot>;
  /** Whether anyone has asked for it since the last change, even in vain. */
  wanted?: boolean;
}

/** The contents of the resources that are on screen: read once, and dropped when the server says they changed. */
export class OpenResources {
  private readonly held = new Set<Held>();
  private readonly changed = new Emitter<{ server: string; uri: string }>();
  readonly onDidChange = this.changed.event;

  read(server: Server, uri: string): Promise<Snapshot> {
    const held = this.hold(server, uri);
    held.wanted = true;
    if (held.snapshot) return held.snapshot;
    const snapshot = server.readResource(uri).then(({ contents }) => ({ contents, readAt: Date.now() }));
    held.snapshot = snapshot;
    snapshot.catch(() => {
      if (held.snapshot === snapshot) held.snapshot = undefined;
    });
    return snapshot;
  }

  /** For when the user asks, since many servers never announce a change. */
  readAgain(server: Server, uri: string): Promise<Snapshot> {
    this.invalidate(this.hold(server, uri));
    return this.read(server, uri);
  }

  release(isUnused: (server: string, uri: string) => boolean): void {
    for (const held of this.held) {
      if (!isUnused(held.server.name, held.uri)) continue;
      held.watch.dispose();
      this.held.delete(held);
    }
  }

  private hold(server: Server, uri: string): Held {
    const known = [...this.held].find((held) => held.server === server && held.uri === uri);
    if (known) return known;
    const held: Held = { server, uri, watch: server.watchResource(uri, () => this.invalidate(held)) };
    this.held.add(held);
    return held;
  }

  private invalidate(held: Held): void {
    if (!held.wanted) return;
    held.wanted = false;
    held.snapshot = undefined;
    this.changed.fire({ server: held.server.name, uri: held.uri });
  }
}
