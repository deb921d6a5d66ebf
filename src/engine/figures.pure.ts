const UNKNOWN = '–';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

/** A score from 0 to 1, as a percentage. Unknown is never shown as 0. */
export function formatScore(score: number | null): string {
  return score === null ? UNKNOWN : `${(score * 100).toFixed(1)}%`;
}

/** A mean over `graded` results, beside which `ungraded` more could each have any score. */
export interface Standing {
  mean: number | null;
  graded: number;
  ungraded: number;
}

/** The least and the most that the mean of all could be. Null if none is graded. */
export function rangeOf({ mean, graded, ungraded }: Standing): [number, number] | null {
  const all = graded + ungraded;
  return mean === null ? null : [(mean * graded) / all, (mean * graded + ungraded) / all];
}

/** The mean, or while any result is ungraded, the range that those allow. The graded alone could flatter. */
export function formatStanding(standing: Standing): string {
  const range = standing.ungraded ? rangeOf(standing) : null;
  return range ? range.map(formatScore).join(' to ') : formatScore(standing.mean);
}

/** A difference of scores, in signed percentage points. */
export function formatPoints(difference: number | null): string {
  if (difference === null) return UNKNOWN;
  const points = Math.abs(difference * 100).toFixed(1);
  return points === '0.0' ? points : `${difference < 0 ? '−' : '+'}${points}`;
}

export function formatTokens(tokens: number | null): string {
  return tokens === null ? UNKNOWN : compact.format(tokens).replace('K', 'k');
}

/** 1.5 MB */
export function formatBytes(bytes: number | null | undefined): string {
  if (bytes === null || bytes === undefined) return UNKNOWN;
  const [, amount = '', scale = ''] = /^(.*?)([KMBT]?)$/.exec(compact.format(bytes)) ?? [];
  return `${amount} ${scale.replace('K', 'k').replace('B', 'G')}B`;
}

export function formatUsd(usd: number | null): string {
  return usd === null ? 'unknown' : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 4 : 2)}`;
}

export function formatSeconds(seconds: number | null): string {
  if (seconds === null) return UNKNOWN;
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
