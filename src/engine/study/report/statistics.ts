import { mean, sum } from '../../collections.pure.ts';

/** Each end of a 95% interval. */
export const RISK = 0.025;
/** Sums of fractions that are equal on paper. */
export const TIE = 1e-9;
const BISECTIONS = 30;

/** The sample standard deviation. Null for fewer than two values. */
export function deviation(values: readonly number[]): number | null {
  const centre = mean(values) ?? 0;
  return values.length < 2
    ? null
    : Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

/**
 * A bound on the mean of some differences of scores, which is too high with chance `risk` at most.
 *
 * It is a Bayesian bootstrap with one added observation, as bad as the largest difference is large (Gaffke's bound).
 * That observation stands for what a few tasks may have missed. For scores of 0 or 1 this is the exact sign test.
 */
export function lowerBound(gaps: readonly number[], risk: number): number {
  const values = withWorstCase(gaps);
  let [low, high] = [values.at(-1) ?? -1, mean(gaps) ?? 0];
  for (let step = 0; step < BISECTIONS; step++) {
    const middle = (low + high) / 2;
    if (chanceBelow(values, middle) < risk) low = middle;
    else high = middle;
  }
  return low;
}

export function upperBound(gaps: readonly number[], risk: number): number {
  return -lowerBound(
    gaps.map((gap) => -gap),
    risk,
  );
}

/** The one-sided p-value that goes with `lowerBound`. */
export function chanceOfNoGain(gaps: readonly number[]): number {
  return chanceBelow(withWorstCase(gaps), 0);
}

function withWorstCase(gaps: readonly number[]): number[] {
  const largest = gaps.reduce((most, gap) => Math.max(most, Math.abs(gap)), 0);
  // Ties alone say nothing of how large a difference can be, so it may be the whole range.
  return [...gaps, -(largest > TIE ? largest : 1)];
}

/** The chance that a mean of `values` under uniformly random weights is below `limit`, by the saddlepoint method. */
function chanceBelow(values: readonly number[], limit: number): number {
  const terms = Float64Array.from(values, (value) => value - limit);
  const [least, most] = [terms.reduce((a, b) => Math.min(a, b)), terms.reduce((a, b) => Math.max(a, b))];
  if (most <= TIE) return 1;
  if (least >= -TIE) return 0;

  // The weights are exponential, so the cumulant function is the sum of -log(1 - t × term). Its minimum is wanted.
  let [low, high, t] = [1 / least, 1 / most, 0];
  for (let step = 0; step < BISECTIONS; step++) {
    t = (low + high) / 2;
    if (terms.reduce((slope, term) => slope + term / (1 - t * term), 0) > 0) high = t;
    else low = t;
  }
  const w = Math.sign(t) * Math.sqrt(2 * terms.reduce((total, term) => total + Math.log1p(-t * term), 0));
  const u = t * Math.sqrt(terms.reduce((total, term) => total + (term / (1 - t * term)) ** 2, 0));
  return Math.abs(w) > 1e-3 ? normalBelow(w + Math.log(u / w) / w) : 0.5;
}

/** The standard normal distribution function, by its power series. */
function normalBelow(z: number): number {
  if (Math.abs(z) > 7) return Number(z > 0);
  let total = 0;
  for (let [term, n] = [z, 1]; Math.abs(term) > 1e-17; term *= (z * z) / (n += 2)) total += term;
  return 0.5 + (total * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}
