import { groupBy } from '../collections.pure.ts';
import { textFiles } from '../files.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { isEditing, type JobName, ownedName } from '../jobs/graph.pure.ts';
import { graphOf } from '../method/methods.ts';
import { treeId } from '../store/trees.ts';
import type { Plan, PlannedRun } from './plan.ts';

export interface JobCounts {
  rollouts: number;
  /** The editing stages. */
  stages: number;
  selections: number;
  reflections: number;
}

export interface Workload {
  name: string;
  scripted: boolean;
  /** In the order that they would run. */
  tasks: { task: string; arm: string; seed: number | null }[];
  arms: ({ arm: string; tasks: number } & JobCounts)[];
  /** Base rollouts that arms share count once here. */
  jobs: JobCounts;
}

/** The tasks that a plan comes to, and the most jobs that they may take. */
export function workloadOf({ setup, runs }: Plan): Workload {
  const counting = (some: readonly PlannedRun[]): PlannedRun[] =>
    some.filter(({ training }) => training === null);
  return {
    name: setup.spec.name,
    scripted: setup.scripted,
    tasks: counting(runs).map(({ task, arm, seed }) => ({ task: task.id, arm: arm.name, seed })),
    arms: Array.from(
      groupBy(runs, ({ arm }) => arm.name),
      ([arm, ofArm]) => ({
        arm,
        tasks: counting(ofArm).length,
        ...countJobs(ofArm),
      }),
    ),
    jobs: countJobs(runs),
  };
}

function countJobs(runs: readonly PlannedRun[]): JobCounts {
  const distinct = new Map<string, JobName>();
  for (const [files, alike] of groupBy<PlannedRun, Harness>(runs, ({ harness }) => harness)) {
    const harness = treeId(textFiles(files));
    for (const { task, arm, seed, training } of alike) {
      const owner = { task: task.id, arm: arm.name, seed, harness };
      for (const job of graphOf(arm, training)) distinct.set(ownedName(owner, job), job);
    }
  }
  const jobs = [...distinct.values()];
  return {
    rollouts: jobs.filter(({ kind }) => kind === 'rollout').length,
    stages: jobs.filter(isEditing).length,
    selections: jobs.filter(({ kind }) => kind === 'select').length,
    reflections: jobs.filter(({ kind }) => kind === 'reflect').length,
  };
}
