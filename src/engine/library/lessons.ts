import type { Store } from '../store/store.ts';
import { readTextTree } from '../store/trees.ts';
import { traceParts } from './carriers.ts';
import { admit, applyChange } from './enforce.ts';
import { type Lesson, type LessonText, wordingOf } from './lesson.ts';
import { addLibrary } from './libraries.ts';
import { partsOf } from './passage-index.ts';
import { CURRENT, lessonById, selectLessons } from './rows.ts';
import { insertLesson, insertVersion, type Origin } from './versions.ts';

export { findLesson } from './rows.ts';

export interface NewLesson extends LessonText, Origin {
  why: string;
  /** The id of the adopted tree. */
  harness: string;
}

const SCREEN = { kind: 'screen', reason: 'It arrived with a copy of something retired.' } as const;

/** Adds what a reflector wrote. A task that began before a retirement may bring a copy, which is taken out. */
export function addLesson(store: Store, lesson: NewLesson): void {
  applyChange(store, SCREEN, (change) => {
    addLibrary(store, lesson.library, false);
    insertLesson(store, lesson);
    insertVersion(store, lesson.id, { ...wordingOf(lesson), files: readTextTree(store, lesson.harness) });
    if (lesson.run) recordParents(store, lesson.id, lesson.run);
    admit(change, [lesson.id]);
  });
}

/** Each part is put down to a lesson on offer that holds it: one that was read if possible, and then the latest. */
function recordParents(store: Store, id: string, run: number): void {
  if (!store.get('SELECT 1 FROM offers WHERE run = ?', run)) return;
  for (const copies of traceParts(store, partsOf(store, lessonById(store, id).versionId)).values()) {
    store.run(
      `INSERT OR IGNORE INTO lesson_parents (lesson, parent)
       SELECT @id, v.lesson FROM holdings h JOIN offers o ON o.version = h.version AND o.run = @run
       JOIN lesson_versions v ON v.id = h.version WHERE h.passage IN (SELECT value FROM json_each(@copies))
       ORDER BY EXISTS (SELECT 1 FROM reads JOIN run_jobs USING (job) WHERE version = v.id AND run = @run) DESC, v.id DESC
       LIMIT 1`,
      { id, run, copies: JSON.stringify(copies.map((copy) => copy.id)) },
    );
  }
}

/** Moves the lessons of one arm and seed into a named library. If that is frozen, they stay where they are. */
export function joinLibrary(store: Store, from: string, to: string): void {
  applyChange(store, SCREEN, (change) => {
    addLibrary(store, to, true);
    if (store.get('SELECT 1 FROM libraries WHERE name = ? AND frozen', to)) return;
    const moved = store.all<{ id: string }>(
      'UPDATE lessons SET library = ?, joined_at = ? WHERE library = ? RETURNING id',
      ...[to, Date.now(), from],
    );
    store.run('UPDATE libraries SET withdrawn = 1 WHERE name = ?', from);
    admit(
      change,
      moved.map(({ id }) => id),
    );
  });
}

/** Oldest first. */
export function listLessons(store: Store, filter: { library?: string; domain?: string } = {}): Lesson[] {
  return selectLessons(
    store,
    `${CURRENT} AND l.library = coalesce(?, l.library) AND l.domain = coalesce(?, l.domain)`,
    filter.library,
    filter.domain,
  );
}
