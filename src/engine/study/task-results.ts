import type { Store } from '../store/store.ts';

const RESULTS_LISTED = 200;

/** What one arm and seed of a study came to on a task. */
export interface TaskResult {
  study: string;
  studyName: string;
  at: number;
  scripted: boolean;
  solver: string;
  run: number;
  arm: string;
  seed: number | null;
  /** The label of a rollout. */
  adopted: string;
  /** Null if it is ungraded or contaminated. */
  score: number | null;
  contaminated: boolean;
}

/** The latest results of a task, in every study of its suite. */
export function taskResults(store: Store, suite: string, task: string): TaskResult[] {
  return store
    .all<Omit<TaskResult, 'scripted' | 'contaminated'> & { scripted: number; contaminated: number }>(
      `SELECT s.id AS study, s.name AS studyName, s.created_at AS at, s.manifest ->> 'scripted' AS scripted,
         s.manifest ->> '$.models.solver' AS solver, r.id AS run, r.arm, r.seed, r.adopted, g.score,
         EXISTS (SELECT 1 FROM contaminated_runs WHERE run = r.id) AS contaminated
       FROM studies s CROSS JOIN task_runs r ON r.study = s.id CROSS JOIN run_jobs rj ON rj.run = r.id
       CROSS JOIN jobs j ON j.id = rj.job LEFT JOIN grades g ON g.job = j.id
       WHERE s.manifest ->> '$.spec.tasks' = ? AND r.task = ? AND j.kind = 'rollout' AND j.label = r.adopted
       ORDER BY s.created_at DESC, r.id LIMIT ${RESULTS_LISTED}`,
      suite,
      task,
    )
    .map((row) => ({
      ...row,
      scripted: row.scripted === 1,
      contaminated: row.contaminated === 1,
      score: row.contaminated ? null : row.score,
    }));
}
