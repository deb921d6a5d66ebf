import { InputError } from '../errors.ts';
import type { FileChange } from '../sandbox/sandbox.ts';
import { putText, readText } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import { type Mark, type Step, type StepKind, type TextField, titleOf } from './step.pure.ts';

/** Its texts are the hashes of blobs. */
export interface StepRow extends Record<TextField, string | null> {
  seq: number;
  parent: number | null;
  kind: StepKind;
  tool: string | null;
  call_id: string | null;
  title: string;
  failed: number;
  unfinished: number;
  copied: number;
  model_call: number | null;
  input_tokens: number | null;
  output_tokens: number | null;
  cached_tokens: number | null;
  usd: number | null;
  model_ms: number | null;
  started_at: number | null;
  ms: number | null;
  marks: string | null;
  changes: string | null;
}

/** Call it in a transaction. Returns the id of the row. */
export function insertStep(store: Store, trajectory: string, step: Step): number {
  const { lastInsertRowid } = store.run(
    `INSERT INTO steps (trajectory, seq, parent, kind, tool, call_id, title, text, reasoning, args, output,
       failed, unfinished, copied, model_call, input_tokens, output_tokens, cached_tokens, usd,
       model_ms, started_at, ms, marks, changes)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, round(?), round(?), round(?), ?, ?)`,
    ...[trajectory, step.seq, step.parent, step.kind, step.tool, step.callId, titleOf(step)],
    ...[step.text, step.reasoning, step.args, step.output].map((text) => putText(store, text)),
    ...[
      Number(step.failed === true),
      Number(step.unfinished === true),
      Number(step.copied === true),
      step.modelCall,
    ],
    ...[step.usage?.input, step.usage?.output, step.usage?.cached, step.usd],
    ...[step.modelMs, step.startedAt, step.ms, listColumn(step.marks), listColumn(step.changes)],
  );
  return Number(lastInsertRowid);
}

export function listColumn(items: readonly unknown[] | undefined): string | null {
  return items?.length ? JSON.stringify(items) : null;
}

/** A whole trajectory, with every text loaded. */
export function readSteps(store: Store, trajectory: string): Step[] {
  return store
    .all<StepRow>('SELECT * FROM steps WHERE trajectory = ? ORDER BY seq', trajectory)
    .map((row) => ({
      ...factsOf(row),
      text: readText(store, row.text),
      reasoning: readText(store, row.reasoning),
      args: readText(store, row.args),
      output: readText(store, row.output),
    }));
}

export function stepRow(store: Store, trajectory: string, seq: number): StepRow {
  const row = store.get<StepRow>('SELECT * FROM steps WHERE trajectory = ? AND seq = ?', trajectory, seq);
  if (row) return row;
  throw new InputError(`Trajectory ${trajectory} has no step ${seq}. Check the link.`);
}

/** All of a step but its texts. */
export function factsOf(row: StepRow): Omit<Step, TextField> {
  return {
    seq: row.seq,
    kind: row.kind,
    parent: row.parent ?? undefined,
    tool: row.tool ?? undefined,
    callId: row.call_id ?? undefined,
    failed: row.failed === 1,
    unfinished: row.unfinished === 1,
    copied: row.copied === 1,
    modelCall: row.model_call ?? undefined,
    usage:
      row.input_tokens === null
        ? undefined
        : { input: row.input_tokens, output: row.output_tokens ?? 0, cached: row.cached_tokens ?? 0 },
    usd: row.usd ?? undefined,
    modelMs: row.model_ms ?? undefined,
    startedAt: row.started_at ?? undefined,
    ms: row.ms ?? undefined,
    marks: JSON.parse(row.marks ?? '[]') as Mark[],
    changes: JSON.parse(row.changes ?? '[]') as FileChange[],
  };
}
