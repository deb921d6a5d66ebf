import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';

export const CHANGE_KINDS = [
  'write',
  'edit',
  'review',
  'merge',
  'move',
  'retire',
  'restore',
  'screen',
  'flag',
  'import',
  'library',
  'undo',
] as const;

export type ChangeKind = (typeof CHANGE_KINDS)[number];

/** The columns of a lesson that can change. */
export interface Standing {
  library: string;
  version: number;
  retirement: string | null;
  approved: number;
  contaminated: number;
  withdrawn: number;
  owner: string;
  expires: number | null;
}

export interface Settings {
  name: string;
  named: number;
  frozen: number;
  review: number;
  withdrawn: number;
}

export type Columns = Partial<Standing & Settings>;

export interface ChangeItem {
  library: string;
  /** Null where the library itself changed. */
  lesson: string | null;
  before: Columns;
  after: Columns;
  /** It follows from a retirement, and goes when that does. */
  derived: boolean;
}

/** One entry of the audit log in the making. Lessons and libraries change only through it, so all can be undone. */
export class Change {
  readonly id = newId();
  readonly items: ChangeItem[] = [];

  constructor(readonly store: Store) {}

  setLesson(id: string, columns: Partial<Standing>, derived = false): void {
    const row = this.store.one<Standing>('SELECT * FROM lessons WHERE id = ?', id);
    const item = this.#update('lessons', 'id', id, row, columns);
    if (item) this.#log({ ...item, library: columns.library ?? row.library, lesson: id, derived });
    if (item?.after.library) this.store.run('UPDATE lessons SET joined_at = ? WHERE id = ?', Date.now(), id);
  }

  setLibrary(name: string, columns: Partial<Settings>): void {
    const row = this.store.one<Settings>('SELECT * FROM libraries WHERE name = ?', name);
    const item = this.#update('libraries', 'name', name, row, columns);
    if (item) this.#log({ ...item, library: columns.name ?? name, lesson: null, derived: false });
  }

  /** Logs the making of what has just been inserted. */
  made(library: string, lesson: string | null = null): void {
    this.#log({ library, lesson, before: { withdrawn: 1 }, after: { withdrawn: 0 }, derived: false });
  }

  #update(
    table: string,
    key: string,
    id: string,
    row: Columns,
    columns: Columns,
  ): Pick<ChangeItem, 'before' | 'after'> | null {
    const names = (Object.keys(columns) as (keyof Columns)[]).filter(
      (name) => columns[name] !== undefined && columns[name] !== row[name],
    );
    if (names.length === 0) return null;
    const pick = (source: Columns): Columns => Object.fromEntries(names.map((name) => [name, source[name]]));
    const assignments = names.map((name) => `${name} = @${name}`).join(', ');
    this.store.run(`UPDATE ${table} SET ${assignments} WHERE ${key} = @target`, {
      ...pick(columns),
      target: id,
    });
    return { before: pick(row), after: pick(columns) };
  }

  #log(item: ChangeItem): void {
    this.items.push(item);
    insertItem(this.store, this.id, item);
  }
}

export function insertItem(
  store: Store,
  change: string,
  { library, lesson, before, after, derived }: ChangeItem,
): void {
  store.run(
    'INSERT INTO change_items (change, library, lesson, before, after, derived) VALUES (?, ?, ?, ?, ?, ?)',
    ...[change, library, lesson, JSON.stringify(before), JSON.stringify(after), Number(derived)],
  );
}

export function itemsOf(store: Store, change: string): ChangeItem[] {
  return store
    .all<Pick<ChangeItem, 'library' | 'lesson'> & { before: string; after: string; derived: number }>(
      'SELECT library, lesson, before, after, derived FROM change_items WHERE change = ? ORDER BY rowid',
      change,
    )
    .map(({ before, after, derived, ...item }) => ({
      ...item,
      before: JSON.parse(before) as Columns,
      after: JSON.parse(after) as Columns,
      derived: derived === 1,
    }));
}
