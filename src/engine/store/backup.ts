import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { InputError, messageOf } from '../errors.ts';
import { databaseFile, type Store } from './store.ts';

/** SQLite starts over whenever another process writes between two steps, so all is copied in one. */
const ALL_PAGES = 2 ** 31 - 1;

/**
 * Copies the database as it is at one moment, while studies go on writing. Given a folder, it makes that a
 * data folder. Returns the file that it wrote.
 */
export async function backUp(store: Store, path: string): Promise<string> {
  const isFolder = /[/\\]$/.test(path) || (existsSync(path) && statSync(path).isDirectory());
  const file = resolve(isFolder ? databaseFile(path) : path);
  if (existsSync(file)) throw new InputError(`${file} exists already. Remove it, or choose another name.`);

  // Under its own name, a copy that was cut short would pass for a backup.
  const draft = `${file}.${process.pid}.partial`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(draft, '', { mode: 0o600 });
    await store.db.backup(draft, { progress: () => ALL_PAGES });
    renameSync(draft, file);
    return file;
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw new InputError(`Cannot write ${file}: ${messageOf(error)}. Choose another place.`);
  }
}
