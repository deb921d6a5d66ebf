import type { Files } from '../files.ts';
import type { Store } from '../store/store.ts';
import { readTree } from '../store/trees.ts';
import { documentText, readDocument } from '../tasks/documents.ts';
import type { Step } from '../trajectory/step.pure.ts';
import { readSteps } from '../trajectory/steps.ts';
import type { Edit, PoolEntry } from './edit.ts';
import type { Rollout } from './rollout.ts';
import type { RunningStudy, TaskRun } from './task-run.ts';

const MANY_INPUTS = 200;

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

const lastInputs = new WeakMap<RunningStudy, { tree: string; extracts: Promise<Extract[]> }>();

/** The last large set is kept, since a benchmark's tasks may share thousands of documents. */
export function extractInputs({ study, task }: TaskRun): Promise<Extract[]> {
  const last = lastInputs.get(study);
  if (last?.tree === task.inputs) return last.extracts;
  const files = readTree(study.store, task.inputs);
  const extracts = extractAll(files);
  if (files.size >= MANY_INPUTS) lastInputs.set(study, { tree: task.inputs, extracts });
  return extracts;
}

export async function observe(store: Store, rollout: Rollout): Promise<Observed> {
  const extracts = await extractAll(readTree(store, rollout.deliverables));
  return { ...rollout, steps: readSteps(store, rollout.trajectory), extracts };
}

export interface ObservedEntry {
  edit: Edit;
  rollout?: Observed;
}

/** Base rollouts and a pool of edits. `observed` is every rollout among them. */
export async function observeAll(
  store: Store,
  rollouts: readonly Rollout[],
  entries: readonly PoolEntry[],
): Promise<{ bases: Observed[]; pool: ObservedEntry[]; observed: Observed[] }> {
  const bases = await Promise.all(rollouts.map((rollout) => observe(store, rollout)));
  const pool = await Promise.all(
    entries.map(async ({ edit, rollout }) => ({ edit, rollout: rollout && (await observe(store, rollout)) })),
  );
  return { bases, pool, observed: [...bases, ...pool.flatMap(({ rollout }) => rollout ?? [])] };
}
