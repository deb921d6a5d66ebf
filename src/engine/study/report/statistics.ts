import { mean, sum } from '../../collections.pure.ts';
import { seededRandom } from '../../random.ts';

const RESAMPLES = 2000;
const Z = 1.96;

/** The sample standard deviation. Null for fewer than two values. */
export function deviation(values: readonly number[]): number | null {
  const centre = mean(values) ?? 0;
  return values.length < 2
    ? null
    : Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

/** A seeded 95% bootstrap interval for a mean difference of scores. Null for fewer than two values. */
export function bootstrapInterval(
  values: readonly number[],
  seed: string,
): { low: number; high: number } | null {
  const n = values.length;
  if (n < 2) return null;
  const random = seededRandom(seed);
  const means = Float64Array.from({ length: RESAMPLES }, () => {
    let total = 0;
    for (let i = 0; i < n; i++) total += values[random.below(n)] ?? 0;
    return total / n;
  }).sort();

  const at = (share: number): number => means[Math.round(share * (RESAMPLES - 1))] ?? NaN;
  const centre = sum(values) / n;
  // Plain percentiles are too narrow for a few dozen tasks, so they are stretched as Student's t would be.
  const stretch = Math.sqrt(n / (n - 1)) * (studentT(n - 1) / Z);
  const end = (share: number): number => Math.min(1, Math.max(-1, centre + (at(share) - centre) * stretch));
  return { low: end(0.025), high: end(0.975) };
}

/** The 97.5th percentile of Student's t. Past two degrees of freedom its series in 1/df is within 2%. */
function studentT(df: number): number {
  return [12.706, 4.303][df - 1] ?? Z + 2.372 / df + 2.823 / df ** 2 + 2.556 / df ** 3;
}
