import { groupBy } from '../../collections.pure.ts';
import type { Store } from '../../store/store.ts';
import { type TaskRunRow, taskRunsOf } from '../task-runs.ts';

export interface CatalogRollout {
  id: string;
  label: string;
  score: number | null;
}

export interface CatalogRun extends Pick<TaskRunRow, 'id' | 'task' | 'arm' | 'seed' | 'adopted'> {
  rollouts: CatalogRollout[];
}

const ROLE_ORDER = ['base', 'inv', 'dom'];

/** A study's tasks that have rollouts to replay: base ones first, then probes, then the rest. */
export function catalogOf(store: Store, study: string): CatalogRun[] {
  const rank = ({ label }: CatalogRollout): number =>
    [...ROLE_ORDER, ''].findIndex((role) => label.startsWith(role));
  const started = store.all<CatalogRollout & { run: number }>(
    `SELECT rj.run, j.id, j.label, g.score
     FROM jobs j JOIN run_jobs rj ON rj.job = j.id LEFT JOIN grades g ON g.job = j.id
     WHERE j.study = ? AND j.kind = 'rollout' AND EXISTS (SELECT 1 FROM attempts WHERE job = j.id)
     ORDER BY length(j.label), j.label`,
    study,
  );
  const byRun = groupBy(started, ({ run }) => run);
  return taskRunsOf(store, study).flatMap(({ id, task, arm, seed, adopted }) => {
    const rollouts = byRun.get(id)?.sort((a, b) => rank(a) - rank(b));
    return rollouts ? { id, task, arm, seed, adopted, rollouts } : [];
  });
}
