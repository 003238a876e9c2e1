/** Returns a maker of deadlines that pass only when a test says so. Each is known by its `timeoutMs`. */
export function manualDeadlines(t) {
  const { setTimeout } = globalThis;
  const starters = new Map();
  t.mock.method(globalThis, 'setTimeout', (fire, delay, ...rest) =>
    starters.has(delay) ? starters.get(delay)(fire) : setTimeout(fire, delay, ...rest),
  );
  return () => {
    const timeoutMs = 1_000_000 + starters.size;
    let expire;
    let elapsed = 0;
    starters.set(timeoutMs, (fire) => {
      expire = fire;
      return { refresh: () => (elapsed = 0) };
    });
    /** Lets this many timeouts go by. */
    const pass = (timeouts) => (elapsed += timeouts) >= 1 && expire();
    return { timeoutMs, pass };
  };
}
