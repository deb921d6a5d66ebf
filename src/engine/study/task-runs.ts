import { groupBy } from '../collections.pure.ts';
import type { Adoption } from '../method/arm.ts';
import type { PinnedTask } from '../method/task-run.ts';
import type { Store } from '../store/store.ts';

/** One task under one arm and seed, as stored. */
export interface TaskRunRow {
  id: number;
  arm: string;
  seed: number | null;
  task: string;
  domain: string;
  /** Null until it ends. */
  status: 'done' | 'failed' | null;
  adopted: string | null;
  adoptedBy: Adoption['by'] | null;
  reason: string | null;
}

/** In the order of their streams. */
export function taskRunsOf(store: Store, study: string): TaskRunRow[] {
  return store.all(
    `SELECT r.id, r.arm, r.seed, r.task, t.domain, r.status, r.adopted, r.adopted_by AS adoptedBy, r.reason
     FROM task_runs r JOIN study_tasks t USING (study, task) WHERE r.study = ? ORDER BY r.id`,
    study,
  );
}

export function pinnedTask(store: Store, study: string, task: string): PinnedTask {
  return store.one(
    'SELECT task AS id, domain, prompt, inputs FROM study_tasks WHERE study = ? AND task = ?',
    study,
    task,
  );
}

export function finishTaskRun(store: Store, id: number, { label, by, reason }: Adoption): void {
  store.run(
    'UPDATE task_runs SET status = ?, adopted = ?, adopted_by = ?, reason = ? WHERE id = ?',
    ...[by === 'failure' ? 'failed' : 'done', label, by, reason, id],
  );
}

/** The tasks of one arm, seed and domain, which share a library and so take turns. */
export function chainsOf<Run extends TaskRunRow>(runs: readonly Run[]): [Run, ...Run[]][] {
  return [...groupBy(runs, ({ arm, seed, domain }) => JSON.stringify([arm, seed, domain])).values()];
}

/** The name of the library that one arm and seed of a study fills. */
export function ownLibrary(study: string, { arm, seed }: Pick<TaskRunRow, 'arm' | 'seed'>): string {
  return seed === null ? `${study}/${arm}` : `${study}/${arm}/${seed}`;
}
