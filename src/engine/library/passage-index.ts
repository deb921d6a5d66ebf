import type { Store } from '../store/store.ts';
import { matcher, type Print, termsNeeded } from './likeness.ts';
import type { Passage } from './passages.ts';

/** How many terms a clause of a search asks for. Scripts have more boilerplate in common than sentences do. */
const TOGETHER = { prose: 3, gist: 3, code: 4 };
/** Past this many groups of terms, a near copy is all but sure to hold enough of one. */
const MOST_GROUPS = 16;

export interface StoredPrint extends Print {
  id: number;
}

/** A passage that is retired with its lesson. */
export interface Part extends Print {
  path: string;
}

type Row<T extends Print> = Omit<T, 'terms'> & { terms: string };

const withTerms = <T extends { terms: string }>(row: T): Omit<T, 'terms'> & Pick<Print, 'terms'> => ({
  ...row,
  terms: row.terms ? row.terms.split(' ') : [],
});

export function putPrint(store: Store, { key, kind, terms }: Print): number {
  const joined = terms.join(' ');
  const known = store.get<{ id: number }>('SELECT id FROM passages WHERE key = ? AND terms = ?', key, joined);
  if (known) return known.id;
  const added = store.run('INSERT INTO passages (key, kind, terms) VALUES (?, ?, ?)', key, kind, joined);
  store.run(
    'INSERT INTO passage_search (rowid, terms) VALUES (?, ?)',
    added.lastInsertRowid,
    tokensOf(kind, terms).join(' '),
  );
  return Number(added.lastInsertRowid);
}

/** Gists have tokens of their own, so that a search for sentences does not wade through them. */
function tokensOf(kind: Print['kind'], terms: readonly string[]): readonly string[] {
  return kind === 'gist' ? terms.map((term) => `0g${term}`) : terms;
}

export function indexPassages(store: Store, version: number, passages: readonly Passage[]): void {
  for (const passage of passages) {
    store.run(
      'INSERT INTO holdings (version, path, start, passage, part) VALUES (?, ?, ?, ?, ?)',
      ...[version, passage.path, passage.start, putPrint(store, passage), Number(passage.part)],
    );
  }
}

export function partsOf(store: Store, version: number): Part[] {
  return store
    .all<Row<Part>>(
      `SELECT h.path, p.key, p.kind, p.terms FROM holdings h JOIN passages p ON p.id = h.passage
       WHERE h.version = ? AND h.part`,
      version,
    )
    .map(withTerms);
}

/** Every stored passage that is an exact or near copy of `original`, oldest first. */
export function copiesOf(store: Store, original: Print): StoredPrint[] {
  const isCopy = matcher([original]);
  return store
    .all<Row<StoredPrint>>(
      `SELECT id, key, kind, terms FROM passages WHERE id IN (
         SELECT id FROM passages WHERE key = ? UNION SELECT rowid FROM passage_search(?)
       ) ORDER BY id`,
      original.key,
      candidateQuery(original),
    )
    .map(withTerms)
    .filter((candidate) => isCopy(candidate).length > 0);
}

/** Deals the terms into so few groups that a near copy must share several of some one group, and asks for those. */
function candidateQuery(original: Print): string {
  const together = TOGETHER[original.kind];
  const groups = Math.floor((termsNeeded(original) - 1) / (together - 1));
  const tokens = tokensOf(original.kind, original.terms).map((token) => `"${token}"`);
  const clauses = Array.from({ length: Math.min(groups, MOST_GROUPS) }, (_, group) =>
    subsets(
      tokens.filter((_, at) => at % groups === group),
      together,
    ),
  ).flat();
  return clauses.map((clause) => `(${clause.join(' ')})`).join(' OR ') || '""';
}

function subsets(items: readonly string[], size: number): string[][] {
  if (size === 0) return [[]];
  return items.flatMap((item, at) => subsets(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]));
}
