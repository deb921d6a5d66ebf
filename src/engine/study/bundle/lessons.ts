// A bundle's lessons stay in libraries of its own study, so that they touch none of the user's.
import { hashOf } from '../../hash.ts';
import { addLibrary } from '../../library/libraries.ts';
import { lessonById } from '../../library/rows.ts';
import { authorshipOf, insertVersion } from '../../library/versions.ts';
import type { Store } from '../../store/store.ts';
import { readTextTree } from '../../store/trees.ts';

/** By table, what each of the bundle's keys becomes here. */
export type Renaming = Record<string, Map<unknown, string | number>>;

interface Stores {
  store: Store;
  staged: Store;
  study: string;
}

/** Makes the libraries, and finds each lesson and retirement its id. */
export function placeLessons({ store, staged, study }: Stores): Renaming {
  const own = `${study}/`;
  const libraries = new Map<unknown, string>();
  for (const { name } of staged.all<{ name: string }>('SELECT name FROM libraries')) {
    const here = name.startsWith(own) ? name : `${own}from/${name}`;
    libraries.set(name, here);
    addLibrary(store, here, false);
    store.run('UPDATE libraries SET joins = NULL WHERE name = ?', here);
  }

  /** An id that is free, or that an earlier import of the study left behind when it was deleted. */
  const idFor = (table: string, id: string, isSame: (here: string) => boolean): string => {
    const isUsable =
      /^\w{1,64}$/.test(id) && (!store.get(`SELECT 1 FROM ${table} WHERE id = ?`, id) || isSame(id));
    return isUsable ? id : idFor(table, hashOf(own + id).slice(0, 12), isSame);
  };
  const lessons = new Map<unknown, string>();
  for (const { id } of staged.all<{ id: string }>('SELECT id FROM lessons')) {
    const isSame = (here: string): boolean =>
      lessonById(store, here).library.startsWith(own) && wordsOf(store, here).startsWith(wordsOf(staged, id));
    lessons.set(id, idFor('lessons', id, isSame));
  }
  const retirements = new Map<unknown, string>();
  for (const { id, lesson } of staged.all<{ id: string; lesson: string }>(
    'SELECT id, lesson FROM retirements',
  )) {
    const isSame = (here: string): boolean =>
      store.get('SELECT 1 FROM retirements WHERE id = ? AND lesson = ?', here, lessons.get(lesson)) !==
      undefined;
    retirements.set(id, idFor('retirements', id, isSame));
  }
  return { libraries, lessons, retirements };
}

function wordsOf(store: Store, lesson: string): string {
  return store.one<{ words: string }>(
    `SELECT group_concat(json_array(harness, cue, advice, evidence), '' ORDER BY version) AS words
     FROM lesson_versions WHERE lesson = ?`,
    lesson,
  ).words;
}

/** Versions are added as any other is, so that the library's indexes are made here and not taken on trust. */
export function addVersions({ store, staged }: Stores, { lessons, retirements }: Renaming): Renaming[string] {
  const versions = new Map<unknown, number>();
  for (const { id, lesson, version } of staged.all<{ id: number; lesson: string; version: number }>(
    'SELECT id, lesson, version FROM lesson_versions ORDER BY id',
  )) {
    const here = String(lessons?.get(lesson));
    if (!store.get('SELECT 1 FROM lesson_versions WHERE lesson = ? AND version = ?', here, version)) {
      const wording = lessonById(staged, lesson, version);
      const authorship = authorshipOf(staged, lesson).find((each) => each.version === version);
      const strippedFor = retirements?.get(authorship?.strippedFor)?.toString() ?? null;
      const files = readTextTree(staged, wording.harness);
      insertVersion(store, here, { ...wording, ...authorship, strippedFor, files });
    }
    versions.set(id, lessonById(store, here, version).versionId);
  }
  return versions;
}
