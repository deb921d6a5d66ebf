import { z } from 'zod';
import { amount, count, maybe, maybeAmount, maybeCount, maybeDate, maybeText, maybeTime } from './fields.ts';

// The part of the Agent Trajectory Interchange Format, v1.0 to v1.8, that Tackroom reads and writes.

/** What ATIF has no field for. It is kept under `extra.tackroom`, of a tool call or else of a step. */
const ownSchema = z.object({
  notice: maybe(z.boolean()),
  failed: maybe(z.boolean()),
  unfinished: maybe(z.boolean()),
  /** Arguments that would not come back the same from a JSON object. */
  args: maybeText,
  startedAt: maybeTime,
  modelMs: maybeCount,
  ms: maybeCount,
  marks: maybe(
    z.array(z.object({ kind: z.enum(['skill', 'script', 'subagent', 'hook']), path: z.string() })),
  ),
  changes: maybe(z.array(z.object({ path: z.string(), change: z.enum(['added', 'modified', 'removed']) }))),
  notes: maybe(z.array(z.object({ text: z.string().trim().min(1), createdAt: z.int() }))),
});

const extra = maybe(z.object({ tackroom: maybe(ownSchema) }));

const resultSchema = z.object({
  source_call_id: maybeText,
  content: z.unknown().optional(),
  subagent_trajectory_ref: z
    .array(z.object({ trajectory_id: maybeText, trajectory_path: maybeText, session_id: maybeText }))
    .nullish(),
});

export const atifStep = z.object({
  source: z.enum(['system', 'user', 'agent']),
  timestamp: maybeDate,
  model_name: maybeText,
  message: z.unknown().optional(),
  reasoning_content: maybeText,
  tool_calls: z
    .array(
      z.object({
        tool_call_id: maybeText,
        function_name: z.string(),
        arguments: z.unknown().optional(),
        extra,
      }),
    )
    .nullish(),
  observation: z.object({ results: z.array(resultSchema) }).nullish(),
  metrics: z
    .object({
      prompt_tokens: count.nullish(),
      completion_tokens: count.nullish(),
      cached_tokens: count.nullish(),
      cost_usd: amount.nullish(),
    })
    .nullish(),
  is_copied_context: maybe(z.boolean()),
  extra,
});

/** Steps and subagents are checked one by one, so that a bad one costs only itself. */
export const atifDocument = z.object({
  trajectory_id: maybeText,
  session_id: maybeText,
  agent: z.object({ name: z.string(), version: maybeText, model_name: maybeText }),
  steps: z.array(z.unknown()),
  final_metrics: maybe(
    z.object({
      total_prompt_tokens: maybeCount,
      total_completion_tokens: maybeCount,
      total_cached_tokens: maybeCount,
      total_cost_usd: maybeAmount,
    }),
  ),
  continued_trajectory_ref: maybeText,
  subagent_trajectories: z.array(z.unknown()).nullish(),
  extra: maybe(z.object({ tackroom: maybe(z.object({ scripted: maybe(z.boolean()) })) })),
});

export type AtifStep = z.infer<typeof atifStep>;
export type AtifResult = z.infer<typeof resultSchema>;
export type OwnFacts = z.infer<typeof ownSchema>;
