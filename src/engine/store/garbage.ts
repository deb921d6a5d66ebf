import type { Store } from './store.ts';

/** Every value of every column that is a foreign key to `table`, so that no list needs keeping. */
function referencesTo(store: Store, table: string): string {
  const columns = store.all<{ owner: string; name: string }>(
    `SELECT t.name AS owner, k."from" AS name
     FROM sqlite_schema t, pragma_foreign_key_list(t.name) k
     WHERE t.type = 'table' AND k."table" = ? AND k.on_delete != 'CASCADE'`,
    table,
  );
  return columns
    .map(({ owner, name }) => `SELECT "${name}" FROM "${owner}" WHERE "${name}" IS NOT NULL`)
    .join(' UNION ALL ');
}

/** Removes the trees and blobs that nothing refers to, and gives their space back. */
export function collectGarbage(store: Store): void {
  // With the check on, SQLite would scan every referring table again for each row removed.
  store.db.pragma('foreign_keys = OFF');
  try {
    store.write(() =>
      store.db.exec(`
        DELETE FROM trees WHERE id NOT IN (${referencesTo(store, 'trees')});
        DELETE FROM tree_files WHERE tree NOT IN (SELECT id FROM trees);
        DELETE FROM blobs WHERE hash NOT IN (${referencesTo(store, 'blobs')});
      `),
    );
  } finally {
    store.db.pragma('foreign_keys = ON');
  }
  store.db.exec('PRAGMA incremental_vacuum');
}
