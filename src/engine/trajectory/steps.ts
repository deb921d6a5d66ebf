import type { FileChange } from '../sandbox/sandbox.ts';
import { readText } from '../store/blobs.ts';
import type { Store } from '../store/store.ts';
import type { Mark, Step, StepKind } from './step.pure.ts';

interface StepRow {
  seq: number;
  parent: number | null;
  kind: StepKind;
  tool: string | null;
  call_id: string | null;
  text: string | null;
  reasoning: string | null;
  args: string | null;
  output: string | null;
  failed: number;
  model_call: number | null;
  input_tokens: number | null;
  output_tokens: number | null;
  cached_tokens: number | null;
  model_ms: number | null;
  started_at: number | null;
  ms: number | null;
  marks: string | null;
  changes: string | null;
}

/** A whole trajectory, with every text loaded. */
export function readSteps(store: Store, trajectory: string): Step[] {
  return store
    .all<StepRow>('SELECT * FROM steps WHERE trajectory = ? ORDER BY seq', trajectory)
    .map((row) => stepFrom(store, row));
}

function stepFrom(store: Store, row: StepRow): Step {
  return {
    seq: row.seq,
    kind: row.kind,
    parent: row.parent ?? undefined,
    tool: row.tool ?? undefined,
    callId: row.call_id ?? undefined,
    text: readText(store, row.text),
    reasoning: readText(store, row.reasoning),
    args: readText(store, row.args),
    output: readText(store, row.output),
    failed: row.failed === 1,
    modelCall: row.model_call ?? undefined,
    usage:
      row.input_tokens === null
        ? undefined
        : { input: row.input_tokens, output: row.output_tokens ?? 0, cached: row.cached_tokens ?? 0 },
    modelMs: row.model_ms ?? undefined,
    startedAt: row.started_at ?? undefined,
    ms: row.ms ?? undefined,
    marks: JSON.parse(row.marks ?? '[]') as Mark[],
    changes: JSON.parse(row.changes ?? '[]') as FileChange[],
  };
}
