import { type Dirent, existsSync, readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { InputError, messageOf } from '../../engine/errors.ts';
import type { Store } from '../../engine/store/store.ts';
import { typedFolder } from '../typed-folder.ts';

export interface Folder {
  name: string;
  path: string;
}

export interface FolderListing {
  path: string;
  parent: string | null;
  /** Null if there is no such folder, as when an export is to make it. */
  folders: Folder[] | null;
  places: Folder[];
}

const byName = new Intl.Collator('en', { numeric: true });

function entriesOf(path: string): Dirent[] | null {
  try {
    return readdirSync(path, { withFileTypes: true });
  } catch (error) {
    if (!existsSync(path)) return null;
    throw new InputError(`Cannot open the folder ${path}. Check the path. (${messageOf(error)})`);
  }
}

function isFolder(parent: string, entry: Dirent): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  try {
    return statSync(join(parent, entry.name)).isDirectory();
  } catch {
    return false; // The link dangles or loops.
  }
}

/** The visible folders inside `typed`, which may be relative or start with `~`. */
export function browse(store: Store, typed = ''): FolderListing {
  const path = typedFolder.parse(typed.trim() || '.');
  return {
    path,
    parent: dirname(path) === path ? null : dirname(path),
    folders:
      entriesOf(path)
        ?.filter((entry) => !entry.name.startsWith('.') && isFolder(path, entry))
        .map(({ name }) => ({ name, path: join(path, name) }))
        .sort((a, b) => byName.compare(a.name, b.name)) ?? null,
    places: [
      { name: 'Home', path: homedir() },
      { name: 'Working folder', path: process.cwd() },
      { name: 'Data folder', path: store.dir },
    ],
  };
}
