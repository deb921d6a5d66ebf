import { groupBy } from '../collections.pure.ts';
import { InputError } from '../errors.ts';
import { resolveId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import { counted } from '../text.pure.ts';
import { type ChangeItem, type ChangeKind, type Columns, itemsOf } from './changes.ts';
import { applyChange } from './enforce.ts';
import { addLibrary, hasLibrary, prepareRename } from './libraries.ts';

export interface LogEntry {
  id: string;
  kind: ChangeKind;
  reason: string;
  at: number;
  /** Such as "Retired 1 lesson, stripped 2 lessons". */
  summary: string;
  /** The first few lessons that it touched. */
  lessons: { id: string; task: string | null }[];
  undoes: string | null;
  undoneBy: string | null;
  canUndo: boolean;
}

export interface LogFilter {
  library?: string;
  lesson?: string;
  limit?: number;
}

const LESSONS_NAMED = 5;

/** Newest first. */
export function readLog(store: Store, { library, lesson, limit = 200 }: LogFilter = {}): LogEntry[] {
  return store
    .all<{ id: string }>(
      `SELECT id FROM library_changes c
       WHERE (@lesson IS NULL OR id IN (SELECT change FROM change_items WHERE lesson = @lesson))
         AND (@library IS NULL OR id IN (SELECT change FROM change_items
           WHERE library IN (SELECT name FROM libraries WHERE name = @library OR joins = @library)))
       ORDER BY at DESC, rowid DESC LIMIT @limit`,
      { library, lesson, limit },
    )
    .map(({ id }) => logEntry(store, id));
}

export function logEntry(store: Store, id: string): LogEntry {
  const row = store.one<Omit<LogEntry, 'summary' | 'lessons' | 'canUndo'>>(
    `SELECT id, kind, reason, at, undoes, (SELECT id FROM library_changes WHERE undoes = c.id) AS undoneBy
     FROM library_changes c WHERE id = ?`,
    id,
  );
  const items = itemsOf(store, id);
  const lessons = [...new Set(items.flatMap(({ lesson }) => lesson ?? []))]
    .slice(0, LESSONS_NAMED)
    .map((lesson) =>
      store.one<LogEntry['lessons'][number]>('SELECT id, task FROM lessons WHERE id = ?', lesson),
    );
  const canUndo = row.undoneBy === null && items.some(({ derived }) => !derived);
  return { ...row, summary: summaryOf(row.kind, items), lessons, canUndo };
}

function summaryOf(kind: ChangeKind, items: readonly ChangeItem[]): string {
  const made = new Set(
    items.flatMap(({ lesson, after }) => (after.withdrawn === undefined ? [] : (lesson ?? []))),
  );
  const deeds = items
    .filter(({ lesson, after }) => !made.has(lesson ?? '') || after.withdrawn !== undefined)
    .flatMap((item) => deedsOf(kind, item).map((deed) => ({ deed, lesson: item.lesson })));
  const phrases = Array.from(
    groupBy(deeds, ({ deed }) => deed),
    ([deed, own]) =>
      own[0].lesson === null
        ? deed
        : deed.replace('%', counted(new Set(own.map(({ lesson }) => lesson)).size, 'lesson')),
  );
  return phrases.join(', ').replace(/^./, (first) => first.toUpperCase());
}

/** In each, % stands for the lessons. */
function deedsOf(kind: ChangeKind, { library, lesson, before, after, derived }: ChangeItem): string[] {
  const either = (column: keyof Columns, set: string, cleared: string): string[] =>
    column in after ? [after[column] ? set : cleared] : [];
  if (lesson === null) {
    return [
      ...either('withdrawn', `removed the library ${library}`, `made the library ${library}`),
      ...either('name', `renamed the library to ${library}`, ''),
      ...either('frozen', `froze the library ${library}`, `unfroze the library ${library}`),
      ...either('review', 'required review', 'stopped requiring review'),
    ];
  }
  const forward = (after.version ?? 0) > (before.version ?? 0);
  const revised = derived
    ? forward
      ? 'stripped a copy from %'
      : 'gave a copy back to %'
    : forward
      ? 'edited %'
      : 'reverted %';
  return [
    ...either('withdrawn', 'took back %', 'added %'),
    ...either('retirement', kind === 'merge' ? 'merged %' : 'retired %', 'restored %'),
    ...either('version', revised, ''),
    ...either('approved', 'approved %', 'sent % back to review'),
    ...either('contaminated', 'flagged % as contaminated', 'cleared % of contamination'),
    ...either('owner', 'set the owner of %', 'cleared the owner of %'),
    ...either('expires', 'set the expiry of %', 'cleared the expiry of %'),
    ...either('library', 'moved %', ''),
  ];
}

/** Takes a change back by making another: by default the latest that still stands. Undoing that one redoes it. */
export function undoChange(store: Store, typed?: string): string | null {
  return store.write(() => {
    const remedy = '`tackroom library log` shows them.';
    const id =
      typed === undefined
        ? latestChange(store)
        : resolveId(store, { table: 'library_changes', noun: 'change', remedy }, typed);
    const { undoneBy, canUndo, summary } = logEntry(store, id);
    if (undoneBy) throw new InputError(`Change ${id} was undone already. Undo ${undoneBy} to make it again.`);
    if (!canUndo)
      throw new InputError(`Change ${id} follows from a retirement. Restore the retired lesson to undo it.`);

    return applyChange(store, { kind: 'undo', reason: `Undoes: ${summary}`, undoes: id }, (change) => {
      for (const item of itemsOf(store, id)
        .reverse()
        .filter(({ derived }) => !derived)) {
        const { library, lesson, before } = item;
        checkUnchanged(store, item);
        if (before.library) addLibrary(store, before.library, !before.library.includes('/'));
        if (before.name) prepareRename(store, library, before.name);
        if (lesson === null) change.setLibrary(library, before);
        else change.setLesson(lesson, before);
      }
    });
  });
}

function latestChange(store: Store): string {
  const latest = readLog(store).find(({ kind, canUndo }) => canUndo && kind !== 'undo');
  if (latest) return latest.id;
  throw new InputError('There is no change to undo.');
}

function checkUnchanged(store: Store, { library, lesson, before, after }: ChangeItem): void {
  const now =
    lesson === null
      ? store.one<Columns>('SELECT * FROM libraries WHERE name = ?', library)
      : store.one<Columns>('SELECT * FROM lessons WHERE id = ?', lesson);
  const what = lesson === null ? `The library "${library}"` : `Lesson ${lesson}`;
  const expected = after.library === undefined ? after : { ...after, library };
  if (Object.entries(expected).some(([column, value]) => now[column as keyof Columns] !== value)) {
    throw new InputError(`${what} has changed again since. Undo the later change first.`);
  }
  if (
    lesson === null &&
    before.withdrawn &&
    store.get('SELECT 1 FROM lessons WHERE library = ? AND NOT withdrawn', library)
  ) {
    throw new InputError(`${what} has gained lessons since. Move them out first.`);
  }
  if (before.name && hasLibrary(store, before.name)) {
    throw new InputError(`Another library is called "${before.name}" now. Rename that one first.`);
  }
}
