import { resolve } from 'node:path';
import { stockHarness } from '../../engine/harness/folder.ts';
import type { Harness } from '../../engine/harness/harness.pure.ts';
import type { Problem } from '../../engine/harness/problem.pure.ts';
import { type SurfaceName, SURFACES } from '../../engine/harness/surface.pure.ts';
import type { Store } from '../../engine/store/store.ts';
import { exportHarness } from '../../engine/study/harnesses/folders.ts';
import { codeProblems, solverPrompt } from '../../engine/study/harnesses/loading.ts';
import { createHarness } from '../../engine/study/harnesses/saved.ts';
import { storedHarness } from '../../engine/study/harnesses/stored.ts';

export { importHarness } from '../../engine/study/harnesses/folders.ts';
export { lineageOf } from '../../engine/study/harnesses/lineage.ts';
export { deleteHarness, keepDraft, saveEdits } from '../../engine/study/harnesses/saved.ts';
export { listAdopted, storedHarness } from '../../engine/study/harnesses/stored.ts';

export async function createFromStock(store: Store, name: string, surface: SurfaceName): Promise<string> {
  const files = await stockHarness(SURFACES[surface]);
  return createHarness(store, { name, surface, files, note: `The stock ${SURFACES[surface].title} harness` });
}

export function createFromTree(store: Store, name: string, tree: string, pins: string[]): string {
  const { surface, files } = storedHarness(store, tree);
  return createHarness(store, { name, surface, files, pins, note: '' });
}

export async function writeOut(_: Store, files: Harness, folder: string, name: string): Promise<string> {
  const dir = resolve(folder, name);
  await exportHarness(files, dir);
  return dir;
}

export function prove(_: Store, surface: SurfaceName, files: Harness): Promise<Problem[]> {
  return codeProblems(SURFACES[surface], files);
}

export function prompt(_: Store, files: Harness): Promise<string> {
  return solverPrompt(files);
}
