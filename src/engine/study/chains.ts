import { nameOf, orderedPath, remainingPaths } from '../jobs/graph.pure.ts';
import { snapshotFor } from '../library/snapshots.ts';
import { METHODS } from '../method/methods.ts';
import { type RunningStudy, taskHash, type TaskRun } from '../method/task-run.ts';
import { armNamed } from './manifest.ts';
import type { Study } from './studies.ts';
import { chainsOf, finishTaskRun, ownLibrary, pinnedTask, type TaskRunRow, taskRunsOf } from './task-runs.ts';

/**
 * Starts every unfinished task at once. Nothing orders them but their inputs: a task's stages wait for the
 * lessons of the earlier tasks in its chain, while its base rollouts fill whatever slots are idle.
 */
export async function runTasks(study: Study, running: RunningStudy): Promise<void> {
  const unfinished = taskRunsOf(running.store, study.id).filter(({ status }) => status === null);
  await Promise.all(chainsOf(unfinished).flatMap((chain) => startChain(study, running, chain)));
}

function startChain(
  study: Study,
  running: RunningStudy,
  chain: [TaskRunRow, ...TaskRunRow[]],
): Promise<unknown>[] {
  const { store } = running;
  const arm = armNamed(study.manifest, chain[0].arm);
  const method = METHODS[arm.method];
  const ordered = method.usesLibrary(arm);

  const graph = method.graph(arm);
  const paths = remainingPaths(graph, () => 1);
  const pathPerTask = ordered ? orderedPath(graph, () => 1) : 0;

  let soFar: Promise<unknown> = Promise.resolve();
  return chain.map((row, index) => {
    const earlier = soFar;
    const task = pinnedTask(store, study.id, row.task);
    const library = ownLibrary(study.id, row);
    const run: TaskRun = {
      id: row.id,
      study: running,
      task,
      arm,
      seed: row.seed,
      library,
      priorityOf: (job) => (paths.get(nameOf(job)) ?? 0) + (chain.length - index - 1) * pathPerTask,
      async lessons() {
        if (!ordered) return [];
        await earlier;
        const origin = { run: row.id, task: task.id, taskHash: taskHash(task), domain: task.domain };
        return snapshotFor(store, {
          ...origin,
          own: library,
          named: arm.library,
          studyBegan: study.createdAt,
        });
      },
    };
    const finished = method.run(run).then((adoption) => finishTaskRun(store, row.id, adoption));
    return (soFar = Promise.all([earlier, finished]).then(() => undefined));
  });
}
