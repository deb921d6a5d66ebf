import { groupBy } from '../../collections.pure.ts';
import type { Note } from '../notes.ts';
import { argumentsOf, type Step } from '../step.pure.ts';
import type { Cost } from '../totals.ts';
import type { OwnFacts } from './atif-schema.ts';

const SCHEMA_VERSION = 'ATIF-v1.8';

export interface Exported {
  id: string;
  session?: string;
  agent: { name: string; version: string; model_name?: string };
  steps: readonly Step[];
  notes: readonly Note[];
  totals: Cost;
  /** Goes under `extra.tackroom`. */
  about: { scripted: boolean } & Record<string, unknown>;
}

type Turn = [Step, ...Step[]];

/** One document, with subagents embedded. What is undefined in it is to be left out. */
export function atifOf({ id, session, agent, steps, notes, totals, about }: Exported): object {
  const stepsUnder = groupBy(steps, ({ parent }) => parent);
  const notesOn = groupBy(notes, ({ seq }) => seq);
  const subagentId = ({ seq }: Step): string => `${id}-${seq}`;

  function documentOf(trajectory_id: string, own: readonly Step[]): object {
    const parents = own.filter(({ seq }) => stepsUnder.has(seq));
    const subagents = parents.map((step) => documentOf(subagentId(step), stepsUnder.get(step.seq) ?? []));
    return {
      schema_version: SCHEMA_VERSION,
      session_id: session,
      trajectory_id,
      agent,
      steps: turnsOf(own).map((turn, index) => ({ step_id: index + 1, ...turnOf(turn) })),
      subagent_trajectories: some(subagents),
    };
  }

  function turnOf(turn: Turn): object {
    const [first] = turn;
    const ids = callIdsOf(turn);
    const calling = first.kind === 'call';
    const byAgent = calling || first.kind === 'message';
    const extraOf = (step: Step): object | undefined => extraFor(step, first, notesOn.get(step.seq));

    const results = turn.flatMap((step, index) => {
      const delegated = stepsUnder.has(step.seq);
      const answered = Boolean(step.output) || (calling && !step.unfinished);
      if (!answered && !delegated) return [];
      return {
        source_call_id: calling ? ids[index] : undefined,
        content: answered ? (step.output ?? '') : undefined,
        subagent_trajectory_ref: delegated ? [{ trajectory_id: subagentId(step) }] : undefined,
      };
    });
    const calls = turn.map((step, index) => ({
      tool_call_id: ids[index],
      function_name: step.tool ?? 'unknown',
      arguments: argumentsOf(step),
      extra: extraOf(step),
    }));
    return {
      timestamp: first.startedAt === undefined ? undefined : new Date(first.startedAt).toISOString(),
      source: byAgent ? 'agent' : first.kind === 'user' ? 'user' : 'system',
      message: first.text ?? '',
      reasoning_content: byAgent && first.reasoning ? first.reasoning : undefined,
      tool_calls: calling ? calls : undefined,
      observation: results.length ? { results } : undefined,
      metrics: byAgent ? metricsOf(first) : undefined,
      is_copied_context: flag(first.copied),
      extra: calling ? undefined : extraOf(first),
    };
  }

  return {
    ...documentOf(id, stepsUnder.get(undefined) ?? []),
    notes: about.scripted ? 'The replies are those of a scripted model.' : undefined,
    final_metrics: {
      total_prompt_tokens: totals.inputTokens ?? undefined,
      total_completion_tokens: totals.outputTokens ?? undefined,
      total_cached_tokens: totals.cachedTokens ?? undefined,
      total_cost_usd: totals.usd ?? undefined,
    },
    extra: { tackroom: about },
  };
}

/** The calls of one reply are one turn. Only the first carries the reply's tokens and words. */
function turnsOf(steps: readonly Step[]): Turn[] {
  const turns: Turn[] = [];
  for (const step of steps) {
    const turn = turns.at(-1);
    const open = turn?.[0].kind === 'call' && turn[0].usage && turn[0].copied === step.copied;
    if (open && step.kind === 'call' && !step.text && !step.reasoning && !metricsOf(step)) turn.push(step);
    else turns.push([step]);
  }
  return turns;
}

/** Results find their calls by id, so ids that are missing or repeated are made up. */
function callIdsOf(turn: Turn): string[] {
  const ids = turn.flatMap(({ callId }) => callId ?? []);
  return new Set(ids).size === turn.length ? ids : turn.map(({ seq }) => `call_${seq}`);
}

function metricsOf({ usage, usd }: Step): object | undefined {
  if (!usage && usd === undefined) return undefined;
  return {
    prompt_tokens: usage?.input,
    completion_tokens: usage?.output,
    cached_tokens: usage?.cached,
    cost_usd: usd,
  };
}

function extraFor(step: Step, first: Step, notes: readonly Note[] = []): object | undefined {
  const tackroom: OwnFacts = {
    notice: flag(step.kind === 'notice'),
    failed: flag(step.failed),
    unfinished: flag(step.unfinished),
    args: step.kind === 'call' && !survivesParsing(step.args ?? '') ? (step.args ?? '') : undefined,
    startedAt: step.startedAt === first.startedAt ? undefined : step.startedAt,
    modelMs: step.modelMs,
    ms: step.ms,
    marks: some(step.marks),
    changes: some(step.changes),
    notes: some(notes.map(({ text, createdAt }) => ({ text, createdAt }))),
  };
  return Object.values<unknown>(tackroom).some((value) => value !== undefined) ? { tackroom } : undefined;
}

/** All but white space does, unless they are no JSON object or hold a number too long for a double. */
export function survivesParsing(args: string): boolean {
  const written = JSON.stringify(argumentsOf({ args }));
  return written === args || (/^\s*\{/.test(args) && written !== '{}' && !/\d{16}/.test(args));
}

const flag = (value: boolean | undefined): true | undefined => (value ? true : undefined);

const some = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);
