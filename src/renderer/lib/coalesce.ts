const QUICK_MS = 100;
const MAX_REST_MS = 2000;

export const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Runs `work` for a key one at a time. Requests made meanwhile become one more run, so the last is never
 * lost and none is cancelled. Slow work rests as long as it ran, which leaves the engine time for the rest.
 */
export function coalesce<Key>(work: (key: Key) => Promise<void>): (key: Key) => Promise<void> {
  const wanted = new Set<Key>();
  const running = new Set<Key>();
  return async (key) => {
    wanted.add(key);
    if (running.has(key)) return;
    running.add(key);
    try {
      while (wanted.delete(key)) {
        const start = performance.now();
        await work(key);
        const took = performance.now() - start;
        if (took > QUICK_MS) await sleep(Math.min(took - QUICK_MS, MAX_REST_MS));
      }
    } finally {
      running.delete(key);
    }
  };
}
