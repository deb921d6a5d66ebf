import { databaseFile, type Store } from '../../store/store.ts';
import { fractionDone, standingsOf } from '../inspect/overview.ts';
import { findStudy, type Study } from '../studies.ts';
import { settleTaskRun } from '../tally.ts';
import { taskRunsOf } from '../task-runs.ts';
import { summaryOf } from '../view.ts';
import { addVersions, placeLessons } from './lessons.ts';
import { bundledOf, type Column, CONTENT, keyOf, type Table, tablesOf } from './tables.ts';

/** References that are no foreign keys. */
const UNDECLARED: Record<string, string> = {
  'steps.model_call': 'calls',
  'lesson_parents.parent': 'lessons',
  'retirements.cause': 'retirements',
  'retirements.merged_into': 'lessons',
};

const VALUES: Record<string, string> = {
  'studies.cancel_requested': '0',
  'task_runs.tally': 'NULL',
  'steps.indexed': '0',
  'jobs.result': `iif(result ->> 'lesson' IS NULL, result,
    json_set(result, '$.lesson', renamed('lessons', result ->> 'lesson')))`,
};

/** Lessons outlive their study, so an earlier import may have left these. */
const ON_CONFLICT: Record<string, string> = {
  lessons: 'ON CONFLICT DO UPDATE SET run = excluded.run',
  retirements: 'ON CONFLICT DO NOTHING',
  lesson_parents: 'ON CONFLICT DO NOTHING',
};

/** Copies a staged study into the store, whole or not at all. False if it is there already. */
export function mergeStudy(store: Store, staged: Store, study: string): boolean {
  store.db.prepare('ATTACH ? AS staged').run(databaseFile(staged.dir));
  try {
    return store.write(() => {
      if (store.get('SELECT 1 FROM studies WHERE id = ?', study)) return false;
      copyRows(store, staged, study);
      const merged = findStudy(store, study);
      tally(store, merged);
      // A study that cannot be listed would take the list of all the others with it.
      JSON.stringify([summaryOf(merged), fractionDone(store, merged), standingsOf(store, study)]);
      return true;
    });
  } finally {
    store.db.exec('DETACH staged');
  }
}

function copyRows(store: Store, staged: Store, study: string): void {
  // A lesson and its retirement refer to each other.
  store.db.pragma('defer_foreign_keys = ON');
  for (const name of CONTENT)
    store.db.exec(`INSERT OR IGNORE INTO main.${name} SELECT * FROM staged.${name}`);

  const renaming = placeLessons({ store, staged, study });
  store.db.function('renamed', (table: string, key: unknown) => renaming[table]?.get(key) ?? null);
  const tables = tablesOf(staged);
  const shifts = new Map(bundledOf(tables).map((table) => [table.name, shiftOf(store, table)]));

  const valueOf = (table: string, { name, parent, isKey }: Column, cell = `"${name}"`): string => {
    const target = parent ?? UNDECLARED[`${table}.${name}`];
    if (target) return valueOf(target, keyOf(tables.get(target)), cell);
    if (isKey && table in renaming) return `renamed('${table}', ${cell})`;
    const shift = isKey && shifts.get(table);
    return shift ? `${cell} + ${shift}` : cell;
  };
  for (const { name, columns, order } of bundledOf(tables)) {
    if (name === 'libraries') continue;
    if (name === 'lesson_versions') {
      renaming[name] = addVersions({ store, staged, study }, renaming);
      continue;
    }
    const values = columns.map((column) => VALUES[`${name}.${column.name}`] ?? valueOf(name, column));
    store.db.exec(
      `INSERT INTO main.${name} SELECT ${values.join(', ')} FROM staged.${name} WHERE TRUE ${order} ${ON_CONFLICT[name] ?? ''}`,
    );
  }
}

/** Sums are worked out from the rows, and never taken from a bundle. A run that has none is summed when it is read. */
function tally(store: Store, study: Study): void {
  for (const run of taskRunsOf(store, study.id)) {
    const { adopted: label, adoptedBy: by, reason, status } = run;
    if (label !== null && by !== null && reason !== null && status === (by === 'failure' ? 'failed' : 'done'))
      settleTaskRun(store, study, run, { label, by, reason });
  }
}

/** What lifts a table's integer ids above every one that has been used here. Ids that are clear of them stay. */
function shiftOf(store: Store, { name, columns }: Table): number {
  if (!columns.some(({ isKey, type }) => isKey && type === 'INTEGER')) return 0;
  return store.one<{ shift: number }>(
    `SELECT max(0, 1 - coalesce((SELECT min(rowid) FROM staged.${name}), 1) + max(
       coalesce((SELECT max(rowid) FROM main.${name}), 0),
       coalesce((SELECT seq FROM main.sqlite_sequence WHERE name = ?), 0))) AS shift`,
    name,
  ).shift;
}
