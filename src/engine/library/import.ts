import { basename, dirname } from 'node:path';
import type { Harness } from '../harness/harness.pure.ts';
import type { SurfaceName } from '../harness/surface.pure.ts';
import { hashOf } from '../hash.ts';
import type { Store } from '../store/store.ts';
import { putTextTree, readTextTree } from '../store/trees.ts';
import type { Change } from './changes.ts';
import { applyChange } from './enforce.ts';
import { type Entry, findLibraries, hasSidecar, isEntryOf, readEntries, readSidecar } from './folders.ts';
import { type LessonText, type Wording, wordingOf } from './lesson.ts';
import { makeLibrary } from './libraries.ts';
import { loadRecord } from './load.ts';
import { harnessIn, type LibraryRecord } from './record.ts';
import { insertRetirement } from './retirements.ts';
import { lessonById, selectLessons } from './rows.ts';
import { insertLesson, insertVersion, isGraded } from './versions.ts';

export { findLibraries };

export interface ImportedLesson extends LessonText, Partial<Omit<Wording, keyof LessonText>> {
  library: string;
  domain: string;
  task: string;
  adopted: string | null;
  surface: SurfaceName;
  harness: Harness;
  /** Empty if it is not known. */
  base: Harness;
  run: number | null;
}

/** Imports every library at or below `path`, as one change. Importing the same again changes nothing. */
export async function importLibraries(
  store: Store,
  path: string,
): Promise<{ lessons: string[]; warnings: string[] }> {
  const warnings: string[] = [];
  const found: { dir: string; record: LibraryRecord | null; entries: Entry[] }[] = [];
  for (const dir of findLibraries(path)) {
    const record = hasSidecar(dir) ? readSidecar(dir) : null;
    found.push({ dir, record, entries: await readEntries(dir, (line) => warnings.push(line)) });
  }

  const lessons: string[] = [];
  applyChange(store, { kind: 'import', reason: `From ${basename(path)}` }, (change) => {
    for (const { dir, record, entries } of found) {
      const loose = new Map(entries.map((entry) => [entry.folder, entry]));
      if (record) {
        warnings.push(...loadRecord(change, record), ...applyFiles(change, record, loose));
        for (const { id } of record.lessons) lessons.push(id);
      }
      const library = record?.name ?? referenceName(dir);
      const base = knownBase(store, [...loose.values()]);
      for (const entry of loose.values()) {
        const id = addImported(change, {
          ...entry,
          library,
          task: entry.title,
          harness: entry.files,
          base,
          run: null,
        });
        // A run's summary may have brought the lesson already, into the library of its study.
        if (lessonById(store, id).library.includes('/')) {
          makeLibrary(change, library);
          change.setLesson(id, { library });
        }
        lessons.push(id);
      }
    }
  });
  return { lessons, warnings };
}

/** The layout does not hold the base harness, but a run that brought one of these lessons may have. */
function knownBase(store: Store, entries: readonly Entry[]): Harness {
  const ids = JSON.stringify(entries.map((entry) => importedId({ ...entry, task: entry.title })));
  const known = store.get<{ base: string }>(
    'SELECT base_harness AS base FROM lessons WHERE id IN (SELECT value FROM json_each(?)) AND run IS NOT NULL',
    ids,
  );
  return known ? readTextTree(store, known.base) : new Map();
}

/** A reference library is `<root>/<mode>/<domain>`. */
function referenceName(domain: string): string {
  const mode = dirname(domain);
  const name = /^(agg|seq)$/.test(basename(mode))
    ? `${basename(dirname(mode))}-${basename(mode)}`
    : basename(mode);
  return name.slice(0, 100) || 'imported';
}

/** People edit and delete the plain files, so those have the last word. Takes what it uses out of `entries`. */
function applyFiles(change: Change, record: LibraryRecord, entries: Map<string, Entry>): string[] {
  const { store } = change;
  return record.lessons.flatMap(({ id, folder, versions, version }) => {
    const exported = versions[version - 1];
    if (folder === null || !exported) return [];
    const entry = entries.get(folder.normalize());
    entries.delete(folder.normalize());

    if (!entry) {
      if (lessonById(store, id).state === 'retired') return [];
      const reason = 'Its folder was missing from an import.';
      change.setLesson(id, { retirement: insertRetirement(store, { lesson: id, reason }) });
      return `${folder} is missing or unreadable, so lesson ${id} is no longer offered. \`tackroom library restore ${id}\` brings it back.`;
    }
    if (isEntryOf(entry, exported, harnessIn(record, exported.harness)) || isStored(store, id, entry))
      return [];
    const authorship = {
      reason: 'Edited in the exported files.',
      curated: true,
      afterGrading: isGraded(store, id),
    };
    change.setLesson(id, { version: insertVersion(store, id, { ...entry, ...authorship }) });
    return [];
  });
}

/** Whether some version of a lesson says what the entry does. */
export function isStored(store: Store, id: string, entry: Entry): boolean {
  return selectLessons(store, 'l.id = ?', id).some((version) =>
    isEntryOf(entry, version, readTextTree(store, version.harness)),
  );
}

/** Adds the lesson of an imported run, unless it is here already, and gives its id. */
export function importLesson(store: Store, lesson: ImportedLesson): string {
  applyChange(store, { kind: 'import', reason: `From ${lesson.task}` }, (change) =>
    addImported(change, lesson),
  );
  return importedId(lesson);
}

export function importedId({
  domain,
  task,
  adopted,
  cue,
  lesson,
}: Pick<ImportedLesson, 'domain' | 'task' | 'adopted' | 'cue' | 'lesson'>): string {
  return hashOf([domain, task, adopted, cue, lesson].join(' ').replace(/\s+/g, ' ').trim()).slice(0, 12);
}

function addImported(change: Change, { harness, base, ...lesson }: ImportedLesson): string {
  const { store } = change;
  const id = importedId(lesson);
  const known = store.get<{ library: string; withdrawn: number }>(
    'SELECT library, withdrawn FROM lessons WHERE id = ?',
    id,
  );
  if (known) {
    store.run('UPDATE lessons SET run = coalesce(run, ?) WHERE id = ?', lesson.run, id);
    if (known.withdrawn) makeLibrary(change, known.library);
    change.setLesson(id, { withdrawn: 0 });
    return id;
  }
  makeLibrary(change, lesson.library);
  insertLesson(store, { ...lesson, id, baseHarness: putTextTree(store, base), scripted: false });
  insertVersion(store, id, { ...wordingOf(lesson), files: harness });
  change.made(lesson.library, id);
  return id;
}
