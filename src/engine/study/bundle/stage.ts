// A bundle is first read into a database of its own, where it is checked and brought up to date.
import { putBlob } from '../../store/blobs.ts';
import { migrate } from '../../store/migrate.ts';
import { MIGRATIONS } from '../../store/migrations/index.ts';
import { openDatabase } from '../../store/sqlite.ts';
import { databaseFile, Store } from '../../store/store.ts';
import { clip } from '../../text.pure.ts';
import { BundleReader, type Entry } from './file.ts';
import { idOfListing } from './packer.ts';
import { bundledOf, CONTENT, type Table, tablesOf } from './tables.ts';

/** Far above any real id, and far enough below 2^53 that no bundle can use them up. */
const MOST_ID = 2 ** 36;

/** What foreign keys cannot say. Each query finds a row that breaks its rule. */
const RULES = {
  'it must hold one study': 'SELECT 1 WHERE (SELECT count(*) FROM studies) != 1',
  "its study's id or status is not one": `SELECT 1 FROM studies WHERE length(id) NOT BETWEEN 12 AND 32 OR id GLOB '*[^0-9a-f]*'
    OR status NOT IN ('done', 'partial', 'interrupted', 'cancelled', 'budget-exhausted')`,
  'a row refers to another that is missing': 'SELECT 1 FROM pragma_foreign_key_check',
  'a task is missing': 'SELECT 1 FROM task_runs WHERE task NOT IN (SELECT task FROM study_tasks)',
  'an arm is missing': `SELECT 1 FROM task_runs
    WHERE arm NOT IN (SELECT value ->> 'name' FROM studies, json_each(manifest, '$.arms'))`,
  'a model call is missing':
    'SELECT 1 FROM steps WHERE model_call NOT IN (SELECT id FROM calls) AND model_call NOT NULL',
  'a trajectory is missing': `SELECT 1 FROM jobs
    WHERE result ->> 'trajectory' NOT NULL AND result ->> 'trajectory' NOT IN (SELECT id FROM trajectories)`,
  'a trajectory is of no job': 'SELECT 1 FROM trajectories WHERE id NOT IN (SELECT trajectory FROM attempts)',
  "a lesson's version is missing": `SELECT 1 FROM lessons l
    WHERE NOT EXISTS (SELECT 1 FROM lesson_versions WHERE lesson = l.id AND version = l.version)`,
};

/** Fills a new store in `dir`, with Tackroom's own schema. A bundle supplies nothing but values. */
export async function stageBundle(path: string, dir: string): Promise<Store> {
  const reader = new BundleReader(path);
  const file = databaseFile(dir);
  const staged = new Store(dir, openDatabase(file, {}));
  try {
    migrate(staged.db, file, MIGRATIONS.slice(0, await reader.schema()));
    const tables = tablesOf(staged);
    staged.db.exec(
      'PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA foreign_keys = OFF; BEGIN',
    );
    for await (const entry of reader.entries()) {
      if ('table' in entry) addRows(staged, tables, entry);
      else if ('tree' in entry) addTree(staged, entry);
      else if (putBlob(staged, entry.bytes) !== entry.blob) throw new Error('a file does not match its hash');
    }
    staged.db.exec('COMMIT; PRAGMA foreign_keys = ON');
    migrate(staged.db, file);
    verify(staged);
    return staged;
  } catch (error) {
    staged.close();
    throw error;
  } finally {
    reader.close();
  }
}

function addRows(
  staged: Store,
  tables: ReadonlyMap<string, Table>,
  { table, columns, rows }: Extract<Entry, { table: string }>,
): void {
  const known = CONTENT.includes(table) ? [] : (tables.get(table)?.columns ?? []);
  const stranger = columns.find((column) => !known.some(({ name }) => name === column));
  if (stranger !== undefined) throw new Error(`no bundle holds ${clip(`${table}.${stranger}`, 100)}`);
  const insert = staged.db.prepare(
    `INSERT INTO ${table} ("${columns.join('", "')}") VALUES (${columns.map(() => '?').join(', ')})`,
  );
  for (const row of rows) insert.run(row);
}

function addTree(staged: Store, { tree, files }: Extract<Entry, { tree: string }>): void {
  if (idOfListing(files) !== tree) throw new Error('a set of files does not match its hash');
  if (files.some(([path]) => /(^|\/)(\.\.?)?(\/|$)|\0/.test(path)))
    throw new Error('a file lies outside its folder');
  if (staged.get('SELECT 1 FROM trees WHERE id = ?', tree)) return;
  for (const [path, blob, executable] of files) {
    staged.run(
      'INSERT INTO tree_files (tree, path, blob, executable) VALUES (?, ?, ?, ?)',
      ...[tree, path, blob, Number(executable)],
    );
  }
  staged.run(
    `INSERT INTO trees (id, bytes)
     SELECT @tree, coalesce(sum(size), 0) FROM tree_files JOIN blobs ON hash = blob WHERE tree = @tree`,
    { tree },
  );
}

function verify(staged: Store): void {
  const ofTables = bundledOf(tablesOf(staged)).flatMap(({ name: table, columns }) => {
    const { sql } = staged.one<{ sql: string }>('SELECT sql FROM sqlite_schema WHERE name = ?', table);
    const json = Array.from(
      sql.matchAll(/^ +(\w+) TEXT[ A-Z]*,? -- JSON/gm),
      ([, name]) => `NOT json_valid("${name}")`,
    );
    const ids = columns
      .filter(({ isKey, type }) => isKey && type === 'INTEGER')
      .map(({ name }) => `"${name}" NOT BETWEEN 1 AND ${MOST_ID}`);
    return [...json, ...ids].map(
      (fault) => [`a row of ${table} is malformed`, `SELECT 1 FROM ${table} WHERE ${fault}`] as const,
    );
  });
  for (const [fault, sql] of [...ofTables, ...Object.entries(RULES)]) {
    if (staged.get(sql)) throw new Error(fault);
  }
}
