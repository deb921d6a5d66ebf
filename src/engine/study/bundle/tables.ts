import type { Store } from '../../store/store.ts';

/** What travels, parents first. Columns, and the rows that are a study's, follow from the schema. */
export const BUNDLED = [
  ...['studies', 'study_tasks', 'answer_keys', 'task_runs', 'decisions', 'jobs', 'run_jobs', 'changes'],
  ...['trajectories', 'attempts', 'calls', 'call_messages', 'steps', 'notes', 'egress_requests'],
  ...['grades', 'contaminated_jobs', 'contaminated_runs'],
  ...['libraries', 'lessons', 'retirements', 'lesson_versions', 'lesson_parents'],
  ...['snapshots', 'offers', 'bans', 'reads', 'refusals'],
];

/** These travel as entries of their own, which are checked against their hashes. */
export const CONTENT = ['blobs', 'trees', 'tree_files'];

export const LOCAL = [
  // Indexes, which are built again.
  ...['texts', 'step_texts', 'passages', 'holdings'],
  // The history of a library, which tells of other studies.
  ...['library_changes', 'change_items', 'trials'],
  // This machine's settings, folders and work in hand.
  ...['providers', 'preflights', 'preferences', 'suites', 'call_activity', 'imports'],
  ...['harnesses', 'harness_versions', 'harness_drafts', 'probes', 'refinements', 'applications'],
];

export interface Column {
  name: string;
  /** The table that it refers to. */
  parent: string | null;
  /** The row goes with that parent. */
  cascades: 0 | 1 | null;
  /** It is the whole primary key. */
  isKey: 0 | 1;
  type: string;
}

export interface Table {
  name: string;
  columns: Column[];
  /** SQL that keeps rows in the order of their making, where that is on record. */
  order: string;
}

/** Every ordinary table, by name. */
export function tablesOf(store: Store): Map<string, Table> {
  const tables = store.all<{ name: string; wr: number }>(
    "SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'",
  );
  const columnsOf = (name: string): Column[] =>
    store.all(
      `SELECT c.name, c.type, k."table" AS parent, k.on_delete = 'CASCADE' AS cascades,
         c.pk AND (SELECT max(pk) FROM pragma_table_info(@name)) = 1 AS isKey
       FROM pragma_table_info(@name) c LEFT JOIN pragma_foreign_key_list(@name) k ON k."from" = c.name
       ORDER BY c.cid`,
      { name },
    );
  return new Map(
    tables.map(({ name, wr }) => [
      name,
      { name, columns: columnsOf(name), order: wr ? '' : 'ORDER BY rowid' },
    ]),
  );
}

export function bundledOf(tables: ReadonlyMap<string, Table>): Table[] {
  return BUNDLED.flatMap((name) => tables.get(name) ?? []);
}

export function keyOf(table: Table | undefined): Column {
  const key = table?.columns.find(({ isKey }) => isKey);
  if (!key) throw new Error(`${table?.name ?? 'A table'} has no key of one column`);
  return key;
}
