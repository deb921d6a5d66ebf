// What lies behind one node of a task's graph.
import { InputError } from '../../errors.ts';
import { under } from '../../files.ts';
import { changedFiles, unifiedDiff } from '../../harness/diff.ts';
import type { Harness } from '../../harness/harness.pure.ts';
import { isEditing, type JobName } from '../../jobs/graph.pure.ts';
import { libraryFiles } from '../../library/files.ts';
import type { Lesson } from '../../library/lesson.ts';
import { CURRENT, selectLessons } from '../../library/rows.ts';
import { offeredTo } from '../../library/snapshots.ts';
import type { FileChange } from '../../sandbox/sandbox.ts';
import { readBlob, readText } from '../../store/blobs.ts';
import type { Store } from '../../store/store.ts';
import { listTree, readTextTree } from '../../store/trees.ts';

export interface FileDiff extends FileChange {
  /** Those of a unified diff, from the first hunk on. */
  lines: string[];
}

export function diffOf(store: Store, from: string, to: string): FileDiff[] {
  const [before, after] = [readTextTree(store, from), readTextTree(store, to)];
  const only = (harness: Harness, path: string): Harness =>
    new Map([...harness].filter(([each]) => each === path));
  return changedFiles(before, after).map((file) => ({
    ...file,
    lines: unifiedDiff(only(before, file.path), only(after, file.path)).split('\n').slice(2, -1),
  }));
}

export interface RejectedAttempt {
  trajectory: string;
  round: number;
  problems: string[];
  /** The harness that was sent back. */
  harness: string | null;
}

export function rejectedAttempts(store: Store, job: string): RejectedAttempt[] {
  return store
    .all<Omit<RejectedAttempt, 'problems'> & { problems: string }>(
      `SELECT trajectory, round, problems, rejected AS harness FROM attempts
       WHERE job = ? AND outcome = 'rejected' ORDER BY id`,
      job,
    )
    .map((row) => ({ ...row, problems: JSON.parse(row.problems) as string[] }));
}

export interface TaskLessons {
  /** `readBy` holds the labels of the stages that opened it. */
  offered: (Lesson & { readBy: string[] })[];
  /** The latest version of each that the task left. */
  learned: Lesson[];
}

export function lessonsOf(store: Store, run: number): TaskLessons {
  const reads = store.all<{ label: string; version: number }>(
    'SELECT label, version FROM run_jobs JOIN reads USING (job) JOIN jobs ON id = job WHERE run = ? ORDER BY jobs.rowid',
    run,
  );
  return {
    offered: offeredTo(store, run).map((lesson) => ({
      ...lesson,
      readBy: reads.filter(({ version }) => version === lesson.versionId).map(({ label }) => label),
    })),
    learned: selectLessons(store, `l.run = ? AND ${CURRENT}`, run),
  };
}

/** The public part of a run's task. */
export function taskOf(store: Store, run: number): { prompt: string; inputs: string } {
  const { prompt, inputs } = store.one<{ prompt: string; inputs: string }>(
    'SELECT prompt, inputs FROM task_runs JOIN study_tasks USING (study, task) WHERE id = ?',
    run,
  );
  return { prompt: readText(store, prompt), inputs };
}

interface EvidenceFile {
  size: number;
  read(): Buffer;
}

/** What a stage found in `context/`: its own evidence, the task's inputs and, for an editor, the library. */
export function evidenceOf(store: Store, job: string): Map<string, EvidenceFile> {
  const row = store.get<JobName & { run: number; evidence: string | null; inputs: string; domain: string }>(
    `SELECT kind, label, run, evidence, inputs, domain FROM jobs j JOIN run_jobs ON job = j.id
     JOIN task_runs r ON r.id = run JOIN study_tasks t ON t.study = r.study AND t.task = r.task WHERE j.id = ?`,
    job,
  );
  if (!row) throw new InputError(`There is no job ${job}. Its study may have been deleted.`);
  if (row.evidence === null) return new Map();

  const stored = (tree: string): [string, EvidenceFile][] =>
    listTree(store, tree).map(({ path, blob, size }) => [path, { size, read: () => readBlob(store, blob) }]);
  const library = libraryFiles(store, row.domain, isEditing(row) ? offeredTo(store, row.run) : []);
  const written = Array.from(library, ([path, text]): [string, EvidenceFile] => [
    path,
    { size: Buffer.byteLength(text), read: () => Buffer.from(text) },
  ]);
  return new Map([
    ...stored(row.evidence),
    ...under('source', stored(row.inputs)),
    ...under('library', written),
  ]);
}
