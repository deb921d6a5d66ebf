import { type Files, textFiles } from '../files.ts';
import { hashOf } from '../hash.ts';
import { putBlob, readBlob } from './blobs.ts';
import type { Store } from './store.ts';

export interface TreeEntry {
  path: string;
  blob: string;
  size: number;
  executable: 0 | 1;
}

/** The id that `putTree` gives these files. */
export function treeId(files: Files): string {
  const lines = Array.from(files, ([path, file]) =>
    JSON.stringify([path, hashOf(file.bytes), file.executable === true]),
  );
  return hashOf(lines.sort().join('\n'));
}

/** Call it in the transaction that refers to the id, or another process may collect the tree as garbage. */
export function putTree(store: Store, files: Files): string {
  const id = treeId(files);
  const bytes = [...files.values()].reduce((sum, file) => sum + file.bytes.length, 0);
  store.write(() => {
    if (!store.run('INSERT OR IGNORE INTO trees (id, bytes) VALUES (?, ?)', id, bytes).changes) return;
    for (const [path, file] of files) {
      store.run(
        'INSERT INTO tree_files (tree, path, blob, executable) VALUES (?, ?, ?, ?)',
        id,
        path,
        putBlob(store, file.bytes),
        Number(file.executable === true),
      );
    }
  });
  return id;
}

/** Sorted by path. */
export function listTree(store: Store, id: string): TreeEntry[] {
  return store.all(
    `SELECT path, blob, size, executable FROM tree_files JOIN blobs ON blobs.hash = blob
     WHERE tree = ? ORDER BY path`,
    id,
  );
}

export function readTree(store: Store, id: string): Files {
  return new Map(
    listTree(store, id).map(({ path, blob, executable }) => [
      path,
      { bytes: readBlob(store, blob), executable: executable === 1 },
    ]),
  );
}

/** A tree as a sandbox takes it, to be loaded only if it has not been staged already. */
export function stagedTree(
  store: Store,
  id: string,
  folder: string,
): { id: string; folder: string; bytes: number; count: number; load(): Files } {
  const size = store.one<{ bytes: number; count: number }>(
    'SELECT bytes, (SELECT count(*) FROM tree_files WHERE tree = id) AS count FROM trees WHERE id = ?',
    id,
  );
  return { id, folder, ...size, load: () => readTree(store, id) };
}

export function putTextTree(store: Store, texts: ReadonlyMap<string, string>): string {
  return putTree(store, textFiles(texts));
}

export function readTextTree(store: Store, id: string): ReadonlyMap<string, string> {
  return new Map(listTree(store, id).map(({ path, blob }) => [path, readBlob(store, blob).toString()]));
}
