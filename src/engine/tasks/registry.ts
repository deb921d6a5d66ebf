import { basename, dirname } from 'node:path';
import { InputError } from '../errors.ts';
import { listFolder } from '../folder.ts';
import type { Store } from '../store/store.ts';
import { readSuite, type Suite } from './suite.ts';

export interface ListedSuite {
  /** What a study's `tasks` would say. */
  location: string;
  name: string;
  bundled: boolean;
}

const STARTER: ListedSuite = { location: 'starter', name: 'Starter', bundled: true };

/** The bundled suite, then the folders that were added. Only their paths are kept. */
export function listSuites(store: Store): ListedSuite[] {
  const added = store
    .all<{ location: string }>('SELECT location FROM suites')
    .map(({ location }) => ({ location, name: nameOf(location), bundled: false }))
    .sort((a, b) => a.name.localeCompare(b.name));
  return [STARTER, ...added];
}

/** The folder must hold a suite, or be empty and waiting for its first task. */
export async function addSuite(store: Store, folder: string): Promise<void> {
  if (!isEmpty(folder)) await readSuite(folder);
  store.run('INSERT OR IGNORE INTO suites (location) VALUES (?)', folder);
}

/** Its folder is left as it is. */
export function forgetSuite(store: Store, location: string): void {
  store.run('DELETE FROM suites WHERE location = ?', location);
}

/** A listed suite as its folder now stands. Null if that is empty. */
export async function openSuite(store: Store, location: string): Promise<Suite | null> {
  if (!listSuites(store).some((suite) => suite.location === location))
    throw new InputError(`${location} is not among the suites. Add its folder first.`);
  return location !== STARTER.location && isEmpty(location) ? null : readSuite(location);
}

function isEmpty(folder: string): boolean {
  return listFolder(folder).every(({ name }) => name.startsWith('.'));
}

/** Many folders are called `tasks`, so such a one goes by its project's name too. */
function nameOf(folder: string): string {
  const name = basename(folder);
  return /^tasks$/i.test(name) ? `${basename(dirname(folder))}/${name}` : name;
}
