import { Emitter } from '../base/emitter';
import { Stored, type StateStore } from '../base/stores';
import type { Server } from '../servers/types';

/** The resources that go with every chat request. They are read afresh each time, so they are never stale. */
export class Ticks {
  private readonly stored: Stored<{ identity: string; uri: string }[]>;
  private readonly changed = new Emitter();
  readonly onDidChange = this.changed.event;

  constructor(workspaceState: StateStore) {
    this.stored = new Stored(workspaceState, 'tickedResources', 1, []);
  }

  of(server: Server): string[] {
    return this.stored
      .get()
      .filter(({ identity }) => identity === server.entry.identity)
      .map(({ uri }) => uri);
  }

  set({ entry: { identity } }: Server, uri: string, ticked: boolean): Promise<void> {
    const others = this.stored.get().filter((tick) => tick.identity !== identity || tick.uri !== uri);
    return this.save(ticked ? [...others, { identity, uri }] : others);
  }

  clear(): Promise<void> {
    return this.save([]);
  }

  private async save(ticks: { identity: string; uri: string }[]): Promise<void> {
    await this.stored.set(ticks);
    this.changed.fire();
  }
}
