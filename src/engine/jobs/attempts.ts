import type { Harness } from '../harness/harness.pure.ts';
import type { Store } from '../store/store.ts';
import { putTextTree } from '../store/trees.ts';
import { Recorder, type TrajectoryInfo } from '../trajectory/recorder.ts';

export type AttemptOutcome = 'done' | 'rejected' | 'interrupted';

/** Why a stage's attempt was sent back, and what it had made. */
export interface Rejection {
  problems: string[];
  harness?: Harness;
}

/** Records one start of an agent for a job. Attempts are only ever added, so none of the past is lost. */
export async function recordAttempt<T extends { rejection?: Rejection }>(
  store: Store,
  { job, round, ...info }: TrajectoryInfo & { job: string; round: number },
  work: (recorder: Recorder) => Promise<T>,
): Promise<T> {
  const { recorder, id } = store.write(() => {
    const recorder = new Recorder(store, info);
    const { lastInsertRowid } = store.run(
      'INSERT INTO attempts (job, round, trajectory, started_at) VALUES (?, ?, ?, ?)',
      ...[job, round, recorder.trajectory, Date.now()],
    );
    return { recorder, id: lastInsertRowid };
  });

  const end = (outcome: AttemptOutcome, rejection?: Rejection): void =>
    store.write(() => {
      const rejected = rejection?.harness && putTextTree(store, rejection.harness);
      store.run(
        'UPDATE attempts SET ended_at = ?, outcome = ?, problems = ?, rejected = ? WHERE id = ?',
        ...[Date.now(), outcome, rejection && JSON.stringify(rejection.problems), rejected, id],
      );
    });

  try {
    const made = await work(recorder);
    end(made.rejection ? 'rejected' : 'done', made.rejection);
    return made;
  } catch (error) {
    end('interrupted');
    throw error;
  }
}

/** Closes the attempts that a killed process left open, at the time of their last step. */
export function closeAbandonedAttempts(store: Store, study: string): void {
  store.run(
    `UPDATE attempts SET outcome = 'interrupted',
       ended_at = coalesce((SELECT max(started_at) FROM steps WHERE trajectory = attempts.trajectory), started_at)
     WHERE outcome IS NULL AND job IN (SELECT id FROM jobs WHERE study = ?)`,
    study,
  );
}
