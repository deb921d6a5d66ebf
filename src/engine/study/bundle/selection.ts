// SQL for the rows and columns that a bundle takes. `@study` is the study's id.
import { keyOf, type Table } from './tables.ts';

const RUNS = 'SELECT id FROM task_runs WHERE study = @study';

/** Those that it made, was offered, or was held to the retirement of. */
const LESSONS = `SELECT id FROM lessons WHERE run IN (${RUNS}) OR instr(library, @study || '/') = 1
  UNION SELECT lesson FROM lesson_versions WHERE id IN (SELECT version FROM offers WHERE run IN (${RUNS}))
  UNION SELECT lesson FROM retirements WHERE id IN (SELECT retirement FROM bans WHERE run IN (${RUNS}))`;

const RETIREMENTS = `SELECT id FROM retirements WHERE lesson IN (${LESSONS})`;

/** For the tables whose rows do not simply go with a study. */
const ROWS: Record<string, string> = {
  studies: 'id = @study',
  trajectories: 'id IN (SELECT trajectory FROM attempts JOIN jobs j ON j.id = job WHERE j.study = @study)',
  call_messages: `call IN (SELECT c.id FROM jobs j JOIN calls c ON c.job = j.id
    WHERE j.study = @study AND (@judgeCalls OR c.role != 'judge'))`,
  libraries: `name IN (SELECT library FROM lessons WHERE id IN (${LESSONS})
    UNION SELECT own FROM snapshots WHERE run IN (${RUNS}) UNION SELECT named FROM snapshots WHERE run IN (${RUNS}))`,
  lessons: `id IN (${LESSONS})`,
  retirements: `lesson IN (${LESSONS})`,
  lesson_versions: `lesson IN (${LESSONS})`,
  lesson_parents: `lesson IN (${LESSONS}) AND parent IN (${LESSONS})`,
};

const ifAmong = (column: string, ids: string, value = column): string =>
  `iif(${column} IN (${ids}), ${value}, NULL)`;

/** For the columns that are derived, or could tell of other studies or of a judge's reasons. */
const VALUES: Record<string, string> = {
  'jobs.result': "iif(kind = 'judge' AND NOT @judgeCalls, '[]', result)",
  'task_runs.tally': 'NULL',
  'libraries.joins': 'NULL',
  'lessons.run': ifAmong('run', RUNS),
  'lessons.rollout': ifAmong('run', RUNS, 'rollout'),
  'lessons.step': ifAmong('run', RUNS, 'step'),
  'lesson_versions.stripped_for': ifAmong('stripped_for', RETIREMENTS),
  'retirements.choices': `(SELECT json_group_object(key, value) FROM json_each(choices) WHERE key IN (${LESSONS}))`,
  'retirements.cause': ifAmong('cause', RETIREMENTS),
  'retirements.merged_into': ifAmong('merged_into', LESSONS),
};

export function selectFrom(table: Table, tables: ReadonlyMap<string, Table>): string {
  const values = table.columns.map(
    ({ name }) => `${VALUES[`${table.name}.${name}`] ?? `"${name}"`} AS "${name}"`,
  );
  return `SELECT ${values.join(', ')} FROM ${table.name} WHERE ${rowsOf(table, tables)} ${table.order}`;
}

/** A row is the study's if it would be deleted with it. */
function rowsOf({ name, columns }: Table, tables: ReadonlyMap<string, Table>): string {
  const stated = ROWS[name];
  if (stated) return stated;
  const link = columns.find(({ cascades }) => cascades);
  const owner = tables.get(link?.parent ?? '');
  if (!link || !owner) throw new Error(`Nothing tells which rows of ${name} are a study's`);
  return `"${link.name}" IN (SELECT "${keyOf(owner).name}" FROM ${owner.name} WHERE ${rowsOf(owner, tables)})`;
}
