import { newId } from '../store/ids.ts';
import type { Store } from '../store/store.ts';
import type { Fate } from './labels.pure.ts';
import { type Part, partsOf } from './passage-index.ts';

export interface Retirement {
  id: string;
  lesson: string;
  /** The version whose parts are retired. Null if the lesson only stops being offered. */
  version: number | null;
  /** The keys of the parts that stay, since an ancestor holds them. */
  spared: string[];
  /** By the id of a lesson that holds a copy. */
  choices: Record<string, Fate>;
  /** The retirement that brought this one about. */
  cause: string | null;
  mergedInto: string | null;
  reason: string;
  at: number;
}

export function insertRetirement(
  store: Store,
  given: Pick<Retirement, 'lesson' | 'reason'> & Partial<Retirement>,
): string {
  const row = {
    id: newId(),
    version: null,
    spared: [],
    choices: {},
    cause: null,
    mergedInto: null,
    at: Date.now(),
    ...given,
  };
  store.run(
    `INSERT OR IGNORE INTO retirements (id, lesson, version, spared, choices, cause, merged_into, reason, at)
     VALUES (@id, @lesson, @version, @spared, @choices, @cause, @mergedInto, @reason, @at)`,
    { ...row, spared: JSON.stringify(row.spared), choices: JSON.stringify(row.choices) },
  );
  return row.id;
}

/** `where` may name `r`. Oldest first. */
export function selectRetirements(store: Store, where: string, ...params: unknown[]): Retirement[] {
  return store
    .all<Omit<Retirement, 'spared' | 'choices'> & { spared: string; choices: string }>(
      `SELECT r.id, r.lesson, r.version, r.spared, r.choices, r.cause, r.merged_into AS mergedInto, r.reason, r.at
       FROM retirements r WHERE ${where} ORDER BY r.at, r.id`,
      ...params,
    )
    .map((row) => ({
      ...row,
      spared: JSON.parse(row.spared) as string[],
      choices: JSON.parse(row.choices) as Record<string, Fate>,
    }));
}

/** Those that retire parts, in a library or in the named one that it draws on. */
export function retirementsOver(store: Store, library: string): Retirement[] {
  return selectRetirements(
    store,
    `r.version IS NOT NULL AND r.id IN (
       SELECT retirement FROM lessons INDEXED BY lessons_by_retirement WHERE retirement IS NOT NULL AND NOT withdrawn
         AND library IN (@library, (SELECT joins FROM libraries WHERE name = @library)))`,
    { library },
  );
}

export function retiredParts(store: Store, { lesson, version, spared }: Retirement): Part[] {
  const row = store.get<{ id: number }>(
    'SELECT id FROM lesson_versions WHERE lesson = ? AND version = ?',
    lesson,
    version,
  );
  const staying = new Set(spared);
  return row ? partsOf(store, row.id).filter(({ key }) => !staying.has(key)) : [];
}
