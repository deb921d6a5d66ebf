/** An answer is given again until this many times its cost has passed. */
const REST_FACTOR = 8;
/** One that is cheaper than this is always worked out anew. */
const COSTLY_MS = 50;

/**
 * For live queries that read a whole study: keeps them to a small share of a core, however large it is.
 * The latest answer is reused for a while, but never once `stamp` has changed.
 */
export function thrifty<Answer>(): (stamp: string, read: () => Promise<Answer>) => Promise<Answer> {
  let kept: { stamp: string; answer: Answer; cost: number; until: number } | undefined;
  return async (stamp, read) => {
    const started = performance.now();
    if (kept?.stamp === stamp && started < kept.until) return kept.answer;
    const answer = await read();
    const ended = performance.now();
    // One slow answer may only have waited for a thread to start.
    const cost = Math.min(ended - started, kept?.cost ?? 0);
    kept = { stamp, answer, cost: ended - started, until: ended + REST_FACTOR * (cost - COSTLY_MS) };
    return answer;
  };
}
