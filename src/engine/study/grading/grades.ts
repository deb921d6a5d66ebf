import type { Store } from '../../store/store.ts';
import type { Grade } from './check.ts';

/** A finished rollout, with the grade that it has so far. */
export interface Gradable {
  id: string;
  task: string;
  deliverables: string;
  key: string | null;
  score: number | null;
}

const SELECT = `SELECT DISTINCT j.id, r.task, j.output AS deliverables, g.key, g.score
  FROM task_runs r JOIN run_jobs rj ON rj.run = r.id JOIN jobs j ON j.id = rj.job
  LEFT JOIN grades g ON g.job = j.id`;

export function settledRollouts(store: Store, study: string): Gradable[] {
  return store.all(`${SELECT} WHERE r.study = ? AND r.status IS NOT NULL AND j.kind = 'rollout'`, study);
}

export function gradable(store: Store, job: string): Gradable {
  return store.one(`${SELECT} WHERE j.id = ?`, job);
}

/** A null grade is that of a rollout which delivered nothing. It scores 0 without a grader being asked. */
export function saveGrade(
  store: Store,
  rollouts: readonly Gradable[],
  key: string,
  grade: Grade | null,
): void {
  const score = grade === null ? 0 : 'error' in grade ? null : grade.passed / grade.total;
  store.write(() => {
    for (const { id } of rollouts) {
      store.run(
        `INSERT OR REPLACE INTO grades (job, key, score, passed, total, error, graded_at)
         VALUES (@id, @key, @score, @passed, @total, @error, @now)`,
        { passed: null, total: null, error: null, ...grade, id, key, score, now: Date.now() },
      );
    }
  });
}
