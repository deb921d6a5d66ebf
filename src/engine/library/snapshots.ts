import type { Store } from '../store/store.ts';
import type { Lesson } from './lesson.ts';
import { selectLessons } from './lessons.ts';

export interface SnapshotRequest {
  run: number;
  domain: string;
  task: string;
  taskHash: string;
  /** The library of this arm and seed. */
  own: string;
  /** A named library, of which only what it held when the study began is offered. */
  named: string | null;
  studyBegan: number;
}

/** The lessons offered to a task's stages. The first call fixes them for good. */
export function snapshotFor(store: Store, request: SnapshotRequest): Lesson[] {
  store.write(() => {
    const { changes } = store.run(
      'INSERT OR IGNORE INTO snapshots (run, taken_at) VALUES (?, ?)',
      request.run,
      Date.now(),
    );
    if (!changes) return;
    store.run(
      `INSERT INTO offers (run, version)
       SELECT @run, v.id FROM lessons l JOIN lesson_versions v ON v.lesson = l.id AND v.version = l.version
       WHERE l.domain = @domain AND l.state = 'active' AND l.task IS NOT @task AND l.task_hash IS NOT @taskHash
         AND (l.library = @own OR (l.library = @named AND l.joined_at <= @studyBegan))`,
      request,
    );
  });
  return offeredTo(store, request.run);
}

export function offeredTo(store: Store, run: number): Lesson[] {
  return selectLessons(store, 'v.id IN (SELECT version FROM offers WHERE run = ?)', run);
}

export function recordReads(store: Store, job: string, lessons: readonly Lesson[]): void {
  for (const { versionId } of lessons) {
    store.run('INSERT OR IGNORE INTO reads (job, version) VALUES (?, ?)', job, versionId);
  }
}
