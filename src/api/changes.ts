import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../engine/store/store.ts';

const POLL_MS = 25;

let announced = 0;

/** Refreshes the page's live queries for a change that is not in the database, such as a download's progress. */
export function announceChange(): void {
  announced++;
}

/** Yields at once, then after each change, whichever process or thread made it. */
export async function* changes(
  store: Store,
  signal: AbortSignal | undefined,
  pollMs = POLL_MS,
): AsyncGenerator<string> {
  // data_version moves for other connections' commits alone, and total_changes for this one's alone.
  const others = store.db.prepare<[], number>('PRAGMA data_version').pluck();
  const own = store.db.prepare<[], number>('SELECT total_changes()').pluck();
  let seen = '';
  while (!signal?.aborted && store.db.open) {
    const version = [others.get(), own.get(), announced].join('.');
    if (version !== seen) yield (seen = version);
    await sleep(pollMs);
  }
}
