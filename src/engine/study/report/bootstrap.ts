import { sum } from '../../collections.pure.ts';
import { seededRandom } from '../../random.ts';

const RESAMPLES = 2000;

/** A seeded 95% percentile bootstrap interval for the mean. Null for fewer than two values. */
export function bootstrapInterval(
  values: readonly number[],
  seed: string,
): { low: number; high: number } | null {
  const n = values.length;
  if (n < 2) return null;
  const random = seededRandom(seed);
  const means = Float64Array.from(
    { length: RESAMPLES },
    () => sum(values.map(() => values[random.below(n)] ?? 0)) / n,
  ).sort();
  const at = (share: number): number => means[Math.round(share * (RESAMPLES - 1))] ?? NaN;
  return { low: at(0.025), high: at(0.975) };
}
