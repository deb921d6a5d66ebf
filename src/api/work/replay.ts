import type { Store } from '../../engine/store/store.ts';
import { compareDocuments, storedBytes } from '../../engine/study/compare/files.ts';
import { requestAt, type ShownRequest, shownRequest } from '../../engine/study/compare/request.ts';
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
