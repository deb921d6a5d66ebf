import { hashOf } from '../hash.ts';
import type { Store } from '../store/store.ts';
import { putTextTree } from '../store/trees.ts';
import { catcherUp } from './catch-up.ts';
import { type Change, insertItem } from './changes.ts';
import { applyChange } from './enforce.ts';
import type { Finding } from './findings.pure.ts';
import { findLibrary, freeName, hasLibrary, makeLibrary } from './libraries.ts';
import {
  addVersion,
  harnessIn,
  insertTrial,
  type LessonRecord,
  type LibraryRecord,
  recordOf,
} from './record.ts';
import { insertRetirement } from './retirements.ts';
import { insertLesson } from './versions.ts';

/** Brings a record into the store. A lesson that is here already is merged with it, and loses nothing. */
export function loadRecord(change: Change, record: LibraryRecord): Finding[] {
  const { store } = change;
  const { name, frozen, review } = record;
  if (!hasLibrary(store, name)) {
    makeLibrary(change, name);
    change.setLibrary(name, { frozen, review });
  }
  const isHere = ({ id }: LessonRecord): boolean =>
    store.get('SELECT 1 FROM lessons WHERE id = ?', id) !== undefined;
  const fresh = new Set(record.lessons.filter((lesson) => !isHere(lesson)));
  for (const { baseHarness, scripted, ...origin } of fresh) {
    insertLesson(store, {
      ...origin,
      library: name,
      scripted: scripted === 1,
      baseHarness: putTextTree(store, harnessIn(record, baseHarness)),
    });
    change.made(name, origin.id);
  }

  const catchUp = catcherUp(change, record);
  for (const { id, retirements, parents, trials } of record.lessons) {
    for (const retirement of retirements) insertRetirement(store, { ...retirement, lesson: id });
    for (const parent of parents)
      store.run('INSERT OR IGNORE INTO lesson_parents (lesson, parent) VALUES (?, ?)', id, parent);
    for (const trial of trials) insertTrial(store, id, trial);
  }

  const findings = record.lessons.flatMap((lesson) => {
    if (!fresh.has(lesson)) return catchUp(lesson);
    for (const version of lesson.versions) addVersion(store, record, lesson.id, version);
    store.run(
      `UPDATE lessons SET version = @version, retirement = @retirement, approved = @approved,
         contaminated = @contaminated, owner = @owner, expires = @expires WHERE id = @id`,
      { ...lesson, version: Math.min(Math.max(lesson.version, 1), lesson.versions.length) },
    );
    return [];
  });

  for (const { items, ...entry } of record.log) {
    const added = store.run(
      'INSERT OR IGNORE INTO library_changes (id, kind, reason, undoes, at) VALUES (@id, @kind, @reason, @undoes, @at)',
      entry,
    );
    if (added.changes) for (const item of items) insertItem(store, entry.id, { ...item, library: name });
  }
  return findings;
}

/** A library of its own, with every version and retirement. It is not frozen, and its log starts afresh. */
export function copyLibrary(store: Store, from: string, typed: string): string | null {
  const source = findLibrary(store, from);
  return applyChange(store, { kind: 'library', reason: `A copy of ${source}` }, (change) => {
    const record = recordOf(store, source);
    const anew = (id: string): string => hashOf(`${change.id} ${id}`).slice(0, 12);
    const maybe = (id: string | null): string | null => id && anew(id);
    const lessons = record.lessons.map((lesson) => ({
      ...lesson,
      id: anew(lesson.id),
      retirement: maybe(lesson.retirement),
      parents: lesson.parents.map(anew),
      versions: lesson.versions.map((version) => ({ ...version, strippedFor: maybe(version.strippedFor) })),
      trials: lesson.trials.map((trial) => ({ ...trial, study: anew(trial.study) })),
      retirements: lesson.retirements.map(({ id, cause, mergedInto, choices, ...rest }) => ({
        ...rest,
        id: anew(id),
        cause: maybe(cause),
        mergedInto: maybe(mergedInto),
        choices: Object.fromEntries(Object.entries(choices).map(([other, fate]) => [anew(other), fate])),
      })),
    }));
    loadRecord(change, { ...record, name: freeName(store, typed), frozen: 0, lessons, log: [] });
    for (const { id } of record.lessons) {
      store.run('UPDATE lessons SET run = (SELECT run FROM lessons WHERE id = ?) WHERE id = ?', id, anew(id));
    }
  });
}
