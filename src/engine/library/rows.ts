import { InputError } from '../errors.ts';
import { resolveId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import type { Lesson } from './lesson.ts';

/** SQL, for the lesson `l`. */
export const STATE = `CASE WHEN l.retirement IS NOT NULL THEN 'retired'
  WHEN l.expires <= unixepoch('subsec') * 1000 THEN 'expired' ELSE 'active' END`;

/** SQL: `v` is the present version of `l`, and `l` has not been taken back. */
export const CURRENT = 'v.version = l.version AND NOT l.withdrawn';

const flag = (column: string): string => `json(iif(${column}, 'true', 'false'))`;

/** `where` may name `l` (the lesson) and `v` (a version of it). Oldest first. */
export function selectLessons(store: Store, where: string, ...params: unknown[]): Lesson[] {
  // One JSON text crosses from SQLite faster than so many columns, and keeps its booleans.
  return store
    .all<{ json: string }>(
      `SELECT json_object('id', l.id, 'library', l.library, 'domain', l.domain, 'state', ${STATE}, 'cue', v.cue,
         'lesson', v.advice, 'evidence', v.evidence, 'confidence', v.confidence, 'edits', v.edits, 'why', v.why,
         'applies', v.applies, 'distrust', v.distrust, 'version', v.version, 'versionId', v.id,
         'approved', ${flag('l.approved')}, 'contaminated', ${flag('l.contaminated')}, 'owner', l.owner,
         'expires', l.expires, 'retirement', l.retirement, 'task', l.task, 'run', l.run, 'adopted', l.adopted,
         'surface', l.surface, 'harness', v.harness, 'baseHarness', l.base_harness, 'scripted', ${flag('l.scripted')},
         'createdAt', l.created_at) AS json
       FROM lessons l JOIN lesson_versions v ON v.lesson = l.id
       WHERE ${where} ORDER BY l.rowid, v.version`,
      ...params,
    )
    .map(({ json }) => JSON.parse(json) as Lesson);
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
