import { setImmediate as nextTurn } from 'node:timers/promises';

// Turning 50,000 resources into JSON at once would block the extension host for a tenth of a second.
const SLICE = 2000;

/** The JSON of `items` after `map`, in pieces. */
export function* jsonSlices(items: readonly unknown[], map: (slice: unknown[]) => unknown[]): Generator<string> {
  yield '[';
  for (let start = 0; start < items.length; start += SLICE) {
    yield (start > 0 ? ',' : '') + JSON.stringify(map(items.slice(start, start + SLICE))).slice(1, -1);
  }
  yield ']';
}

export async function haveSameJson(a: readonly unknown[], b: readonly unknown[]): Promise<boolean> {
  if (a.length !== b.length) return false;
  for (let start = 0; start < a.length; start += SLICE) {
    if (start > 0) await nextTurn();
    if (JSON.stringify(a.slice(start, start + SLICE)) !== JSON.stringify(b.slice(start, start + SLICE))) return false;
  }
  return true;
}
