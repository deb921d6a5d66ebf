import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isLocked, tryLock } from '../../store/lock.ts';
import type { Store } from '../../store/store.ts';

// A process that serves the API holds a lock named after its port, so that every other can refuse that port.

const nameOf = (port: number): string => `api-${port}`;

/** The second is for processes with different data folders. */
function placesOf(store: Store): Pick<Store, 'dir'>[] {
  return [store, { dir: join(tmpdir(), `tackroom-${process.getuid?.() ?? 'user'}`) }];
}

/** Returns the function that withdraws the claim. */
export function claimApiPort(store: Store, port: number): () => void {
  const releases = placesOf(store).map((place) => tryLock(place, nameOf(port)));
  return () => releases.forEach((release) => release?.());
}

export function isApiPort(store: Store, port: number): boolean {
  return placesOf(store).some((place) => isLocked(place, nameOf(port)));
}
