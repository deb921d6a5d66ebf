import { groupBy, mean, sum } from '../../collections.pure.ts';
import type { Outcome } from './outcomes.ts';
import { lowerBound, RISK, TIE, upperBound } from './statistics.ts';

/** With fewer, even a clean sweep could be chance one time in twenty. */
export const FEWEST_TO_TELL = 6;

/** One task and seed that two arms both have a grade for. */
export interface Pair {
  ours: Outcome;
  theirs: Outcome;
  gap: number;
}

/** Over the `n` tasks that both arms have graded, each averaged over its seeds. */
export interface Difference {
  arm: string;
  against: string;
  n: number;
  mean: number | null;
  /** Its interval. It holds whatever the `ungraded` tasks would score, and for all of a report's differences at once. */
  low: number | null;
  high: number | null;
  /** Tasks for which a grade is missing in either arm. */
  ungraded: number;
  wins: number;
  losses: number;
  /** Whether the data can tell the arms apart. */
  clear: boolean;
  /** Pairs of different rollouts of one harness, which neither arm changed: what is gained there is sampling noise. */
  noise: { n: number; mean: number | null };
}

function twinsOf(outcomes: readonly Outcome[], others: readonly Outcome[]): Omit<Pair, 'gap'>[] {
  const keyOf = ({ seed, task }: Outcome): string => `${String(seed)}:${task}`;
  const twins = new Map(others.map((other) => [keyOf(other), other]));
  return outcomes.flatMap((ours) => {
    const theirs = twins.get(keyOf(ours));
    return !theirs || ours.contaminated || theirs.contaminated ? [] : [{ ours, theirs }];
  });
}

export function pairsOf(outcomes: readonly Outcome[], others: readonly Outcome[]): Pair[] {
  return twinsOf(outcomes, others).flatMap(({ ours, theirs }) =>
    ours.score === null || theirs.score === null ? [] : [{ ours, theirs, gap: ours.score - theirs.score }],
  );
}

export const meanGap = (pairs: readonly Pair[]): number => sum(pairs.map(({ gap }) => gap)) / pairs.length;

/** Seeds of one task are not independent, so each task gives one difference. */
function byTask(pairs: readonly Pair[]): number[] {
  return Array.from(groupBy(pairs, ({ ours }) => ours.task).values(), meanGap);
}

/** `comparisons` is how many differences the report holds. They share its risk of a false winner equally. */
export function differenceOf(
  [arm, outcomes]: [string, readonly Outcome[]],
  [against, others]: [string, readonly Outcome[]],
  comparisons = 1,
): Difference {
  const [twins, pairs] = [twinsOf(outcomes, others), pairsOf(outcomes, others)];
  const gaps = byTask(pairs);
  const ifMissingAre = (score: 0 | 1): number[] =>
    byTask(
      twins.map(({ ours, theirs }) => {
        const same = ours.rollout !== null && ours.rollout === theirs.rollout;
        return { ours, theirs, gap: same ? 0 : (ours.score ?? score) - (theirs.score ?? 1 - score) };
      }),
    );
  const risk = RISK / comparisons;
  const interval =
    gaps.length < 2
      ? null
      : { low: lowerBound(ifMissingAre(0), risk), high: upperBound(ifMissingAre(1), risk) };
  const ungraded = twins.filter(({ ours, theirs }) => ours.score === null || theirs.score === null);
  const noise = pairs.filter(
    ({ ours, theirs }) =>
      ours.unchanged && theirs.unchanged && ours.start === theirs.start && ours.rollout !== theirs.rollout,
  );
  return {
    arm,
    against,
    n: gaps.length,
    mean: mean(gaps),
    low: interval?.low ?? null,
    high: interval?.high ?? null,
    ungraded: new Set(ungraded.map(({ ours }) => ours.task)).size,
    wins: gaps.filter((gap) => gap > TIE).length,
    losses: gaps.filter((gap) => gap < -TIE).length,
    clear: interval !== null && (interval.low > TIE || interval.high < -TIE),
    noise: { n: noise.length, mean: mean(noise.map(({ gap }) => gap)) },
  };
}
