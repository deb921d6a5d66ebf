import { isEditing, ownedName, type PlannedJob } from '../jobs/graph.pure.ts';
import { METHODS } from '../method/methods.ts';
import type { Plan } from './plan.ts';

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

/** The tasks and jobs that a plan comes to. */
export function workloadOf({ setup, streams }: Plan): Workload {
  const count = streams.reduce((sum, { tasks }) => sum + tasks.length, 0);
  const graphs = setup.arms.map((arm) => ({ arm, graph: METHODS[arm.method].graph(arm) }));
  const countJobs = (jobs: PlannedJob[]): JobCounts => ({
    rollouts: count * jobs.filter(({ kind }) => kind === 'rollout').length,
    stages: count * jobs.filter(isEditing).length,
    selections: count * jobs.filter(({ kind }) => kind === 'select').length,
    reflections: count * jobs.filter(({ kind }) => kind === 'reflect').length,
  });
  const distinct = new Map(
    graphs.flatMap(({ arm, graph }) => graph.map((job) => [ownedName(arm.name, job), job])),
  );

  return {
    name: setup.spec.name,
    scripted: setup.scripted,
    tasks: streams.flatMap(({ seed, tasks }) =>
      setup.arms.flatMap((arm) => tasks.map(({ id }) => ({ task: id, arm: arm.name, seed }))),
    ),
    arms: graphs.map(({ arm, graph }) => ({ arm: arm.name, tasks: count, ...countJobs(graph) })),
    jobs: countJobs([...distinct.values()]),
  };
}
