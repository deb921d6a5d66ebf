import { groupBy, mean, sum } from '../../collections.pure.ts';
import type { Store } from '../../store/store.ts';
import { type Spent, totalSpent } from '../spend.ts';
import type { Study } from '../studies.ts';
import { type StudySummary, type TaskView, viewOf } from '../view.ts';
import { bootstrapInterval } from './bootstrap.ts';
import { DEPARTURES, warningsOf } from './caveats.ts';

export interface ArmReport extends Spent {
  arm: string;
  requested: number;
  completed: number;
  delivered: number;
  graded: number;
  contaminated: number;
  /** Outcomes that a person accepted. */
  accepted: number;
  /** Over graded tasks. */
  mean: number | null;
  /** Over requested tasks, with those that have no grade as 0. Null if none has one. */
  meanWithMissing: number | null;
  stages: { edited: number; kept: number; fellBack: number };
  /** Tasks that had to settle for a stand-in, since no final delivered or selection failed. */
  fallbacks: number;
}

/** Over the `n` tasks that both arms have graded, each averaged over its seeds. */
export interface Difference {
  arm: string;
  against: string;
  n: number;
  mean: number | null;
  low: number | null;
  high: number | null;
}

export interface Report extends Omit<StudySummary, 'arms'>, Spent {
  /** What to know before reading the numbers, most serious first. */
  warnings: string[];
  departures: readonly string[];
  arms: ArmReport[];
  differences: Difference[];
}

export function reportOf(store: Store, study: Study): Report {
  const { tasks, training, ...summary } = viewOf(store, study);
  const byArm = groupBy(tasks, ({ arm }) => arm);
  const names = summary.arms.map(({ name }) => name);
  const against = summary.arms.find(({ method }) => method === 'base')?.name ?? names[0] ?? '';
  const arms = names.map((name) =>
    armReport(
      name,
      byArm.get(name) ?? [],
      training.filter(({ arm }) => arm === name),
    ),
  );
  return {
    ...summary,
    arms,
    differences: names
      .filter((arm) => arm !== against)
      .map((arm) => ({ arm, against, ...difference(byArm.get(arm) ?? [], byArm.get(against) ?? []) })),
    warnings: warningsOf(summary, tasks),
    departures: DEPARTURES,
  };
}

function armReport(arm: string, tasks: readonly TaskView[], training: readonly TaskView[]): ArmReport {
  const scores = tasks.flatMap(({ score }) => score ?? []);
  const outcomes = tasks.flatMap(({ stages }) => stages.map(({ outcome }) => outcome));
  const stagesThat = (outcome: string): number => outcomes.filter((each) => each === outcome).length;
  const delivered = ({ rollouts, adopted }: TaskView): boolean =>
    rollouts.some(({ label, status }) => label === adopted && status === 'delivered');
  return {
    arm,
    requested: tasks.length,
    completed: tasks.filter(({ status }) => status === 'done').length,
    delivered: tasks.filter(delivered).length,
    graded: scores.length,
    contaminated: 0,
    accepted: 0,
    mean: mean(scores),
    meanWithMissing: scores.length ? sum(scores) / tasks.length : null,
    ...totalSpent([...tasks, ...training]),
    stages: { edited: stagesThat('edited'), kept: stagesThat('kept'), fellBack: stagesThat('fell-back') },
    fallbacks: tasks.filter(({ adoptedBy }) => adoptedBy === 'fallback').length,
  };
}

function difference(
  tasks: readonly TaskView[],
  others: readonly TaskView[],
): Omit<Difference, 'arm' | 'against'> {
  const pairOf = ({ seed, task }: TaskView): string => JSON.stringify([seed, task]);
  const theirs = new Map(others.map((other) => [pairOf(other), other.score]));
  const gaps = tasks.flatMap((ours) => {
    const score = theirs.get(pairOf(ours)) ?? null;
    return ours.score === null || score === null ? [] : [{ task: ours.task, gap: ours.score - score }];
  });
  // Seeds of one task are not independent, so it is tasks that are resampled.
  const perTask = [...groupBy(gaps, ({ task }) => task).values()].map(
    (seeds) => sum(seeds.map(({ gap }) => gap)) / seeds.length,
  );
  return {
    n: perTask.length,
    mean: mean(perTask),
    low: null,
    high: null,
    ...bootstrapInterval(perTask, 'differences'),
  };
}
