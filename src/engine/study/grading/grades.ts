import type { Store } from '../../store/store.ts';
import { readTree } from '../../store/trees.ts';
import { differingFiles } from '../../tasks/documents/stamps.ts';

interface Points {
  passed: number;
  total: number;
}

/**
 * A grader's fault is an `error`, which leaves the rollout ungraded. It is never a score of 0.
 * `doubted` is what a verifier gave although it lacked a download. `raised` is a checker's traceback, and scores 0.
 */
export type Grade = Points | { raised: string } | { error: string; doubted?: Points };

/** A finished rollout, with the grade that it has so far. */
export interface Gradable {
  id: string;
  task: string;
  deliverables: string;
  /** What it changed in a container of its task's own. */
  state: string | null;
  /** It is the result of some task run. */
  adopted: 0 | 1;
  key: string | null;
  score: number | null;
}

const SELECT = `SELECT j.id, r.task, j.output AS deliverables, j.state, max(j.label IS r.adopted) AS adopted, g.key, g.score
  FROM task_runs r JOIN run_jobs rj ON rj.run = r.id JOIN jobs j ON j.id = rj.job
  LEFT JOIN grades g ON g.job = j.id`;

export function settledRollouts(store: Store, study: string): Gradable[] {
  return store.all(
    `${SELECT} WHERE r.study = ? AND r.status IS NOT NULL AND j.kind = 'rollout' GROUP BY j.id ORDER BY min(r.id)`,
    study,
  );
}

export function gradable(store: Store, job: string): Gradable {
  return store.one(`${SELECT} WHERE j.id = ?`, job);
}

/** What a grade is of, and the model that gave it, if one did. */
export interface GradeKey {
  key: string;
  judge: string | null;
}

/** A null grade is that of a rollout which delivered nothing. It scores 0 without a grader being asked. */
export function saveGrade(
  store: Store,
  rollouts: readonly Gradable[],
  of: GradeKey,
  grade: Grade | null,
): void {
  const error = grade && 'raised' in grade ? grade.raised : null;
  const score =
    grade === null || 'raised' in grade ? 0 : 'error' in grade ? null : grade.passed / grade.total;
  store.write(() => {
    for (const { id } of rollouts) {
      store.run(
        `INSERT OR REPLACE INTO grades (job, key, judge, score, passed, total, error, graded_at)
         VALUES (@id, @key, @judge, @score, @passed, @total, @error, @now)`,
        { passed: null, total: null, error, ...grade, ...of, id, score, now: Date.now() },
      );
    }
  });
}

/** The grade that a study gave under this key, to whichever rollout. */
export function gradeIn(store: Store, study: string, key: string): Grade | undefined {
  return store.get<Grade>(
    `SELECT passed, total FROM grades CROSS JOIN jobs ON id = job WHERE key = ? AND study = ? AND score IS NOT NULL`,
    ...[key, study],
  );
}

/** A study's graded rollouts of a task that delivered these files, whenever they were saved. */
export function gradedAlike(store: Store, study: string, task: string, deliverables: string): Gradable[] {
  const graded = store.all<Gradable>(
    `${SELECT} WHERE r.study = ? AND r.task = ? AND g.score IS NOT NULL GROUP BY j.id`,
    ...[study, task],
  );
  const same = graded.filter((rollout) => rollout.deliverables === deliverables);
  if (same.length) return same;
  const files = readTree(store, deliverables);
  return graded.filter(
    (rollout) => differingFiles(files, readTree(store, rollout.deliverables)).length === 0,
  );
}

/** Takes back what other judges gave, so that no report mixes two. Their verdicts stay on record. */
export function withdrawGrades(store: Store, study: string, judge: string): void {
  store.run(
    `UPDATE grades SET score = NULL, passed = NULL, total = NULL, judge = @judge, error = @error
     WHERE judge != @judge AND job IN (SELECT id FROM jobs WHERE study = @study)`,
    { study, judge, error: `${judge} has yet to judge it. Run \`tackroom grade\`.` },
  );
}
