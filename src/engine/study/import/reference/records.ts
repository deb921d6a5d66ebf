import { z } from 'zod';
import { maybe, maybeAmount, maybeText } from '../../../trajectory/formats/fields.ts';

// The JSON files that the reference release writes. Keys that are not named here are ignored.

export const MODES = { agg: 'parallel', seq: 'sequential' } as const;
export type Mode = keyof typeof MODES;

const mode = z.enum(['agg', 'seq']);
const text = z.string().catch('');
const flag = z.boolean().catch(false);
const label = z.string().regex(/^[a-z]+\d+$/);
/** The release writes 0 for a cost that it does not know. */
const usd = maybeAmount.transform((amount) => (amount === undefined || amount === 0 ? null : amount));

const stageSchema = z.object({ label, fell_back: flag, kept_base: flag, usd, notes: text, error: text });

const modeSchema = z.object({ stages: z.array(stageSchema).default([]), error: text });

const selectionSchema = z.object({
  chosen_label: text,
  why: text,
  id_map: z.record(z.string(), z.string()).catch({}),
  dropped: z.array(z.string()).catch([]),
  fallback: flag,
  trivial: flag,
  error: text,
  usd,
  experience: maybe(
    z.object({
      cue: z.string().min(1),
      lesson: z.string().min(1),
      evidence: text,
      confidence: text,
      edits: text,
    }),
  ),
});

export const summarySchema = z
  .object({
    task_id: z.string().min(1),
    domain: text,
    k: z.int().min(1).max(100),
    seed: z.int().nullable().catch(null),
    status: text,
    base: z.array(maybe(z.object({ label, run_dir: text }))).catch([]),
    modes: z.partialRecord(mode, modeSchema).optional(),
    arms: z.partialRecord(mode, modeSchema).optional(),
    selections: z.partialRecord(mode, selectionSchema).default({}),
    errors: z.array(z.string()).catch([]),
  })
  .transform(({ modes, arms, ...summary }) => ({ ...summary, modes: modes ?? arms ?? {} }));

/** Its cloud project and its endpoints are left where they are. */
export const configSchema = z.object({
  executor: maybeText,
  improver: maybeText,
  judge: maybeText,
  tasks: z.array(z.tuple([z.string(), z.string()])).catch([]),
});

const score = { n_passed: maybeAmount, n_criteria: maybeAmount };

export const judgedSchema = z.array(
  z
    .object({ task_id: z.string(), mode: maybe(mode), arm: maybe(mode), label: text, error: text, ...score })
    .transform(({ task_id, mode, arm, ...row }) => ({ ...row, task: task_id, mode: mode ?? arm })),
);

export const baseJudgedSchema = z.array(
  z
    .object({ task: z.string(), label: text, score: maybe(z.object(score)) })
    .transform(({ score, ...row }) => ({ ...row, ...score, mode: undefined, error: '' })),
);

export type Summary = z.infer<typeof summarySchema>;
export type Stage = z.infer<typeof stageSchema>;
export type Selection = z.infer<typeof selectionSchema>;
export type Config = z.infer<typeof configSchema>;

export interface Grade {
  task: string;
  mode: Mode | undefined;
  label: string;
  error: string;
  n_passed?: number;
  n_criteria?: number;
}
