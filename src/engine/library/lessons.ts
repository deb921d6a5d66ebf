import { resolveId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import type { Lesson } from './lesson.ts';

export interface NewLesson extends Omit<Lesson, 'versionId' | 'state'> {
  run: number;
  taskHash: string;
}

export function addLibrary(store: Store, name: string, named: boolean): void {
  store.run(
    'INSERT OR IGNORE INTO libraries (name, named, created_at) VALUES (?, ?, ?)',
    ...[name, Number(named), Date.now()],
  );
}

export function addLesson(store: Store, lesson: NewLesson): void {
  const row = { ...lesson, scripted: Number(lesson.scripted), now: Date.now() };
  store.write(() => {
    addLibrary(store, lesson.library, false);
    store.run(
      `INSERT INTO lessons (id, library, domain, surface, base_harness, task, task_hash, run, adopted, scripted,
         created_at, joined_at)
       VALUES (@id, @library, @domain, @surface, @baseHarness, @task, @taskHash, @run, @adopted, @scripted, @now, @now)`,
      row,
    );
    store.run(
      `INSERT INTO lesson_versions (lesson, version, cue, advice, evidence, confidence, edits, why, harness, created_at)
       VALUES (@id, 1, @cue, @lesson, @evidence, @confidence, @edits, @why, @harness, @now)`,
      row,
    );
  });
}

/** Moves the lessons of one arm and seed into a named library. */
export function joinLibrary(store: Store, from: string, to: string): void {
  store.write(() => {
    addLibrary(store, to, true);
    store.run('UPDATE lessons SET library = ?, joined_at = ? WHERE library = ?', to, Date.now(), from);
    store.run('DELETE FROM libraries WHERE name = ?', from);
  });
}

/** `where` may name `l` (the lesson) and `v` (a version of it). Oldest first. */
export function selectLessons(store: Store, where: string, ...params: unknown[]): Lesson[] {
  return store
    .all<Omit<Lesson, 'scripted'> & { scripted: number }>(
      `SELECT l.id, v.id AS versionId, l.library, l.domain, l.state, v.cue, v.advice AS lesson, v.evidence,
         v.confidence, v.edits, l.task, l.adopted, v.why, l.surface, v.harness, l.base_harness AS baseHarness, l.scripted
       FROM lessons l JOIN lesson_versions v ON v.lesson = l.id
       WHERE ${where} ORDER BY l.rowid`,
      ...params,
    )
    .map((row) => ({ ...row, scripted: row.scripted === 1 }));
}

export function listLessons(store: Store, filter: { library?: string; domain?: string } = {}): Lesson[] {
  return selectLessons(
    store,
    'v.version = l.version AND l.library = coalesce(?, l.library) AND l.domain = coalesce(?, l.domain)',
    filter.library,
    filter.domain,
  );
}

export function findLesson(store: Store, typed: string): Lesson {
  const remedy = '`tackroom library list` shows them.';
  const id = resolveId(store, { table: 'lessons', noun: 'lesson', remedy }, typed);
  const [lesson] = selectLessons(store, 'v.version = l.version AND l.id = ?', id);
  if (!lesson) throw new Error(`The lesson ${id} has no version`);
  return lesson;
}
