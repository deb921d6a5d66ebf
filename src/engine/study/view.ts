import { groupBy } from '../collections.pure.ts';
import { JOB_KINDS, nameOf } from '../jobs/graph.pure.ts';
import type { Arm } from '../method/arm.ts';
import type { EditResult } from '../method/edit.ts';
import { graphOf } from '../method/methods.ts';
import type { ReflectionResult } from '../method/reflect.ts';
import type { RolloutResult } from '../method/rollout.ts';
import type { SelectionResult } from '../method/select.ts';
import type { Store } from '../store/store.ts';
import { type Entry, ledgerOf, ofKind } from './ledger.ts';
import { armNamed, isImported, type Manifest } from './manifest.ts';
import { type Spent, totalSpent } from './spend.ts';
import type { Study, StudyStatus } from './studies.ts';
import { sumsOf, type TalliedRun, talliedRuns } from './tally.ts';
import { type Decision, decisionsOf, type TaskRunRow } from './task-runs.ts';

// These are the shapes of `--json`. Scripts rely on them: add fields, but rename none.

export interface StudySummary {
  id: string;
  name: string;
  status: StudyStatus;
  reason: string | null;
  scripted: boolean;
  solver: string;
  sandbox: string;
  egress: Manifest['egress'];
  /** It is read-only. */
  imported: boolean;
  /** Such as `own` or `lab`. A refinement's is `project`. */
  suiteFormat: string;
  arms: Arm[];
  createdAt: string;
  endedAt: string | null;
}

export interface JobView extends Spent {
  id: string;
  label: string;
  seconds: number | null;
  attempts: number;
}

export interface RolloutView extends JobView, Omit<RolloutResult, 'trajectory'> {
  harness: string | null;
  score: number | null;
  /** The points behind the score, where its grader counts them. */
  passed: number | null;
  total: number | null;
  gradingError: string | null;
  /** The checker's traceback, if it scored 0 for that. */
  raised: string | null;
  /** Requests that the egress policy refused. */
  blocked: number;
  /** Why its score may not be its own work, if so. */
  contaminated: string | null;
}

export interface StageView extends JobView, EditResult {
  /** The ids of the lessons that it opened. */
  read: string[];
}

export interface TaskView extends Omit<TaskRunRow, 'id' | 'status' | 'training'>, Spent {
  run: number;
  status: 'waiting' | 'running' | 'done' | 'failed';
  /** That of the adopted rollout. */
  score: number | null;
  /** The ids of the lessons that its stages were offered. */
  offered: string[];
  decisions: Decision[];
  /** Finished jobs only, in the order of the arm's graph. */
  rollouts: RolloutView[];
  stages: StageView[];
  /** The last of `selections`, of which only `lean` has more than one. */
  selection: (JobView & SelectionResult) | null;
  selections: (JobView & SelectionResult)[];
  reflection: (JobView & ReflectionResult) | null;
}

export interface StudyView extends StudySummary, Spent {
  tasks: TaskView[];
  /** The tasks that an arm trained on. They cost, but do not count. */
  training: TaskView[];
}

export function summaryOf({ id, name, status, reason, manifest, createdAt, endedAt }: Study): StudySummary {
  return {
    id,
    name,
    status,
    reason,
    scripted: manifest.scripted,
    solver: manifest.models.solver,
    sandbox: isImported(manifest) ? 'unknown' : manifest.sandbox.type,
    egress: manifest.egress,
    imported: isImported(manifest),
    suiteFormat: manifest.suiteFormat,
    arms: manifest.arms,
    createdAt: new Date(createdAt).toISOString(),
    endedAt: endedAt === null ? null : new Date(endedAt).toISOString(),
  };
}

/** With `tasks`, only the runs of those. What was spent is still that of the whole study. */
export function viewOf(store: Store, study: Study, tasks?: readonly string[]): StudyView {
  const all = talliedRuns(store, study);
  const runs = tasks ? all.filter(({ task }) => tasks.includes(task)) : all;
  const ledger = tasks
    ? new Map(runs.flatMap(({ id }) => [...ledgerOf(store, study.id, id)]))
    : ledgerOf(store, study.id);
  const lessons = lessonUseIn(store, study.id);
  const viewRun = ({ training, tally, entries: unsettled, ...row }: TalliedRun): TaskView => {
    const order = graphOf(armNamed(study.manifest, row.arm), training).map(nameOf);
    const place = (entry: Entry): number => order.indexOf(nameOf(entry));
    const entries = (ledger.get(row.id) ?? []).sort((a, b) => place(a) - place(b));
    return {
      ...taskView(row, entries, lessons),
      status: statusOf(study, row, entries),
      ...(isImported(study.manifest) && !entries.length && { tokens: null, usd: null }),
      decisions: decisionsOf(store, row.id),
    };
  };

  return {
    ...summaryOf(study),
    ...totalSpent(JOB_KINDS.map((kind) => sumsOf(all, kind))),
    tasks: runs.filter(({ training }) => training === null).map(viewRun),
    training: runs.filter(({ training }) => training !== null).map(viewRun),
  };
}

export function statusOf(
  study: Study,
  run: Pick<TaskRunRow, 'status'>,
  entries: readonly Entry[],
): TaskView['status'] {
  return (
    run.status ??
    (study.status === 'running' && entries.some(({ runningSince }) => runningSince) ? 'running' : 'waiting')
  );
}

/** Lesson ids, by the task run that was offered them and by the job that read them. */
type LessonUse = (runOrJob: number | string) => string[];

function lessonUseIn(store: Store, study: string): LessonUse {
  const rows = store.all<{ user: number | string; lesson: string }>(
    `SELECT r.id AS user, v.lesson FROM task_runs r JOIN offers o ON o.run = r.id
       JOIN lesson_versions v ON v.id = o.version WHERE r.study = @study
     UNION ALL
     SELECT j.id, v.lesson FROM jobs j JOIN reads ON job = j.id
       JOIN lesson_versions v ON v.id = reads.version WHERE j.study = @study`,
    { study },
  );
  const byUser = groupBy(rows, ({ user }) => user);
  return (user) => byUser.get(user)?.map(({ lesson }) => lesson) ?? [];
}

function taskView(
  { id, ...row }: Omit<TaskRunRow, 'training'>,
  entries: Entry[],
  lessonsOf: LessonUse,
): Omit<TaskView, 'decisions' | 'status'> {
  const rollouts = ofKind(entries, 'rollout').flatMap((entry): RolloutView[] => {
    if (!entry.result) return [];
    const { trajectory, ...result } = entry.result;
    const { harness, score, passed, total, gradingError, raised, blocked, contaminated } = entry;
    return [
      jobView(entry, result, { harness, score, passed, total, gradingError, raised, blocked, contaminated }),
    ];
  });
  const stages = ofKind(entries, 'propose', 'compose').flatMap((entry) =>
    entry.result ? [jobView(entry, entry.result, { read: lessonsOf(entry.id) })] : [],
  );
  const selections = ofKind(entries, 'select').flatMap((entry) =>
    entry.result ? [jobView(entry, entry.result, {})] : [],
  );
  const [reflection] = ofKind(entries, 'reflect');

  return {
    run: id,
    ...row,
    score: rollouts.find(({ label }) => label === row.adopted)?.score ?? null,
    ...totalSpent(entries),
    offered: lessonsOf(id),
    rollouts,
    stages,
    selection: selections.at(-1) ?? null,
    selections,
    reflection: reflection?.result ? jobView(reflection, reflection.result, {}) : null,
  };
}

function jobView<Result, More>(entry: Entry, result: Result, more: More): JobView & Result & More {
  const { id, label, tokens, usd, estimated, ms, attempts } = entry;
  const seconds = ms === null ? null : ms / 1000;
  return { id, label, tokens, usd, estimated, seconds, attempts, ...result, ...more };
}
