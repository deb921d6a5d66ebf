import type { Store } from '../../engine/store/store.ts';
import { compareDocuments, storedBytes } from '../../engine/study/compare/files.ts';
import { requestAt, type ShownRequest, shownRequest } from '../../engine/study/compare/request.ts';
import { type LoggedRequest, requestsOf } from '../../engine/study/egress/log.ts';
import type { Imported } from '../../engine/study/import/importer.ts';
import type { OwnedStudy } from '../../engine/study/ownership.ts';
import type { ForkRequest } from '../../engine/study/replay/fork.ts';
import { findRollout, type Origin, originOf } from '../../engine/study/rollouts.ts';
import { type Hit, type Query, search } from '../../engine/trajectory/search.ts';
import { keptText } from '../../engine/trajectory/detail.ts';
import type { TextField } from '../../engine/trajectory/step.pure.ts';
import { stepRow } from '../../engine/trajectory/steps.ts';

export { catalogOf } from '../../engine/study/compare/catalog.ts';
export { compare } from '../../engine/study/compare/lanes.ts';
export { listImports, removeImport } from '../../engine/study/rollouts.ts';
export { readRange, readStep } from '../../engine/trajectory/detail.ts';

/** As JSON, since a transport would walk every cell. */
export async function documents(store: Store, path: string, blobs: (string | null)[]): Promise<string> {
  return JSON.stringify(await compareDocuments(store, path, blobs));
}

export function file(store: Store, blob: string): Blob {
  return new Blob([new Uint8Array(storedBytes(store, blob))]);
}

export function wholeText(store: Store, trajectory: string, seq: number, field: TextField): Blob {
  return new Blob([keptText(store, stepRow(store, trajectory, seq)[field])]);
}

export function request(store: Store, trajectory: string, seq: number): ShownRequest {
  return shownRequest(requestAt(store, trajectory, seq));
}

export function wholeRequest(store: Store, trajectory: string, seq: number): Blob {
  return new Blob([JSON.stringify(requestAt(store, trajectory, seq), null, 2)]);
}

const MOST_REQUESTS = 100;

/** A step's first network requests, refused ones before the rest. Step 1 stands for the time before it too. */
export function network(store: Store, trajectory: string, seq: number): LoggedRequest[] {
  return requestsOf(store, trajectory, seq === 1 ? undefined : seq)
    .filter((logged) => (logged.seq ?? 1) === seq)
    .sort((a, b) => Number(b.verdict === 'refused') - Number(a.verdict === 'refused'))
    .slice(0, MOST_REQUESTS);
}

export function searchSteps(
  store: Store,
  query: Query,
): { hits: (Hit & { origin: Origin & { scripted: boolean } })[]; next: string | null } {
  const { hits, next } = search(store, query);
  const isScripted = (trajectory: string): boolean =>
    !!store.get('SELECT 1 FROM trajectories WHERE id = ? AND scripted', trajectory);
  return {
    hits: hits.map((hit) => ({
      ...hit,
      origin: { ...originOf(store, hit.trajectory), scripted: isScripted(hit.trajectory) },
    })),
    next,
  };
}

// These load much that viewing does not need.

export async function importDropped(store: Store, files: { path: string; bytes: Blob }[]): Promise<Imported> {
  const { importFiles } = await import('../../engine/study/import/import.ts');
  const read = files.map(
    async ({ path, bytes }) => [path, { bytes: new Uint8Array(await bytes.arrayBuffer()) }] as const,
  );
  return importFiles(store, new Map(await Promise.all(read)));
}

export async function atif(store: Store, id: string): Promise<Blob> {
  const { exportAtif } = await import('../../engine/study/export/atif.ts');
  return new Blob([exportAtif(store, findRollout(store, id))]);
}

export async function fork(
  store: Store,
  request: ForkRequest,
  onNotice: (line: string) => void,
): Promise<OwnedStudy> {
  const { createFork } = await import('../../engine/study/replay/fork.ts');
  return createFork(store, request, onNotice);
}
