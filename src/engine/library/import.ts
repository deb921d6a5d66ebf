import { basename, dirname } from 'node:path';
import { groupBy } from '../collections.pure.ts';
import type { Harness } from '../harness/harness.pure.ts';
import { formatProblem } from '../harness/problem.pure.ts';
import type { SurfaceName } from '../harness/surface.pure.ts';
import { hashOf } from '../hash.ts';
import type { Store } from '../store/store.ts';
import { putTextTree, readTextTree } from '../store/trees.ts';
import type { Change } from './changes.ts';
import { applyChange } from './enforce.ts';
import { FileEdits } from './file-edits.ts';
import { countOutcomes, type Finding, type Outcome, type OutcomeCounts } from './findings.pure.ts';
import { type Entries, type Entry, findLibraries, hasSidecar, readEntries, readSidecar } from './folders.ts';
import { type LessonText, type Wording, wordingOf } from './lesson.ts';
import { makeLibrary } from './libraries.ts';
import { loadRecord } from './load.ts';
import { type LibraryRecord, listedFolders } from './record.ts';
import { lessonById } from './rows.ts';
import { insertLesson, insertVersion } from './versions.ts';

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

export interface LibraryImport {
  lessons: string[];
  outcomes: OutcomeCounts;
  warnings: string[];
}

interface Source extends Entries {
  dir: string;
  record: LibraryRecord | null;
}

/** Imports every library at or below `path`, as one change. Importing the same again changes nothing. */
export async function importLibraries(store: Store, path: string): Promise<LibraryImport> {
  const sources: Source[] = [];
  for (const dir of findLibraries(path))
    sources.push({ dir, record: hasSidecar(dir) ? readSidecar(dir) : null, ...(await readEntries(dir)) });

  const lessons = sources.flatMap((source) => [
    ...(source.record?.lessons.map(({ id }) => id) ?? []),
    ...unlisted(source).map(idOf),
  ]);
  const outcomes = new Map<string, Outcome>(lessons.map((id) => [id, 'unchanged']));
  const warnings = sources.flatMap((source) => source.warnings);
  applyChange(store, { kind: 'import', reason: `From ${basename(path)}` }, (change) => {
    const findings = [...groupBy(sources, nameOf)].flatMap(([name, own]) => {
      const library = own.some(({ record }) => record) ? name : homeOf(store, name, own);
      return own.flatMap((source) => importSource(change, source, library));
    });
    for (const { lesson, before } of change.items) {
      if (lesson && outcomes.get(lesson) !== 'new')
        outcomes.set(lesson, before.withdrawn ? 'new' : 'changed');
    }
    for (const { subject, outcome, warning } of findings) {
      if (outcome !== 'changed') outcomes.set(subject, outcome);
      warnings.push(warning);
    }
  });
  return { lessons: [...new Set(lessons)], outcomes: countOutcomes([...outcomes.values()]), warnings };
}

function importSource(change: Change, source: Source, library: string): Finding[] {
  const { store } = change;
  const { record, entries, unreadable } = source;
  const edits = new FileEdits(store, source.dir);
  const findings = record ? loadRecord(change, record) : [];

  const byFolder = new Map(entries.map((entry) => [entry.folder, entry]));
  const listed = listedFolders(record);
  for (const [folder, lesson] of listed) {
    if (!record || unreadable.includes(folder)) continue;
    const [entry, baseline] = [byFolder.get(folder), edits.exported(record, lesson)];
    findings.push(
      ...(entry ? edits.apply(change, entry, baseline) : edits.applyDeletion(change, folder, baseline)),
    );
  }
  for (const folder of unreadable) {
    const warning = `${folder} was skipped. It needs an EXPERIENCE.md with a cue and a lesson under "## Transferable lesson".`;
    findings.push({ outcome: 'skipped', subject: listed.get(folder)?.id ?? folder, warning });
  }

  const base = knownBase(store, unlisted(source));
  for (const entry of unlisted(source)) {
    const id = idOf(entry);
    // A run's summary says less than these files do, so a lesson that came with one is not compared with them.
    const again = store.get('SELECT 1 FROM lessons WHERE id = ? AND run IS NULL', id);
    addImported(change, { ...entry, library, task: entry.title, harness: entry.files, base, run: null });
    if (again) findings.push(...edits.apply(change, entry, edits.unlisted(id)));
    else {
      for (const problem of entry.refused)
        findings.push({
          outcome: 'changed',
          subject: id,
          warning: `${entry.folder}: ${formatProblem(problem)}`,
        });
    }
    // A run's summary may have brought the lesson already, into the library of its study.
    if (lessonById(store, id).library.includes('/')) {
      makeLibrary(change, library);
      change.setLesson(id, { library });
    }
  }
  edits.save();
  return findings;
}

/** The entries that no sidecar knows. */
function unlisted({ record, entries }: Source): Entry[] {
  const listed = listedFolders(record);
  return entries.filter(({ folder }) => !listed.has(folder));
}

export const idOf = (entry: Entry): string => importedId({ ...entry, task: entry.title });
const nameOf = ({ record, dir }: Source): string => record?.name ?? referenceName(dir);

/** Folders that hold most of a library are a later copy of it, whatever they are called. */
function homeOf(store: Store, name: string, sources: readonly Source[]): string {
  const grown = store.get<{ library: string }>(
    `SELECT library FROM lessons JOIN libraries b ON b.name = library WHERE b.named AND NOT lessons.withdrawn
     GROUP BY library HAVING avg(id IN (SELECT value FROM json_each(?))) > 0.5 ORDER BY library = ? DESC, count(*) DESC`,
    ...[JSON.stringify(sources.flatMap(unlisted).map(idOf)), name],
  );
  return grown?.library ?? name;
}

/** The layout does not hold the base harness, but a run that brought one of these lessons may have. */
function knownBase(store: Store, entries: readonly Entry[]): Harness {
  const ids = JSON.stringify(entries.map(idOf));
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

/** Adds the lesson of an imported run, unless it is here already, and gives its id. */
export function importLesson(store: Store, lesson: ImportedLesson): string {
  applyChange(store, { kind: 'import', reason: `From ${lesson.task}` }, (change) =>
    addImported(change, lesson),
  );
  return importedId(lesson);
}

function importedId({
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
