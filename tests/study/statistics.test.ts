import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seededRandom } from '../../src/engine/random.ts';
import { differenceOf } from '../../src/engine/study/report/differences.ts';
import type { Outcome } from '../../src/engine/study/report/outcomes.ts';
import { chanceOfNoGain, lowerBound, RISK, upperBound } from '../../src/engine/study/report/statistics.ts';
import { GAPS } from './simulated-scores.ts';

type Scores = (number | null)[];

const arm = (name: string, scores: Scores): [string, Outcome[]] => [
  name,
  scores.map(
    (score, task) => ({ task: String(task), seed: null, score, rollout: `${name}${task}` }) as Outcome,
  ),
];
const compared = (ours: Scores, theirs: Scores, comparisons = 1) =>
  differenceOf(arm('a', ours), arm('b', theirs), comparisons);
const times = (count: number, score: number | null) => Array(count).fill(score);

test('for scores of 0 or 1 it is the sign test', () => {
  const choose = (n: number, k: number): number => (k ? (choose(n - 1, k - 1) * n) / k : 1);
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 20 }), fc.nat(20), fc.nat(20), (wins, losses, ties) => {
      const exact =
        Array.from({ length: losses + 1 }, (_, k) => choose(wins + losses, k)).reduce((a, b) => a + b) /
        2 ** (wins + losses);
      const ratio = chanceOfNoGain([...times(wins, 1), ...times(losses, -1), ...times(ties, 0)]) / exact;
      expect(ratio).toBeCloseTo(1, 1);
    }),
  );
});

test('three wins and five ties name no winner, six wins do, and eight ties leave room either way', () => {
  expect(compared([1, 1, 1, ...times(5, 0)], times(8, 0)).clear).toBe(false);
  expect([5, 6].map((wins) => compared(times(wins, 1), times(wins, 0)).clear)).toEqual([false, true]);
  const { low, high } = compared(times(8, 1), times(8, 1));
  expect([low, high]).toEqual([expect.closeTo(-0.37, 1), expect.closeTo(0.37, 1)]);
});

test('a winner must hold for every arm compared, and whatever the ungraded would score', () => {
  expect([1, 5].map((arms) => compared(times(6, 1), times(6, 0), arms).clear)).toEqual([true, false]);
  const theirs = [...times(8, 0), ...times(6, 1)];
  expect(compared([...times(8, 1), ...times(6, null)], theirs)).toMatchObject({
    mean: 1,
    ungraded: 6,
    clear: false,
  });
  expect(compared([...times(20, 1), null], times(21, 0))).toMatchObject({ ungraded: 1, clear: true });
});

test('the interval holds the mean, lies within what scores allow, and excludes zero just when the test says so', () => {
  const gap = fc.integer({ min: -4, max: 4 }).map((quarters) => quarters / 4);
  fc.assert(
    fc.property(fc.array(gap, { minLength: 2, maxLength: 40 }), (gaps) => {
      const [low, mean, high] = [
        lowerBound(gaps, RISK),
        gaps.reduce((a, b) => a + b) / gaps.length,
        upperBound(gaps, RISK),
      ];
      expect([-1, low, mean, high, 1]).toEqual([-1, low, mean, high, 1].toSorted((a, b) => a - b));
      expect(low > 0).toBe(chanceOfNoGain(gaps) < RISK);
    }),
  );
});

test.each(Object.entries(GAPS))('equal arms get a winner at most 5% of the time: %s', (name, gap) => {
  const random = seededRandom(name);
  for (const tasks of [6, 8, 30]) {
    const studies = Array.from({ length: 500 }, () => Array.from({ length: tasks }, () => gap(random)));
    const winners = studies.filter((gaps) =>
      [gaps, gaps.map((each) => -each)].some((side) => chanceOfNoGain(side) < RISK),
    );
    expect(winners.length).toBeLessThanOrEqual(25);
  }
});
