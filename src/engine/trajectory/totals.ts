import type { Store } from '../store/store.ts';

/** Each is null where it is unknown. */
export interface Cost {
  /** Includes the cached ones. */
  inputTokens: number | null;
  outputTokens: number | null;
  cachedTokens: number | null;
  usd: number | null;
}

export interface Totals extends Cost {
  steps: number;
  calls: number;
  failures: number;
  ms: number | null;
}

/** Subagents included. What an imported file states of its totals counts for more than the sum of its steps. */
export function totalsOf(store: Store, trajectory: string): Totals {
  return store.one(
    `SELECT count(s.id) AS steps, total(s.kind = 'call') AS calls, total(s.failed) AS failures,
       max(s.started_at + coalesce(s.ms, 0)) - min(s.started_at) AS ms,
       coalesce(t.stated ->> 'inputTokens', sum(s.input_tokens)) AS inputTokens,
       coalesce(t.stated ->> 'outputTokens', sum(s.output_tokens)) AS outputTokens,
       coalesce(t.stated ->> 'cachedTokens', sum(s.cached_tokens)) AS cachedTokens,
       coalesce(t.stated ->> 'usd', sum(coalesce(s.usd, c.usd))) AS usd
     FROM trajectories t LEFT JOIN steps s ON s.trajectory = t.id
     LEFT JOIN calls c ON c.id = s.model_call AND s.input_tokens IS NOT NULL
     WHERE t.id = ?`,
    trajectory,
  );
}
