import type { Mark, StepKind } from './step.pure.ts';

/** What a list of steps shows, and what alignment compares. */
export interface OutlineStep {
  seq: number;
  parent: number | null;
  kind: StepKind;
  tool: string | null;
  title: string;
  failed: boolean;
  /** A call that has no result: it is running, or its trajectory stopped there. */
  unfinished: boolean;
  marks: Mark[];
  /** How many files it changed. */
  changes: number;
  /** Null but on the first step of a reply. The input is the context that the reply used. */
  inputTokens: number | null;
  outputTokens: number | null;
  startedAt: number | null;
  /** The model's time and the tool's together. */
  ms: number | null;
  /** Short hashes, equal where the texts are equal, and null where there is none. */
  textHash: string | null;
  argsHash: string | null;
  outputHash: string | null;
  /** In an import: it was handed to the agent as context, and did not happen again. */
  copied: boolean;
}

export interface Outline {
  /** The steps as one string, which costs a transport nothing to walk. Read it with `unpackOutline`. */
  packed: string;
  /** Steps up to this one will not change. To follow a rollout, keep those and ask for the rest. */
  settled: number;
}

type Packed = [
  seq: number,
  parent: number | null,
  kind: StepKind,
  tool: string | null,
  title: string,
  failed: 0 | 1,
  unfinished: 0 | 1,
  marks: Mark[] | null,
  changes: number | null,
  inputTokens: number | null,
  outputTokens: number | null,
  startedAt: number | null,
  ms: number | null,
  textHash: string | null,
  argsHash: string | null,
  outputHash: string | null,
  copied: 0 | 1,
];

export function unpackOutline({ packed }: Pick<Outline, 'packed'>): OutlineStep[] {
  return (JSON.parse(packed) as Packed[]).map((row) => ({
    seq: row[0],
    parent: row[1],
    kind: row[2],
    tool: row[3],
    title: row[4],
    failed: row[5] === 1,
    unfinished: row[6] === 1,
    marks: row[7] ?? [],
    changes: row[8] ?? 0,
    inputTokens: row[9],
    outputTokens: row[10],
    startedAt: row[11],
    ms: row[12],
    textHash: row[13],
    argsHash: row[14],
    outputHash: row[15],
    copied: row[16] === 1,
  }));
}
