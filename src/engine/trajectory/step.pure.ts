import type { Usage } from '../models/chat.ts';
import type { FileChange } from '../sandbox/sandbox.ts';

/**
 * - `system`, `user`: what the agent was told.
 * - `call`: one tool call with its output. The first call of a reply carries that reply's text.
 * - `message`: a reply with no call.
 * - `notice`: what Tackroom itself saw or did, such as stopping at a limit.
 */
export type StepKind = 'system' | 'user' | 'call' | 'message' | 'notice';

/** A component of the harness took effect at this step. */
export interface Mark {
  kind: 'skill' | 'script' | 'subagent' | 'hook';
  /** Its file in the harness. */
  path: string;
}

/** What is known when a step starts. */
export interface StepStart {
  kind: StepKind;
  /** The `seq` of the step that started the subagent whose step this is: a call, but for some imports. */
  parent?: number;
  text?: string;
  reasoning?: string;
  tool?: string;
  callId?: string;
  /** JSON text, unless the model wrote something else. */
  args?: string;
  modelCall?: number;
  /** Only on the first step of a reply, so that steps add up to the whole. */
  usage?: Usage;
  /** What an imported file says that the reply cost. */
  usd?: number;
  modelMs?: number;
}

/** What is known when it ends. */
export interface StepEnd {
  output?: string;
  failed?: boolean;
  ms?: number;
  marks?: Mark[];
  changes?: FileChange[];
}

export interface Step extends StepStart, StepEnd {
  /** From 1, in order of starting. */
  seq: number;
  startedAt?: number;
  /** A call that has no result: it is running, or its trajectory stopped there. */
  unfinished?: boolean;
  /** In an import: it was handed to the agent as context, and did not happen again. */
  copied?: boolean;
}

export const TEXT_FIELDS = ['text', 'reasoning', 'args', 'output'] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

const TITLE_LENGTH = 160;

/** The arguments of a call, or none if they are not a JSON object. */
export function argumentsOf({ args }: Pick<StepStart, 'args'>): Record<string, unknown> {
  try {
    const parsed: unknown = JSON.parse(args ?? '');
    return typeof parsed === 'object' && parsed !== null ? { ...parsed } : {};
  } catch {
    return {};
  }
}

/** One line that stands for a step: a call's first text argument, or else what was said. */
export function titleOf(step: StepStart): string {
  const candidates =
    step.kind === 'call' ? [...Object.values(argumentsOf(step)), step.args] : [step.text, step.reasoning];
  const text = candidates.find((value): value is string => typeof value === 'string' && value !== '') ?? '';
  const line = text
    .slice(0, TITLE_LENGTH * 4)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > TITLE_LENGTH ? `${line.slice(0, TITLE_LENGTH - 1)}…` : line;
}
