import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { InputError } from '../errors.ts';
import { listFolder } from '../folder.ts';
import type { Store } from '../store/store.ts';
import { localVersion, unseenChanges } from './catch-up.ts';
import { FileEdits } from './file-edits.ts';
import { type Entry, hasSidecar, readEntries, readSidecar } from './folders.ts';
import { idOf } from './import.ts';
import { type LibraryRecord, listedFolders, SIDECAR } from './record.ts';

/** The reference's folders for its parallel and sequential modes. */
const MODES = ['agg', 'seq'];

/** Removes the files of an earlier export, and no others. Refuses if they hold work that this store has not seen. */
export async function clearEarlierExport(store: Store, library: string, dir: string): Promise<void> {
  if (!existsSync(dir)) return;
  if (!hasSidecar(dir)) {
    if (!listFolder(dir).some(({ name }) => MODES.includes(name))) return;
    throw new InputError(`${dir} holds a library that Tackroom did not export. Choose another folder.`);
  }
  const record = readSidecar(dir);
  if (!isExportOf(store, library, record))
    throw new InputError(`${dir} holds an export of the library "${record.name}". Choose another folder.`);
  const unseen = (path: string): InputError =>
    new InputError(
      `${join(dir, path)} holds work that is not in this data folder. Import ${dir} first, or choose another folder.`,
    );
  if (!isKnown(store, record)) throw unseen(SIDECAR);

  const { entries, unreadable } = await readEntries(dir);
  const [listed, edits] = [listedFolders(record), new FileEdits(store, dir)];
  const isEdited = (entry: Entry): boolean => {
    const lesson = listed.get(entry.folder);
    if (!lesson && !store.get('SELECT 1 FROM lessons WHERE id = ?', idOf(entry))) return true;
    return (
      edits.editIn(entry, lesson ? edits.exported(record, lesson) : edits.unlisted(idOf(entry))) !== null
    );
  };
  const edited = unreadable.find((folder) => listed.has(folder)) ?? entries.find(isEdited)?.folder;
  if (edited) throw unseen(edited);

  for (const { folder, files } of entries) {
    const paths = [
      '../../INDEX.md',
      'EXPERIENCE.md',
      ...Array.from(files.keys(), (path) => `harness/${path}`),
    ];
    for (const path of paths) removeFile(resolve(dir, folder, path));
  }
  edits.forget();
}

/** A library that was renamed still has its lessons. */
function isExportOf(store: Store, library: string, { name, lessons }: LibraryRecord): boolean {
  const kept = lessons.filter(({ id }) =>
    store.get('SELECT 1 FROM lessons WHERE id = ? AND library = ?', id, library),
  );
  return name === library || kept.length > lessons.length / 2;
}

function isKnown(store: Store, record: LibraryRecord): boolean {
  return (
    unseenChanges(store, record).length === 0 &&
    record.lessons.every(
      (lesson) =>
        localVersion(store, record, lesson, lesson.versions.length) &&
        (!lesson.retirement || store.get('SELECT 1 FROM retirements WHERE id = ?', lesson.retirement)),
    )
  );
}

/** With the folders that it leaves empty. The sidecar keeps the export's own from being one. */
function removeFile(file: string): void {
  rmSync(file, { force: true });
  for (let dir = dirname(file); existsSync(dir) && listFolder(dir).length === 0; dir = dirname(dir))
    rmdirSync(dir);
}
