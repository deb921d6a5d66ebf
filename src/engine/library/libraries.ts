import { InputError } from '../errors.ts';
import type { Store } from '../store/store.ts';
import { suggest } from '../suggest.ts';
import type { Change } from './changes.ts';
import { applyChange } from './enforce.ts';
import { STATE } from './rows.ts';

export interface Library {
  name: string;
  /** A study file can name it. Otherwise it is that of one arm and seed of a study. */
  named: boolean;
  /** A study reads it as it is, and adds nothing. */
  frozen: boolean;
  /** Only approved lessons are offered. */
  review: boolean;
  /** The name of the study whose own library it is. */
  study: string | null;
  lessons: number;
  active: number;
  /** Active lessons that nobody has reviewed. */
  pending: number;
}

export type LibrarySettings = Partial<Pick<Library, 'name' | 'frozen' | 'review'>>;

export function addLibrary(store: Store, name: string, named: boolean): void {
  store.run(
    `INSERT INTO libraries (name, named, created_at) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET withdrawn = 0 WHERE withdrawn`,
    ...[name, Number(named), Date.now()],
  );
}

/** Named ones first, then the newest. */
export function listLibraries(store: Store): Library[] {
  return store
    .all<Omit<Library, 'named' | 'frozen' | 'review'> & Record<'named' | 'frozen' | 'review', number>>(
      `SELECT b.name, b.named, b.frozen, b.review,
         (SELECT name FROM studies WHERE id = substr(b.name, 1, instr(b.name, '/') - 1)) AS study,
         count(l.id) AS lessons, total(l.id IS NOT NULL AND ${STATE} = 'active') AS active,
         total(NOT l.approved AND ${STATE} = 'active') AS pending
       FROM libraries b LEFT JOIN lessons l ON l.library = b.name AND NOT l.withdrawn
       WHERE NOT b.withdrawn GROUP BY b.name HAVING b.named OR count(l.id) > 0
       ORDER BY b.named DESC, iif(b.named, b.name, -b.created_at)`,
    )
    .map((row) => ({ ...row, named: row.named === 1, frozen: row.frozen === 1, review: row.review === 1 }));
}

export function hasLibrary(store: Store, name: string): boolean {
  return store.get('SELECT 1 FROM libraries WHERE name = ? AND NOT withdrawn', name) !== undefined;
}

/** The name as it is stored. Letter case matters only where two names differ in nothing else. */
export function findLibrary(store: Store, typed: string): string {
  if (hasLibrary(store, typed)) return typed;
  const names = listLibraries(store).map(({ name }) => name);
  const [name, another] = names.filter((known) => known.toLowerCase() === typed.trim().toLowerCase());
  if (name && !another) return name;
  throw new InputError(
    `There is no library called "${typed}". ${suggest(typed, names) || 'A study with a harness2 arm fills one.'}`,
  );
}

/** A name that a study file can give, and that no library has. */
export function freeName(store: Store, typed: string): string {
  const name = typed.trim();
  if (!/^[^/\\\p{Cc}]{1,100}$/u.test(name))
    throw new InputError("A library's name has 1 to 100 characters, and no slash.");
  if (hasLibrary(store, name))
    throw new InputError(`There is a library called "${name}" already. Choose another name.`);
  return name;
}

export function makeLibrary(change: Change, name: string): void {
  if (hasLibrary(change.store, name)) return;
  addLibrary(change.store, name, !name.includes('/'));
  change.made(name);
}

const bit = (value?: boolean): number | undefined => (value === undefined ? undefined : Number(value));

export function createLibrary(
  store: Store,
  typed: string,
  { frozen = false, review = false }: LibrarySettings = {},
): string | null {
  return applyChange(store, { kind: 'library', reason: '' }, (change) => {
    const name = freeName(store, typed);
    makeLibrary(change, name);
    change.setLibrary(name, { frozen: bit(frozen), review: bit(review) });
  });
}

export function configureLibrary(store: Store, typed: string, settings: LibrarySettings): string | null {
  return applyChange(store, { kind: 'library', reason: '' }, (change) => {
    const present = findLibrary(store, typed);
    const name = [undefined, present].includes(settings.name?.trim())
      ? undefined
      : freeName(store, settings.name ?? '');
    if (name) {
      prepareRename(store, present, name);
      store.run('UPDATE libraries SET joins = NULL WHERE name = ?', present);
    }
    change.setLibrary(present, {
      name,
      named: name ? 1 : undefined,
      frozen: bit(settings.frozen),
      review: bit(settings.review),
    });
  });
}

/** A study finds its libraries by name, so those of one that may still run must keep theirs. */
export function prepareRename(store: Store, from: string, to: string): void {
  const study = store.get<{ id: string }>(
    `SELECT id FROM studies s WHERE status NOT IN ('done', 'partial') AND (instr(@from, id || '/') = 1
       OR EXISTS (SELECT 1 FROM json_each(s.manifest, '$.arms') WHERE value ->> 'library' = @from))`,
    { from },
  );
  if (study)
    throw new InputError(
      `Study ${study.id} has not finished, and uses "${from}". Finish or delete it first, or copy the library.`,
    );
  store.run("UPDATE libraries SET name = name || '/' || hex(randomblob(6)) WHERE name = ? AND withdrawn", to);
}
