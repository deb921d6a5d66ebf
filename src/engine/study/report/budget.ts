import { groupBy, sum } from '../../collections.pure.ts';
import type { ArmReport } from './arms.ts';
import { scoresOf } from './arms.ts';
import type { Outcome } from './outcomes.ts';

export interface EqualBudget {
  unit: 'tokens' | 'usd';
  amount: number;
  /** `score` counts a task that the arm could not afford as 0. */
  arms: { arm: string; tasks: number; score: number | null }[];
}

/** How far each arm would have got along its streams, had all been stopped at the same spend. */
export function atEqualBudget(
  arms: readonly ArmReport[],
  outcomes: readonly Outcome[],
  { unit, amount }: Omit<EqualBudget, 'arms'>,
): EqualBudget {
  const byArm = groupBy(outcomes, ({ arm }) => arm);
  return {
    unit,
    amount,
    arms: arms.map((report) => {
      const own = byArm.get(report.arm) ?? [];
      const costOf = (outcome: Outcome): number => outcome[unit] ?? Infinity;
      // What an arm spends on training comes first. Domains and seeds then advance together.
      let left = amount - ((report[unit] ?? Infinity) - sum(own.map(costOf)));
      const afforded = own
        .filter(({ adopted }) => adopted !== null)
        .sort((a, b) => a.position - b.position)
        .filter((outcome) => (left -= costOf(outcome)) >= -1e-9);
      const counted = report.requested - report.contaminated;
      return {
        arm: report.arm,
        tasks: afforded.length,
        score: report.graded ? sum(scoresOf(afforded)) / counted : null,
      };
    }),
  };
}
