import type { JobSpec } from '../../jobs/jobs.ts';
import { copyRecording } from '../../models/recording.ts';
import { readText } from '../../store/blobs.ts';
import type { Store } from '../../store/store.ts';
import { readTree } from '../../store/trees.ts';
import type { Task } from '../../tasks/task.ts';
import type { Study } from '../studies.ts';
import { pinnedTask } from '../task-runs.ts';

/**
 * Where a study takes recorded replies from: all of another study's, or a rollout's up to one of its steps.
 * An import ran elsewhere, and has none.
 */
export type Origin =
  | { kind: 'import'; format: 'reference' }
  | { kind: 'rerun'; study: string }
  | { kind: 'fork'; job: string; trajectory: string; step: number; beforeCall: number };

/** Gives a new job its recorded replies. From there on it is like a job that is being resumed. */
export function inheritReplies(
  store: Store,
  { manifest: { origin } }: Study,
  job: JobSpec,
  id: string,
): void {
  if (origin?.kind === 'fork') copyRecording(store, origin.job, id, origin.beforeCall);
  if (origin?.kind !== 'rerun') return;

  const twin = store.get<{ id: string }>(
    `SELECT j.id FROM task_runs ours
     JOIN task_runs r ON r.study = ? AND r.arm = ours.arm AND r.seed IS ours.seed AND r.task = ours.task
     JOIN run_jobs rj ON rj.run = r.id JOIN jobs j ON j.id = rj.job
     WHERE ours.id = ? AND j.kind = ? AND j.label = ?`,
    ...[origin.study, job.run, job.kind, job.label],
  );
  if (twin) copyRecording(store, twin.id, id);
}

/** A task as a study pinned it, whatever has become of its folder since. */
export function storedTask(store: Store, study: string, id: string): Task {
  const { domain, prompt, inputs, workspace } = pinnedTask(store, study, id);
  return {
    id,
    domain,
    workspace,
    prompt: readText(store, prompt),
    inputs: () => Promise.resolve(readTree(store, inputs)),
  };
}
