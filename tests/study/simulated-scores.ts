import type { Random } from '../../src/engine/random.ts';

const passes = (random: Random, ease: number, criteria: number) =>
  Array.from({ length: criteria }).filter(() => random.random() < ease).length / criteria;

/** One task's difference of scores, for an arm that is better by `gain` on average. */
export const GAPS = {
  'coin flips': (random: Random, gain = 0) => passes(random, 0.5 + gain, 1) - passes(random, 0.5, 1),
  '0 or 1, tasks of all difficulties'(random: Random, gain = 0) {
    const ease = random.random() * (1 - gain);
    return passes(random, ease + gain, 1) - passes(random, ease, 1);
  },
  'ten criteria'(random: Random, gain = 0) {
    const ease = random.random() * (1 - gain);
    return passes(random, ease + gain, 10) - passes(random, ease, 10);
  },
  'four criteria, skewed': (random: Random, gain = 0) =>
    passes(random, random.random() ** 2 * (1 - gain) + gain * (4 / 3), 4) -
    passes(random, random.random() ** 2, 4),
};
