import type { Server, Servers } from '../servers/types';

const FIRST_CATALOG_MS = 3000;

/** The wait counts from the start itself, so a hung start holds up one request at most. */
function waitLeft({ state, catalog }: Server): number {
  return !catalog && state.kind === 'starting' ? state.since + FIRST_CATALOG_MS - Date.now() : 0;
}

/** Gives servers that are starting for the first time a moment to list their tools. It never rejects. */
export function awaitCatalogs(servers: Servers, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const check = (): void => {
      clearTimeout(timer);
      const wait = Math.max(0, ...servers.all().map(waitLeft));
      if (wait > 0 && !signal?.aborted) {
        timer = setTimeout(check, wait);
        return;
      }
      subscription.dispose();
      signal?.removeEventListener('abort', check);
      resolve();
    };
    const subscription = servers.onDidChange(check);
    signal?.addEventListener('abort', check);
    check();
  });
}
