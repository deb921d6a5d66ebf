import { resolve } from 'node:path';
import { textFiles } from '../../engine/files.ts';
import { codeProblems } from '../../engine/harness/check.ts';
import { stockHarness } from '../../engine/harness/folder.ts';
import type { Harness } from '../../engine/harness/harness.pure.ts';
import type { Problem } from '../../engine/harness/problem.pure.ts';
import { projectFiles } from '../../engine/harness/project.ts';
import { type SurfaceName, SURFACES } from '../../engine/harness/surface.pure.ts';
import type { Store } from '../../engine/store/store.ts';
import { writeNewFolder } from '../../engine/study/harnesses/folders.ts';
import { solverPrompt } from '../../engine/study/harnesses/solver-prompt.ts';
import { createHarness } from '../../engine/study/harnesses/saved.ts';
import { storedHarness } from '../../engine/study/harnesses/stored.ts';

export { importHarness } from '../../engine/study/harnesses/folders.ts';
export { lineageOf } from '../../engine/study/harnesses/lineage.ts';
export { deleteHarness, keepDraft, saveEdits } from '../../engine/study/harnesses/saved.ts';
export { listAdopted, storedHarness } from '../../engine/study/harnesses/stored.ts';
export { createProbe, listProbes } from '../../engine/study/probe.ts';

export async function createFromStock(store: Store, name: string, surface: SurfaceName): Promise<string> {
  const files = await stockHarness(SURFACES[surface]);
  return createHarness(store, { name, surface, files, note: `The stock ${SURFACES[surface].title} harness` });
}

export function createFromTree(store: Store, name: string, tree: string, pins: string[]): string {
  const { surface, files } = storedHarness(store, tree);
  return createHarness(store, { name, surface, files, pins, note: '' });
}

interface Export {
  surface: SurfaceName;
  files: Harness;
  folder: string;
  name: string;
  /** The harness's own tree, or the files that OpenCode or Codex reads in a project. */
  layout: 'harness' | 'project';
}

export async function writeOut(_: Store, { surface, files, folder, name, layout }: Export): Promise<string> {
  const dir = resolve(folder, name);
  await writeNewFolder(dir, layout === 'project' ? projectFiles(SURFACES[surface], files) : textFiles(files));
  return dir;
}

export function prove(_: Store, surface: SurfaceName, files: Harness): Promise<Problem[]> {
  return codeProblems(SURFACES[surface], files);
}

export function prompt(_: Store, surface: SurfaceName, files: Harness): Promise<string> {
  return solverPrompt(SURFACES[surface], files);
}
