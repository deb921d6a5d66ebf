import { parseArguments, type ToolCall } from '../../models/chat.ts';
import type { Answer } from '../../models/gateway.ts';
import type { StepEnd, StepStart } from '../../trajectory/step.pure.ts';
import type { Workplace } from '../executor.ts';
import { type CallContext, failure, type Tool, type ToolResult } from './tool.ts';

export const DRIFT = 'From here on, replies come from a record that was made with a different request.';

/** What a reply puts on its first step. */
export function saidIn({ id, content, reasoning, usage, ms }: Answer): Partial<StepStart> {
  return { text: content, reasoning, usage, modelCall: id, modelMs: ms };
}

export interface Errand {
  call: ToolCall;
  /** See `CallContext`. */
  place: string;
  /** More for the step that records it. */
  step: Partial<StepStart>;
  cutOff?: boolean;
}

/** Runs one call, and records it as a step. What is wrong with the call comes back as its result. */
export async function carryOut(
  tools: readonly Tool[],
  { call, place, step, cutOff }: Errand,
  workplace: Workplace,
): Promise<ToolResult & Pick<StepEnd, 'changes'>> {
  const { sandbox, recorder, allowance, prompts } = workplace;
  const seq = recorder.start({ kind: 'call', tool: call.name, callId: call.id, args: call.args, ...step });
  const context: CallContext = { ...workplace, seq, place };
  const tool = tools.find(({ declaration }) => declaration.name === call.name);
  const args = parseArguments(call.args);
  const refuse = (why: string): ToolResult => {
    recorder.end(seq, failure(why));
    return failure(why);
  };

  if (cutOff) return refuse(prompts.render('agent/cut-off'));
  if (allowance.msLeft === 0) return refuse('Not run: the time is up.');
  if (!tool) return refuse(`There is no such tool. Use ${tools.map((t) => t.declaration.name).join(', ')}.`);
  if (!args) return refuse('Not run: the arguments are not a JSON object.');

  const started = performance.now();
  const result = await tool.run(args, context);
  const ms = performance.now() - started;
  const changes = tool.writes ? await sandbox.changes() : [];
  recorder.end(seq, { ...result, ms, changes });
  return { ...result, changes };
}
