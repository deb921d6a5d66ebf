import type { Files } from '../files.ts';
import type { Store } from '../store/store.ts';
import { readTree, treeId } from '../store/trees.ts';
import { documentText, readDocument } from '../tasks/documents.ts';
import { clip, listed } from '../text.pure.ts';
import type { Step } from '../trajectory/step.pure.ts';
import { readSteps } from '../trajectory/steps.ts';
import { inputFiles } from './attempt.ts';
import type { Edit, PoolEntry } from './edit.ts';
import type { Rollout } from './rollout.ts';
import type { RunningStudy, TaskRun } from './task-run.ts';

const MANY_INPUTS = 200;
/** Of one rollout's deliverables. A stage is shown many rollouts, and a small file can unpack to a vast text. */
const READ = { files: 1000, bytes: 64 * 2 ** 20, characters: 4_000_000, ms: 60_000 };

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

async function extract(path: string, bytes: Uint8Array): Promise<Extract> {
  const document = await readDocument(path, bytes);
  return { path, bytes, isImage: document.kind === 'image', text: documentText(document) };
}

/**
 * A rollout's deliverables, as far as `READ` allows. The shallow and the small go first, so that litter does
 * not crowd the work out. A last extract stands for the rest, and differs whenever that does.
 */
export async function extractAll(files: Files): Promise<Extract[]> {
  const depthOf = (path: string): number => path.split('/').length;
  const inTurn = [...files].sort(
    ([a, x], [b, y]) => depthOf(a) - depthOf(b) || x.bytes.length - y.bytes.length,
  );
  const [read, unread] = [new Map<string, Extract>(), new Map(files)];
  const room = { ...READ };

  for (const [path, { bytes }] of inTurn) {
    if (bytes.length > room.bytes || read.size === READ.files || room.characters <= 0 || room.ms <= 0)
      continue;
    const started = performance.now();
    const { text, ...rest } = await extract(path, bytes);
    read.set(path, { ...rest, text: clip(text, READ.characters) });
    if (text.length <= READ.characters) unread.delete(path);
    room.bytes -= bytes.length;
    room.characters -= text.length;
    room.ms -= performance.now() - started;
  }

  const extracts = [...files.keys()].flatMap((path) => read.get(path) ?? []);
  if (unread.size === 0) return extracts;
  const text = `[Too much was delivered to show these whole: ${listed([...unread.keys()])}. Their hash is ${treeId(unread)}.]`;
  return [...extracts, { path: '(the rest)', bytes: new Uint8Array(), isImage: false, text }];
}

async function extractEach(files: Files): Promise<Extract[]> {
  const extracts: Extract[] = [];
  for (const [path, { bytes }] of files) extracts.push(await extract(path, bytes));
  return extracts;
}

const lastInputs = new WeakMap<RunningStudy, { tree: string; extracts: Promise<Extract[]> }>();

/** The last large set is kept, since a benchmark's tasks may share thousands of documents. */
export function extractInputs({ study, task }: TaskRun): Promise<Extract[]> {
  const last = lastInputs.get(study);
  if (last?.tree === task.inputs) return last.extracts;
  const files = readTree(study.store, task.inputs);
  const extracts = extractEach(files);
  if (files.size >= MANY_INPUTS) lastInputs.set(study, { tree: task.inputs, extracts });
  return extracts;
}

/** Where the solver finds each input. */
export function inputPaths({ study, task }: TaskRun): string[] {
  return inputFiles(study.store, task.inputs, task.workspace.inputs).map(({ path }) => path);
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
