import { groupBy } from '../../collections.pure.ts';
import { InputError } from '../../errors.ts';
import { JOB_KINDS } from '../../jobs/graph.pure.ts';
import type { Spend } from '../../models/budget.ts';
import type { Store } from '../../store/store.ts';
import { suggest } from '../../suggest.ts';
import { libraryWarnings } from '../lessons/warnings.ts';
import { type Spent, totalSpent } from '../spend.ts';
import type { Study } from '../studies.ts';
import { added, sumsOf, talliedRuns } from '../tally.ts';
import { type StudySummary, summaryOf } from '../view.ts';
import { armReport, type ArmReport } from './arms.ts';
import { atEqualBudget, type EqualBudget } from './budget.ts';
import { conditionsOf, DEPARTURES, repairsOf, warningsOf } from './caveats.ts';
import { type Difference, differenceOf } from './differences.ts';
import { type Judging, judgingOf, judgingWarnings, weakJudgeWarnings } from './judging.ts';
import { limitWarnings } from './limits.ts';
import { type Outcome, outcomesOf } from './outcomes.ts';

export interface ReportOptions extends Partial<Spend> {
  /** The arm that the others are compared with. By default the first `base`, or else the first. */
  against?: string;
}

export interface Report extends Omit<StudySummary, 'arms'>, Spent {
  judging: Judging | null;
  /** What to know before reading the numbers, most serious first. */
  warnings: string[];
  /** What the study ran on and under. */
  conditions: string[];
  departures: readonly string[];
  against: string;
  arms: ArmReport[];
  differences: Difference[];
  /** Only if a number of tokens or dollars was given. */
  budget: EqualBudget | null;
  outcomes: Outcome[];
}

/** `reword` is applied to each grader's error. */
export function reportOf(
  store: Store,
  study: Study,
  options: ReportOptions = {},
  reword = (error: string): string => error,
): Report {
  const runs = talliedRuns(store, study);
  const all = added(JOB_KINDS.map((kind) => sumsOf(runs, kind)));
  const summary = { ...summaryOf(study), ...totalSpent([all]) };
  const names = summary.arms.map(({ name }) => name);
  const against =
    options.against ?? summary.arms.find(({ method }) => method === 'base')?.name ?? names[0] ?? '';
  if (!names.includes(against))
    throw new InputError(`The study has no arm "${against}". ${suggest(against, names)}`);

  const outcomes = outcomesOf(store, study, runs);
  for (const outcome of outcomes) outcome.gradingError &&= reword(outcome.gradingError);
  const [outcomesByArm, runsByArm] = [groupBy(outcomes, ({ arm }) => arm), groupBy(runs, ({ arm }) => arm)];
  const of = (arm: string): Outcome[] => outcomesByArm.get(arm) ?? [];
  const arms = summary.arms.map((arm) => armReport(arm, of(arm.name), runsByArm.get(arm.name) ?? []));

  const unit = options.usd === undefined ? 'tokens' : 'usd';
  const amount = options[unit];
  if (amount !== undefined && summary[unit] === null)
    throw new InputError(`This study's ${unit} are not known, so arms cannot be compared by them.`);

  const { suiteFormat } = study.manifest;
  const judging = judgingOf(store, study);
  return {
    ...summary,
    judging,
    warnings: [
      ...warningsOf(summary, outcomes, runs),
      ...limitWarnings(store, study),
      ...weakJudgeWarnings(study, judging),
      ...judgingWarnings(suiteFormat, judging),
      ...libraryWarnings(store, study),
    ],
    conditions: [...conditionsOf(study.manifest), ...repairsOf(all)],
    departures: summary.imported ? [] : DEPARTURES,
    against,
    arms,
    differences: names
      .filter((arm) => arm !== against)
      .map((arm) => differenceOf([arm, of(arm)], [against, of(against)], names.length - 1)),
    budget: amount === undefined ? null : atEqualBudget(arms, outcomes, { unit, amount }),
    outcomes,
  };
}
