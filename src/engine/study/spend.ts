import { sum, sumIfKnown } from '../collections.pure.ts';
import type { Store } from '../store/store.ts';

export interface Spent {
  /** Null if an import does not say. */
  tokens: number | null;
  /** Null if a price is unknown. */
  usd: number | null;
  /** Calls whose server gave no token counts, so that theirs are estimates. */
  estimated: number;
}

/** The columns of `Spent`, summed over `calls c`. */
export const SPENT = `coalesce(sum(c.input_tokens + c.output_tokens), 0) AS tokens,
  CASE WHEN count(c.usd) = count(c.id) THEN total(c.usd) END AS usd,
  coalesce(sum(c.estimated), 0) AS estimated`;

/** How some calls went. Only replies that took a measurable time count as `generated`. */
export interface Traffic {
  input: number;
  cached: number;
  generated: number;
  generationMs: number;
  recovered: number;
  trimmed: number;
  largestPrompt: number;
}

/** The columns of `Traffic`, summed over `calls c`. */
export const TRAFFIC = `total(c.input_tokens) AS input, total(c.cached_tokens) AS cached,
  total(c.output_tokens) FILTER (WHERE c.generation_ms >= 50) AS generated,
  total(c.generation_ms) FILTER (WHERE c.generation_ms >= 50) AS generationMs,
  total(c.recovered) AS recovered, total(c.trimmed) AS trimmed, coalesce(max(c.input_tokens), 0) AS largestPrompt`;

/** All that a study has paid for, attempts that were interrupted or rejected included. */
export function spendOf(store: Store, study: string): Spent & { tokens: number } {
  return store.one(`SELECT ${SPENT} FROM jobs j JOIN calls c ON c.job = j.id WHERE j.study = ?`, study);
}

export function totalSpent(parts: readonly Spent[]): Spent {
  return {
    tokens: sumIfKnown(parts.map(({ tokens }) => tokens)),
    usd: sumIfKnown(parts.map(({ usd }) => usd)),
    estimated: sum(parts.map(({ estimated }) => estimated)),
  };
}
