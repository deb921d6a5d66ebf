import { InputError } from '../errors.ts';
import type { AttemptOutcome } from '../jobs/attempts.ts';
import type { JobKind } from '../jobs/graph.pure.ts';
import type { RolloutResult } from '../method/rollout.ts';
import { collectGarbage } from '../store/garbage.ts';
import { resolveId } from '../store/ids.ts';
import { isLocked } from '../store/lock.ts';
import type { Store } from '../store/store.ts';
import { type Totals, totalsOf } from '../trajectory/totals.ts';

/** Whose a trajectory is. One that was imported on its own has no job, study or task. */
export interface Origin {
  trajectory: string;
  kind: JobKind | 'import';
  /** The job's, or the name of the imported file. */
  label: string;
  job: string | null;
  study: string | null;
  studyName: string | null;
  /** For a base rollout that several arms share, these are of the first. */
  run: number | null;
  task: string | null;
  arm: string | null;
  seed: number | null;
}

export interface RolloutHeader extends Origin {
  /** What to put in a link: the job's id for its latest attempt, and else the trajectory's. */
  id: string;
  /** The format that it, or its study, was imported from. */
  format: string | null;
  executor: string;
  model: string | null;
  scripted: boolean;
  createdAt: number;
  /** Tree ids: what it ran or edited, and what it delivered or made of that. */
  harness: string | null;
  deliverables: string | null;
  /** A rollout ends `delivered`, `empty` or `failed`, and a stage `done`. */
  status: 'running' | RolloutResult['status'] | 'imported' | AttemptOutcome;
  running: boolean;
  score: number | null;
  /** The trajectories of all its job's attempts, oldest first. */
  attempts: string[];
  totals: Totals;
}

const IDS = {
  table: '(SELECT id FROM jobs UNION ALL SELECT id FROM trajectories)',
  noun: 'rollout, stage or import',
  remedy: '`tackroom show STUDY TASK` lists those of a task.',
};

const JOINED = `trajectories t
  LEFT JOIN imports i ON i.trajectory = t.id
  LEFT JOIN attempts a ON a.trajectory = t.id
  LEFT JOIN jobs j ON j.id = a.job`;

/** `typed` starts the id of a job, which stands for its latest attempt, or of a trajectory. */
export function findRollout(store: Store, typed: string): RolloutHeader {
  const id = resolveId(store, IDS, typed);
  if (store.get('SELECT 1 FROM trajectories WHERE id = ?', id)) return headerOf(store, id);
  const latest = attemptsOf(store, id).at(-1);
  if (latest) return headerOf(store, latest);
  throw new InputError(`Job ${id} has no trajectory yet. Wait until it starts.`);
}

export function originOf(store: Store, trajectory: string): Origin {
  return store.one(
    `SELECT t.id AS trajectory, coalesce(j.kind, 'import') AS kind, coalesce(j.label, i.name, t.id) AS label,
       j.id AS job, j.study, s.name AS studyName, r.id AS run, r.task, r.arm, r.seed
     FROM ${JOINED}
     LEFT JOIN studies s ON s.id = j.study
     LEFT JOIN task_runs r ON r.id = (SELECT min(run) FROM run_jobs WHERE job = j.id)
     WHERE t.id = ?`,
    trajectory,
  );
}

/** The trajectories that were imported on their own, newest first. */
export function listImports(store: Store): RolloutHeader[] {
  return store
    .all<{ id: string }>(
      'SELECT id FROM imports JOIN trajectories ON id = trajectory ORDER BY created_at DESC, name',
    )
    .map(({ id }) => headerOf(store, id));
}

/** Removes an imported trajectory with its notes, and frees its space. */
export function removeImport(store: Store, typed: string): void {
  const { trajectory, study } = findRollout(store, typed);
  if (study)
    throw new InputError(`That belongs to study ${study}. \`tackroom delete ${study}\` removes both.`);
  store.run('DELETE FROM trajectories WHERE id = ?', trajectory);
  collectGarbage(store);
}

function attemptsOf(store: Store, job: string): string[] {
  return store
    .all<{ trajectory: string }>('SELECT trajectory FROM attempts WHERE job = ? ORDER BY id', job)
    .map(({ trajectory }) => trajectory);
}

type Row = Pick<
  RolloutHeader,
  'format' | 'executor' | 'model' | 'createdAt' | 'harness' | 'deliverables' | 'score'
> & { scripted: number; outcome: AttemptOutcome | null; result: RolloutHeader['status'] | null };

function headerOf(store: Store, trajectory: string): RolloutHeader {
  const origin = originOf(store, trajectory);
  const { job, study } = origin;
  const { outcome, result, ...row } = store.one<Row>(
    `SELECT coalesce(i.format, s.manifest ->> '$.origin.format') AS format, t.executor, t.model, t.scripted, t.created_at AS createdAt, j.harness,
       j.output AS deliverables, g.score, a.outcome, j.result ->> 'status' AS result
     FROM ${JOINED} LEFT JOIN grades g ON g.job = j.id LEFT JOIN studies s ON s.id = j.study WHERE t.id = ?`,
    trajectory,
  );
  const attempts = job ? attemptsOf(store, job) : [trajectory];
  const latest = attempts.at(-1) === trajectory;
  const running = study !== null && outcome === null && isLocked(store, study);
  const ending = (latest ? result : null) ?? outcome ?? (job ? 'interrupted' : 'imported');
  return {
    ...origin,
    ...row,
    // What a job came to is the work of its last attempt alone.
    ...(!latest && { deliverables: null, score: null }),
    id: latest && job ? job : trajectory,
    scripted: row.scripted === 1,
    status: running ? 'running' : ending,
    running,
    attempts,
    totals: totalsOf(store, trajectory),
  };
}
