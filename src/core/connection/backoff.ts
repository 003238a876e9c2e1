const FIRST_MS = 100;
const LONGEST_MS = 30_000;

/** Spaces out the reopening of a stream that keeps ending. */
export class Backoff {
  private delay = 0;
  private lastTry = -Infinity;

  nextDelay(): number {
    const now = performance.now();
    const lasted = now - this.lastTry > LONGEST_MS;
    this.delay = lasted ? FIRST_MS : Math.min(this.delay * 2, LONGEST_MS);
    this.lastTry = now + this.delay;
    return this.delay;
  }
}
