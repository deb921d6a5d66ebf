// What a list of studies or of tasks shows. None of it reads a model call, so it stays cheap as a study grows.
import { sum } from '../../collections.pure.ts';
import type { Standing } from '../../figures.pure.ts';
import { graphOf } from '../../method/methods.ts';
import type { Store } from '../../store/store.ts';
import { armNamed } from '../manifest.ts';
import type { Study } from '../studies.ts';

const FINISHED_JOBS = `(SELECT count(j.result) FROM run_jobs rj JOIN jobs j ON j.id = rj.job WHERE rj.run = r.id)`;

const CONTAMINATED = 'EXISTS (SELECT 1 FROM contaminated_runs WHERE run = r.id)';

/** As in a report, a contaminated result has none. */
const ADOPTED_SCORE = `(SELECT g.score FROM run_jobs rj JOIN jobs j ON j.id = rj.job JOIN grades g ON g.job = j.id
  WHERE rj.run = r.id AND j.kind = 'rollout' AND j.label = r.adopted AND NOT ${CONTAMINATED})`;

const HAS_OPEN_ATTEMPT = `EXISTS (SELECT 1 FROM run_jobs rj JOIN attempts a ON a.job = rj.job
  WHERE rj.run = r.id AND a.outcome IS NULL)`;

/** The share of a study's planned jobs that is behind it, from 0 to 1. A finished task's all count. */
export function fractionDone(store: Store, { id, manifest }: Study): number {
  const groups = store
    .all<{ arm: string; training: number | null; runs: number; ended: number; jobs: number }>(
      `SELECT arm, training, count(*) AS runs, count(status) AS ended,
         total(CASE WHEN status IS NULL THEN ${FINISHED_JOBS} END) AS jobs
       FROM task_runs r WHERE study = ? GROUP BY arm, training`,
      id,
    )
    .map((group) => ({ ...group, each: graphOf(armNamed(manifest, group.arm), group.training).length }));
  const planned = sum(groups.map(({ runs, each }) => runs * each));
  return planned && sum(groups.map(({ ended, each, jobs }) => ended * each + jobs)) / planned;
}

export interface ArmStanding extends Standing {
  arm: string;
  runs: number;
}

/** In the order of the study's arms. Tasks that were only trained on do not count. */
export function standingsOf(store: Store, study: string): ArmStanding[] {
  return store.all(
    `WITH scored AS MATERIALIZED (
       SELECT id, arm, ${ADOPTED_SCORE} AS score, ${CONTAMINATED} AS contaminated
       FROM task_runs r WHERE study = ? AND training IS NULL
     )
     SELECT arm, count(*) AS runs, count(score) AS graded, total(score IS NULL AND NOT contaminated) AS ungraded,
       avg(score) AS mean
     FROM scored GROUP BY arm ORDER BY min(id)`,
    study,
  );
}

export type RunStatus = 'waiting' | 'running' | 'done' | 'failed';

export interface StreamRow {
  run: number;
  task: string;
  domain: string;
  training: boolean;
  status: RunStatus;
  /** Of its planned jobs, while it has not ended. */
  fraction: number;
  score: number | null;
  /** The score of the same task and seed in the study's `base` arm. */
  baseline: number | null;
}

/** The tasks of one arm and seed, in the order of their stream. */
export function streamRows(store: Store, study: Study, arm: string, seed: number | null): StreamRow[] {
  const settings = armNamed(study.manifest, arm);
  const base = study.manifest.arms.find(({ method, name }) => method === 'base' && name !== arm);
  const ofStream = 'r.study = ? AND r.arm = ? AND r.seed IS ?';
  const baselines = new Map(
    store
      .all<{ task: string; score: number | null }>(
        `SELECT task, ${ADOPTED_SCORE} AS score FROM task_runs r WHERE ${ofStream} AND status IS NOT NULL`,
        ...[study.id, base?.name, seed],
      )
      .map(({ task, score }) => [task, score]),
  );
  const usualJobs = graphOf(settings).length;

  return store
    .all<
      Pick<StreamRow, 'run' | 'task' | 'domain' | 'status' | 'score'> & {
        training: number | null;
        jobs: number;
      }
    >(
      `SELECT r.id AS run, task, domain, training,
         coalesce(status, iif(? AND ${HAS_OPEN_ATTEMPT}, 'running', 'waiting')) AS status,
         iif(status IS NULL, ${FINISHED_JOBS}, 0) AS jobs, iif(status IS NULL, NULL, ${ADOPTED_SCORE}) AS score
       FROM task_runs r JOIN study_tasks USING (study, task) WHERE ${ofStream} ORDER BY r.id`,
      ...[Number(study.status === 'running'), study.id, arm, seed],
    )
    .map(({ training, jobs, ...row }) => ({
      ...row,
      training: training !== null,
      fraction: jobs / (training === null ? usualJobs : graphOf(settings, training).length),
      baseline: baselines.get(row.task) ?? null,
    }));
}

/** The run to show when none is chosen: the first still to end, of the first arm that is not `base`. */
export function leadingRun(store: Store, { id, manifest: { arms } }: Study): number | null {
  const arm = arms.find(({ method }) => method !== 'base') ?? arms[0];
  const { run } = store.one<{ run: number | null }>(
    `SELECT coalesce(min(id) FILTER (WHERE status IS NULL), min(id)) AS run
     FROM task_runs WHERE study = ? AND arm = ?`,
    ...[id, arm?.name],
  );
  return run;
}

export interface Sibling {
  run: number;
  arm: string;
  seed: number | null;
  score: number | null;
}

/** One task under every arm and seed. */
export function siblingsOf(store: Store, study: string, task: string): Sibling[] {
  return store.all(
    `SELECT id AS run, arm, seed, ${ADOPTED_SCORE} AS score FROM task_runs r WHERE study = ? AND task = ? ORDER BY id`,
    ...[study, task],
  );
}
