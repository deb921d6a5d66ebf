import { groupBy } from '../collections.pure.ts';
import type { JobName } from '../jobs/graph.pure.ts';
import type { Adoption } from '../method/arm.ts';
import type { PinnedTask } from '../method/task-run.ts';
import type { Store } from '../store/store.ts';
import { USUAL_WORKSPACE, type Workspace } from '../tasks/workspace.ts';
import type { Review } from './reviews.ts';

/** One task under one arm and seed, as stored. */
export interface TaskRunRow {
  id: number;
  arm: string;
  seed: number | null;
  task: string;
  domain: string;
  /** The id of the harness that it starts from. */
  harness: string;
  /** Its place among the tasks that its arm trains on. Null for a task that counts. */
  training: number | null;
  /** Null until it ends. */
  status: 'done' | 'failed' | null;
  adopted: string | null;
  adoptedBy: Adoption['by'] | null;
  reason: string | null;
  review: Review | null;
  /** Why its result is left out of every mean, if it is. Known once the study is graded. */
  contaminated: string | null;
}

/** In the order of their streams. Give a run's id for that one alone. */
export function taskRunsOf(store: Store, study: string, run?: number): TaskRunRow[] {
  return store.all(
    `SELECT r.id, r.arm, r.seed, r.task, t.domain, r.harness, r.training, r.status, r.adopted, r.adopted_by AS adoptedBy, r.reason, r.review,
       (SELECT reason FROM contaminated_runs WHERE run = r.id) AS contaminated
     FROM task_runs r JOIN study_tasks t USING (study, task)
     WHERE r.study = @study AND r.id BETWEEN coalesce(@run, 0) AND coalesce(@run, 9e18) ORDER BY r.id`,
    { study, run: run ?? null },
  );
}

export function pinnedTask(store: Store, study: string, task: string): PinnedTask {
  const { workspace, ...row } = store.one<Omit<PinnedTask, 'workspace'> & { workspace: string | null }>(
    'SELECT task AS id, domain, prompt, inputs, workspace FROM study_tasks WHERE study = ? AND task = ?',
    study,
    task,
  );
  return { ...row, workspace: workspace ? (JSON.parse(workspace) as Workspace) : USUAL_WORKSPACE };
}

export function finishTaskRun(store: Store, id: number, adoption: Adoption | null): void {
  store.run(
    'UPDATE task_runs SET status = ?, adopted = ?, adopted_by = ?, reason = ? WHERE id = ?',
    ...[adoption?.by === 'failure' ? 'failed' : 'done', adoption?.label, adoption?.by, adoption?.reason, id],
  );
}

export function jobCounts(store: Store, runs: readonly TaskRunRow[]): number[] {
  return runs.map(
    ({ id }) => store.one<{ n: number }>('SELECT count(*) AS n FROM run_jobs WHERE run = ?', id).n,
  );
}

/** Why a method did or skipped something, and the job that this is about, if it is about one. */
export interface Decision {
  reason: string;
  kind: JobName['kind'] | null;
  label: string | null;
}

/** A resumed task makes the same decisions again, in the same order. */
export function recordDecision(
  store: Store,
  decision: Partial<Decision> & { run: number; position: number },
): void {
  store.run('INSERT OR REPLACE INTO decisions VALUES (@run, @position, @reason, @kind, @label)', {
    kind: null,
    label: null,
    ...decision,
  });
}

export function decisionsOf(store: Store, run: number): Decision[] {
  return store.all('SELECT reason, kind, label FROM decisions WHERE run = ? ORDER BY position', run);
}

/** The tasks of one arm, seed and domain, which share a library and so take turns. */
export function chainsOf<Run extends TaskRunRow>(runs: readonly Run[]): [Run, ...Run[]][] {
  return [...groupBy(runs, ({ arm, seed, domain }) => JSON.stringify([arm, seed, domain])).values()];
}

/** The name of the library that one arm and seed of a study fills. */
export function ownLibrary(study: string, { arm, seed }: Pick<TaskRunRow, 'arm' | 'seed'>): string {
  return seed === null ? `${study}/${arm}` : `${study}/${arm}/${seed}`;
}
