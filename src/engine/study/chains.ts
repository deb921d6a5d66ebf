import { groupBy } from '../collections.pure.ts';
import { isBase, nameOf, orderedPath, remainingPaths } from '../jobs/graph.pure.ts';
import { snapshotFor } from '../library/snapshots.ts';
import { type Arm, readsLessons } from '../method/arm.ts';
import { jobOf } from '../method/attempt.ts';
import { graphOf, METHODS, takesTurns } from '../method/methods.ts';
import { type RunningStudy, taskHash, type TaskRun } from '../method/task-run.ts';
import { armNamed } from './manifest.ts';
import type { Study } from './studies.ts';
import { settleTaskRun } from './tally.ts';
import {
  chainsOf,
  jobCounts,
  ownLibrary,
  pinnedTask,
  recordDecision,
  type TaskRunRow,
  taskRunsOf,
} from './task-runs.ts';

const DOMAINS = { domain: 'same', 'leave-one-out': 'same', any: 'any', irrelevant: 'other' } as const;

/** Grades one rollout of a train task. */
export type Scorer = (task: string, rollout: string) => Promise<number | null>;

interface Stream {
  study: Study;
  running: RunningStudy;
  arm: Arm;
}

/**
 * Starts every unfinished task at once. Nothing orders them but their inputs: a task's stages wait for the
 * lessons of the earlier tasks in its chain, while its base rollouts fill whatever slots are idle.
 */
export async function runTasks(study: Study, running: RunningStudy, score: Scorer): Promise<void> {
  const streams = groupBy(taskRunsOf(running.store, study.id), ({ arm, seed }) =>
    JSON.stringify([arm, seed]),
  );
  await Promise.all(
    Array.from(streams.values(), async (rows) => {
      if (rows.every(({ status }) => status !== null)) return;
      const stream = { study, running, arm: armNamed(study.manifest, rows[0].arm) };
      const trained = await train(
        stream,
        rows.filter(({ training }) => training !== null),
        score,
      );
      const tests = rows
        .filter(({ training }) => training === null)
        .map((row) => ({ ...row, harness: trained ?? row.harness }));
      await Promise.all(chainsOf(tests).map((chain) => runChain(stream, chain)));
    }),
  );
}

/** For an arm that trains, the harness that its search ends with. */
async function train(stream: Stream, rows: TaskRunRow[], score: Scorer): Promise<string | undefined> {
  const harness = await METHODS[stream.arm.method].train?.({
    runs: rows.map((row) => taskRun(stream, row, { rows: [], finished: Promise.resolve(), pathAfter: 1 })),
    score: (run, rollout) => score(run.task.id, rollout.id),
  });
  for (const row of rows) settleTaskRun(stream.running.store, stream.study, row, null);
  return harness;
}

function runChain(stream: Stream, chain: TaskRunRow[]): Promise<unknown> {
  const { arm, running } = stream;
  const ordered = takesTurns(arm);
  const pathPerTask = ordered ? orderedPath(graphOf(arm), () => 1) : 0;

  return chain.reduce((earlier: Promise<unknown>, row, index) => {
    if (row.status !== null) return earlier;
    const run = taskRun(stream, row, {
      get rows() {
        return ordered ? chain.slice(0, index) : [];
      },
      finished: ordered ? earlier : Promise.resolve(),
      pathAfter: (chain.length - index - 1) * pathPerTask,
    });
    const finished = METHODS[arm.method]
      .run(run)
      .then((adoption) => settleTaskRun(running.store, stream.study, row, adoption));
    return Promise.all([earlier, finished]).then(() => undefined);
  }, Promise.resolve());
}

/** A task's place in its chain. */
interface Place {
  /** The tasks that it waits for, and when they are over. */
  rows: readonly TaskRunRow[];
  finished: Promise<unknown>;
  /** The longest path of jobs that cannot start until it is over. */
  pathAfter: number;
}

function taskRun({ study, running, arm }: Stream, row: TaskRunRow, place: Place): TaskRun {
  const { store } = running;
  const task = pinnedTask(store, study.id, row.task);
  const library = ownLibrary(study.id, row);
  let decisions = 0;
  return {
    id: row.id,
    study: running,
    task,
    arm,
    seed: row.seed,
    baseHarness: row.harness,
    library,
    priorityOf: (job) =>
      (remainingPaths(graphOf(arm, row.training), () => 1).get(nameOf(job)) ?? 0) + place.pathAfter,
    earlierJobs: () => jobCounts(store, place.rows),
    decide: (reason, about) =>
      recordDecision(store, { run: row.id, position: decisions++, reason, ...about }),
    async lessons() {
      if (!readsLessons(arm)) return [];
      await place.finished;
      // While a task only waits for a slot it has not begun, and a retirement must still reach it.
      const reader = graphOf(arm).find((job) => !isBase(job));
      if (reader) await running.jobs.turnOf(jobOf(this, reader, {}));
      const origin = { run: row.id, task: task.id, taskHash: taskHash(task), domain: task.domain };
      const shelf = {
        own: library,
        named: arm.library,
        domains: DOMAINS[arm.reads],
        studyBegan: study.createdAt,
      };
      return snapshotFor(store, { ...origin, ...shelf });
    },
  };
}
