import type { Queue } from '../base/queue';
import type { Redactor } from '../base/redactor';
import type { SecretStore, StateStore } from '../base/stores';
import type { LaunchPlan, ServerEntry } from '../config/types';
import type { Browser } from '../connection/oauth/browser';
import type { Watchdog } from '../connection/stdio/watchdog';
import type { RequestHandlers } from '../connection/types';
import type { CatalogCache } from './catalog-cache';
import type { LaunchConsent } from './launch-consent';
import type { Server, ServerChange } from './types';

export interface ServerSetOptions {
  clientVersion: string;
  cacheDirectory: string;
  workspaceState: StateStore;
  secretStore: SecretStore;
  redactor: Redactor;
  browser: Browser;
  secretValues(entry: ServerEntry, plan: LaunchPlan): Promise<Record<string, string>>;
  requestHandlers(server: Server): RequestHandlers;
}

/** What the supervisors of one window share. */
export interface Services extends ServerSetOptions {
  cache: CatalogCache;
  consent: LaunchConsent;
  watchdog: Watchdog;
  /** Spawning blocks, so each launch takes a turn of the event loop to itself. */
  launches: Queue;
  changed(change: ServerChange): void;
}
