import { InputError } from '../../errors.ts';
import { readBlob } from '../../store/blobs.ts';
import type { Store } from '../../store/store.ts';
import { listTree, type TreeEntry } from '../../store/trees.ts';
import { readDocument } from '../../tasks/documents.ts';
import { clipDocument, type ShownDocument } from '../../tasks/documents/clip.ts';
import type { Alignment } from '../../trajectory/align.pure.ts';
import { alignSheet, sheetsOf } from './sheets.pure.ts';

export type Version = Pick<TreeEntry, 'blob' | 'size'>;

export interface ComparedFile {
  path: string;
  /** By tree. Null where it has no such file. */
  versions: (Version | null)[];
}

/** Every path that any of the trees holds, sorted. */
export function compareTrees(store: Store, trees: readonly (string | null)[]): ComparedFile[] {
  const sides = trees.map(
    (tree) =>
      new Map((tree ? listTree(store, tree) : []).map(({ path, blob, size }) => [path, { blob, size }])),
  );
  const paths = [...new Set(sides.flatMap((files) => [...files.keys()]))].sort();
  return paths.map((path) => ({ path, versions: sides.map((files) => files.get(path) ?? null) }));
}

export interface ComparedDocuments {
  sides: (ShownDocument | null)[];
  /** For each of `sheetsOf` those documents. */
  alignments: Alignment[];
}

export async function compareDocuments(
  store: Store,
  path: string,
  blobs: readonly (string | null)[],
): Promise<ComparedDocuments> {
  const read = new Map<string | null, ShownDocument>();
  for (const blob of new Set(blobs)) {
    if (blob) read.set(blob, clipDocument(await readDocument(path, storedBytes(store, blob))));
  }
  const sides = blobs.map((blob) => read.get(blob) ?? null);
  return { sides, alignments: sheetsOf(sides.map((side) => side?.document ?? null)).map(alignSheet) };
}

export function storedBytes(store: Store, blob: string): Buffer {
  if (store.get('SELECT 1 FROM blobs WHERE hash = ?', blob)) return readBlob(store, blob);
  throw new InputError('That file is no longer stored. Its study may have been deleted.');
}
