import type { Files } from '../files.ts';
import type { Store } from '../store/store.ts';
import { readTree } from '../store/trees.ts';
import { documentText, readDocument } from '../tasks/documents.ts';
import type { Step } from '../trajectory/step.pure.ts';
import { readSteps } from '../trajectory/steps.ts';
import type { Rollout } from './rollout.ts';

/** A file as a stage reads it. */
export interface Extract {
  path: string;
  bytes: Uint8Array;
  isImage: boolean;
  text: string;
}

/** A rollout with its trajectory and deliverables loaded. */
export interface Observed extends Rollout {
  steps: Step[];
  extracts: Extract[];
}

export async function extractAll(files: Files): Promise<Extract[]> {
  const extracts: Extract[] = [];
  for (const [path, { bytes }] of files) {
    const document = await readDocument(path, bytes);
    extracts.push({ path, bytes, isImage: document.kind === 'image', text: documentText(document) });
  }
  return extracts;
}

export async function observe(store: Store, rollout: Rollout): Promise<Observed> {
  const extracts = await extractAll(readTree(store, rollout.deliverables));
  return { ...rollout, steps: readSteps(store, rollout.trajectory), extracts };
}
