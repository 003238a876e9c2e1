import { Stored, type StateStore } from '../base/stores';
import type { LaunchPlan, ServerEntry } from '../config/types';

/** Which launch of each workspace server the user has agreed to. */
export class LaunchConsent {
  private readonly planIds: Stored<Record<string, string>>;

  constructor(workspaceState: StateStore) {
    this.planIds = new Stored(workspaceState, 'approvedLaunches', 1, {});
  }

  allows(entry: ServerEntry, plan: LaunchPlan): boolean {
    return entry.scope === 'user' || this.planIds.get()[entry.identity] === plan.id;
  }

  give(launches: readonly { entry: ServerEntry; plan: LaunchPlan }[]): Promise<void> {
    const given = Object.fromEntries(launches.map(({ entry, plan }) => [entry.identity, plan.id]));
    return this.planIds.set({ ...this.planIds.get(), ...given });
  }
}
