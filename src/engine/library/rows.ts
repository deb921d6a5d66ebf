import { InputError } from '../errors.ts';
import { resolveId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import type { Lesson } from './lesson.ts';

/** SQL, for the lesson `l`. */
export const STATE = `CASE WHEN l.retirement IS NOT NULL THEN 'retired'
  WHEN l.expires <= unixepoch('subsec') * 1000 THEN 'expired' ELSE 'active' END`;

/** SQL: `v` is the present version of `l`, and `l` has not been taken back. */
export const CURRENT = 'v.version = l.version AND NOT l.withdrawn';

type Booleans = 'scripted' | 'approved' | 'contaminated';

/** `where` may name `l` (the lesson) and `v` (a version of it). Oldest first. */
export function selectLessons(store: Store, where: string, ...params: unknown[]): Lesson[] {
  return store
    .all<Omit<Lesson, Booleans> & Record<Booleans, boolean | number>>(
      `SELECT l.id, l.library, l.domain, ${STATE} AS state, v.cue, v.advice AS lesson, v.evidence, v.confidence,
         v.edits, v.why, v.applies, v.distrust, v.version, v.id AS versionId, l.approved, l.contaminated, l.owner,
         l.expires, l.retirement, l.task, l.run, l.adopted, l.surface, v.harness, l.base_harness AS baseHarness, l.scripted,
         l.created_at AS createdAt
       FROM lessons l JOIN lesson_versions v ON v.lesson = l.id
       WHERE ${where} ORDER BY l.rowid, v.version`,
      ...params,
    )
    .map((row) =>
      Object.assign(row, {
        scripted: row.scripted === 1,
        approved: row.approved === 1,
        contaminated: row.contaminated === 1,
      }),
    );
}

/** The present version, unless another is asked for. */
export function lessonById(store: Store, id: string, version?: number): Lesson {
  const [lesson] = selectLessons(store, 'l.id = ? AND v.version = coalesce(?, l.version)', id, version);
  if (lesson) return lesson;
  throw new InputError(
    `Lesson ${id} has no version ${version}. \`tackroom library show ${id}\` lists its versions.`,
  );
}

/** `typed` is an id, or any unique start of one. */
export function findLesson(store: Store, typed: string, version?: number): Lesson {
  const table = '(SELECT id FROM lessons WHERE NOT withdrawn)';
  const remedy = '`tackroom library list` shows them.';
  return lessonById(store, resolveId(store, { table, noun: 'lesson', remedy }, typed), version);
}

/** Each once, in the order given. */
export function findLessons(store: Store, typed: readonly string[]): Lesson[] {
  const lessons = typed.map((each) => findLesson(store, each));
  return [...new Map(lessons.map((lesson) => [lesson.id, lesson])).values()];
}
