import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, messageOf } from '../errors.ts';
import { collectGarbage } from '../store/garbage.ts';
import { isLocked, removeLock, tryLock } from '../store/lock.ts';
import { isSqliteError } from '../store/sqlite.ts';
import type { Store } from '../store/store.ts';
import { findStudy, setStatus } from './studies.ts';

const CANCEL_WAIT_MS = 60_000;

/** A study has one owner at a time, across processes. */
export interface OwnedStudy {
  id: string;
  release(): void;
}

export function lockStudy(store: Store, id: string): OwnedStudy {
  const release = tryLock(store, id);
  if (release) return { id, release };
  throw new InputError(
    `Study ${id} is running in another process. Wait for it, or run \`tackroom cancel ${id}\`.`,
  );
}

export function isCancelRequested(store: Store, id: string): boolean {
  return store.get('SELECT 1 FROM studies WHERE id = ? AND cancel_requested', id) !== undefined;
}

/** Stops a study, whichever process runs it, and waits until it has. One that has ended stays as it is. */
export async function cancelStudy(store: Store, id: string): Promise<void> {
  store.run("UPDATE studies SET cancel_requested = 1 WHERE id = ? AND status = 'running'", id);
  const giveUp = Date.now() + CANCEL_WAIT_MS;
  while (isLocked(store, id)) {
    await sleep(50);
    if (Date.now() > giveUp) {
      throw new InputError(
        `The process that runs study ${id} does not respond. End it; the study can be resumed.`,
      );
    }
  }
  if (findStudy(store, id).status === 'interrupted') setStatus(store, id, 'cancelled');
}

/** Removes a study and frees its space. Its lessons stay in their libraries. */
export function deleteStudy(store: Store, id: string, { force = false } = {}): void {
  if (!force && store.get("SELECT 1 FROM applications WHERE study = ? AND state = 'applied'", id)) {
    throw new InputError(
      `The change of study ${id} is applied, and could no longer be undone. To delete it all the same, add --force.`,
    );
  }
  const owned = lockStudy(store, id);
  try {
    store.run('DELETE FROM studies WHERE id = ?', id);
  } catch (error) {
    // A trigger says why a study must stay.
    throw isSqliteError(error, 'CONSTRAINT_TRIGGER') ? new InputError(messageOf(error)) : error;
  } finally {
    owned.release();
  }
  removeLock(store, id);
  collectGarbage(store);
}
