import { groupBy } from '../collections.pure.ts';
import type { Store } from '../store/store.ts';
import type { Change, Columns } from './changes.ts';
import type { Finding } from './findings.pure.ts';
import { applyMerge, contentOf, mergeContent, sameContent } from './merge.ts';
import { addVersion, exportedContent, type LessonRecord, type LibraryRecord } from './record.ts';
import { selectRetirements } from './retirements.ts';
import { lessonById } from './rows.ts';
import { authorshipOf } from './versions.ts';

const SETTINGS = { approved: 'review', owner: 'owner', expires: 'expiry' } as const;

/** What one side did to a lesson that the other side has not heard of. */
interface News {
  ours: { after: Columns; imported: boolean }[];
  theirs: Columns[];
}

/**
 * Gives a function that merges a record's lesson into the same lesson here. The two logs tell who changed what,
 * so call this before any of the record is stored.
 */
export function catcherUp(change: Change, record: LibraryRecord): (lesson: LessonRecord) => Finding[] {
  const { store } = change;
  const retirements = new Set(selectRetirements(store, 'TRUE').map(({ id }) => id));
  const shared = new Set(record.log.map(({ id }) => id));
  const unseen = groupBy(
    unseenChanges(store, record).flatMap(({ items }) => items),
    ({ lesson }) => lesson,
  );

  return (lesson) => {
    const { id, retirement, contaminated } = lesson;
    const news = {
      ours: changesOf(store, id, shared),
      theirs: (unseen.get(id) ?? []).map(({ after }) => after),
    };
    const warnings = [mergeVersions(change, record, lesson, news), ...mergeSettings(change, lesson, news)];
    // One that is known here was restored here, and stays so.
    const retired = retirement !== null && !retirements.has(retirement);
    change.setLesson(id, {
      withdrawn: 0,
      retirement: retired ? (lessonById(store, id).retirement ?? retirement) : undefined,
      contaminated: contaminated || undefined,
    });
    return warnings.flatMap((warning) => (warning ? { outcome: 'conflict', subject: id, warning } : []));
  };
}

export function unseenChanges(store: Store, { log }: LibraryRecord): LibraryRecord['log'] {
  return log.filter(({ id }) => !store.get('SELECT 1 FROM library_changes WHERE id = ?', id));
}

function changesOf(store: Store, lesson: string, except: ReadonlySet<string>): News['ours'] {
  return store
    .all<{ id: string; kind: string; after: string }>(
      'SELECT id, kind, after FROM change_items i JOIN library_changes ON id = change WHERE lesson = ?',
      lesson,
    )
    .filter(({ id }) => !except.has(id))
    .map(({ kind, after }) => ({ after: JSON.parse(after) as Columns, imported: kind === 'import' }));
}

function mergeSettings(change: Change, lesson: LessonRecord, { ours, theirs }: News): string[] {
  const present = lessonById(change.store, lesson.id);
  const here = { ...present, approved: Number(present.approved) };
  return (Object.keys(SETTINGS) as (keyof typeof SETTINGS)[]).flatMap((column) => {
    if (here[column] === lesson[column] || !theirs.some((after) => column in after)) return [];
    if (ours.some(({ after, imported }) => !imported && column in after))
      return `The ${SETTINGS[column]} of lesson ${lesson.id} was changed both here and in the import. Yours stays.`;
    change.setLesson(lesson.id, { [column]: lesson[column] });
    return [];
  });
}

function mergeVersions(
  change: Change,
  record: LibraryRecord,
  lesson: LessonRecord,
  { ours, theirs }: News,
): string | undefined {
  const { store } = change;
  const { id } = lesson;
  const known = lesson.versions.map((_, index) => localVersion(store, record, lesson, index + 1));
  if (!known.includes(undefined) && !theirs.some((after) => 'version' in after)) return undefined;

  const numbers = lesson.versions.map((each, index) => known[index] ?? addVersion(store, record, id, each));
  const version = numbers[lesson.version - 1] ?? Math.max(...numbers);
  const edited = ours.some(
    ({ after, imported }) => after.version && !(imported && known.includes(after.version)),
  );
  if (!edited) {
    change.setLesson(id, { version });
    return undefined;
  }

  const base = contentOf(store, id, Math.max(1, ...known.map((number) => number ?? 0)));
  return applyMerge(
    change,
    id,
    version,
    mergeContent(base, contentOf(store, id), contentOf(store, id, version)),
  );
}

/** The number here of a record's version. Two data folders number them apart once both have made one. */
export function localVersion(
  store: Store,
  record: LibraryRecord,
  lesson: LessonRecord,
  number: number,
): number | undefined {
  return authorshipOf(store, lesson.id).find(
    ({ version, createdAt }) =>
      createdAt === lesson.versions[number - 1]?.createdAt &&
      sameContent(contentOf(store, lesson.id, version), exportedContent(record, lesson, number)),
  )?.version;
}
