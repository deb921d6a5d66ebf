import { InputError } from '../../errors.ts';
import { EXECUTORS } from '../../executors/executors.ts';
import { type ComponentKind, componentOf, type Surface, SURFACES } from '../../harness/surface.pure.ts';
import { isEditing, nameOf, type PlannedJob } from '../../jobs/graph.pure.ts';
import { graphOf } from '../../method/methods.ts';
import type { Store } from '../../store/store.ts';
import { type Entry, ledgerOf } from '../ledger.ts';
import { armNamed } from '../manifest.ts';
import type { Study } from '../studies.ts';
import { type Decision, decisionsOf, type TaskRunRow, taskRunsOf } from '../task-runs.ts';
import { type Sibling, siblingsOf } from './overview.ts';

/**
 * - `waiting`: for the jobs before it.
 * - `queued`: for a slot.
 * - `paused`: it had begun when its study stopped.
 * - `skipped`: its task ended without it, or its method decided against it.
 */
export type JobState = 'waiting' | 'queued' | 'running' | 'paused' | 'done' | 'skipped';

export interface GraphJob extends PlannedJob {
  state: JobState;
  /** Null until the method asks for it. */
  entry: Entry | null;
  /** The title of its latest step, while it runs. */
  doing: string | null;
  /** The components that a finished editing stage changed. */
  changed: ComponentKind[];
}

export interface RunDetail extends TaskRunRow {
  jobs: GraphJob[];
  decisions: Decision[];
  siblings: Sibling[];
}

export function findRun(store: Store, study: string, run: number): TaskRunRow {
  const [row] = taskRunsOf(store, study, run);
  if (!row) throw new InputError(`Study ${study} has no task run ${run}. Choose a task from its list.`);
  return row;
}

/** A task's planned jobs, and what has become of each. It reads that task alone. */
export function runDetail(store: Store, study: Study, run: number): RunDetail {
  const row = findRun(store, study.id, run);
  const entries = new Map(
    ledgerOf(store, study.id, run)
      .get(run)
      ?.map((entry) => [nameOf(entry), entry]),
  );
  const surface = SURFACES[EXECUTORS[study.manifest.spec.executor].surface];
  const decisions = decisionsOf(store, run);
  const decided = new Set(
    decisions.flatMap(({ kind, label }) => (kind && label ? nameOf({ kind, label }) : [])),
  );

  const stateOf = (job: PlannedJob, entry: Entry | null): JobState => {
    if (!entry) return row.status !== null || decided.has(nameOf(job)) ? 'skipped' : 'waiting';
    if (entry.result) return 'done';
    if (study.status !== 'running') return entry.attempts ? 'paused' : 'waiting';
    return entry.runningSince ? 'running' : 'queued';
  };

  const jobs = graphOf(armNamed(study.manifest, row.arm), row.training).map((job): GraphJob => {
    const entry = entries.get(nameOf(job)) ?? null;
    const state = stateOf(job, entry);
    return {
      ...job,
      state,
      entry,
      doing: entry && state === 'running' ? latestStep(store, entry.id) : null,
      changed:
        entry?.harness && entry.output && isEditing(job) ? componentsChanged(store, surface, entry) : [],
    };
  });
  return { ...row, jobs, decisions, siblings: siblingsOf(store, study.id, row.task) };
}

function latestStep(store: Store, job: string): string | null {
  const step = store.get<{ title: string }>(
    `SELECT coalesce(tool || ' ', '') || title AS title FROM steps
     WHERE trajectory = (SELECT trajectory FROM attempts WHERE job = ? ORDER BY id DESC LIMIT 1)
       AND kind NOT IN ('system', 'user')
     ORDER BY seq DESC LIMIT 1`,
    job,
  );
  return step?.title ?? null;
}

function componentsChanged(store: Store, surface: Surface, { harness, output }: Entry): ComponentKind[] {
  if (harness === output) return [];
  const files = store.all<{ path: string }>(
    'SELECT path FROM tree_files WHERE tree IN (?, ?) GROUP BY path, blob HAVING count(*) = 1 ORDER BY path DESC',
    ...[harness, output],
  );
  return [...new Set(files.flatMap(({ path }) => componentOf(surface, path)?.kind ?? []))];
}
