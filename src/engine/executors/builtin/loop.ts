import { z } from 'zod';
import { type Message, RefusedError, type ToolCall } from '../../models/chat.ts';
import type { Answer } from '../../models/gateway.ts';
import { clip } from '../../text.pure.ts';
import type { Mark, StepStart } from '../../trajectory/step.pure.ts';
import type { Ending, Workplace } from '../executor.ts';
import { type CallContext, failure, type Tool, type ToolResult } from './tool.ts';

/** Characters of one tool output that the model is sent. The step keeps all of it. */
const SENT_LIMIT = 30_000;
const SILENT_REPLIES = 3;

export interface Agent {
  /** Names its conversation within the job. */
  name: string;
  system: string;
  /** The hooks that had a hand in `system`. */
  systemMarks?: Mark[];
  prompt: string;
  tools: readonly Tool[];
  /** For a subagent, the step that started it. */
  parent?: number;
}

/** Asks the model and runs its calls, until it answers with text alone or a limit is reached. */
export async function runAgent(agent: Agent, workplace: Workplace): Promise<Ending> {
  const ending = await loop(agent, workplace).catch((error: unknown): Ending => {
    if (error instanceof RefusedError) return { how: 'failed', text: error.message };
    throw error;
  });
  if (ending.how !== 'finished') {
    workplace.recorder.add({ kind: 'notice', parent: agent.parent, text: ending.text, failed: true });
  }
  return ending;
}

async function loop(agent: Agent, workplace: Workplace): Promise<Ending> {
  const { recorder, allowance, prompts } = workplace;
  const { parent } = agent;
  const conversation = workplace.converse(agent.name);
  const tools = agent.tools.map((tool) => tool.declaration);
  const messages: Message[] = [];
  const tell = (role: 'system' | 'user', content: string, marks?: Mark[]): void => {
    messages.push({ role, content });
    recorder.add({ kind: role, parent, text: content, marks });
  };

  tell('system', agent.system, agent.systemMarks);
  tell('user', agent.prompt);

  for (let turn = 1, silences = 0, drifted = false; ; turn++) {
    const limit = allowance.spent();
    if (limit) return limit;

    const answer = await conversation.ask({ messages, tools }, allowance.msLeft);
    allowance.chargeTurn(answer.ms);
    if (answer.drifted && !drifted) recorder.add({ kind: 'notice', parent, text: DRIFT });
    drifted ||= answer.drifted;

    const calls = answer.calls.map((call, index) => ({ ...call, id: call.id || `call_${turn}_${index}` }));
    const { content, reasoning } = answer;
    messages.push({ role: 'assistant', content, reasoning, calls: calls.map(withValidArguments) });

    if (calls.length === 0) {
      recorder.add({ kind: 'message', parent, ...saidIn(answer) });
      if (content.trim() && !answer.cutOff) return { how: 'finished', text: content };
      if (++silences === SILENT_REPLIES) return { how: 'stuck', text: STUCK };
      tell('user', prompts.render(answer.cutOff ? 'agent/cut-off' : 'agent/empty-reply'));
      continue;
    }
    silences = 0;

    for (const [index, call] of calls.entries()) {
      const said = index === 0 ? saidIn(answer) : { modelCall: answer.id };
      const seq = recorder.start({
        kind: 'call',
        parent,
        tool: call.name,
        callId: call.id,
        args: call.args,
        ...said,
      });
      const context = { ...workplace, seq, place: `${agent.name}/${turn}.${index}` };
      const cutOff = answer.cutOff && index === calls.length - 1;
      const result = await carryOut(agent.tools, call, cutOff, context);

      if (result.final) return { how: 'finished', text: content };
      messages.push({
        role: 'tool',
        callId: call.id,
        name: call.name,
        content: clip(result.output, SENT_LIMIT),
      });
    }
  }
}

const DRIFT = 'From here on, replies come from a record that was made with a different request.';
const STUCK = `Stopped after ${SILENT_REPLIES} replies in a row that were empty or cut off.`;

function saidIn({ id, content, reasoning, usage, ms }: Answer): Partial<StepStart> {
  return { text: content, reasoning, usage, modelCall: id, modelMs: ms };
}

async function carryOut(
  tools: readonly Tool[],
  call: ToolCall,
  cutOff: boolean,
  context: CallContext,
): Promise<ToolResult> {
  const { sandbox, recorder, allowance, prompts, seq } = context;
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
  recorder.end(seq, { ...result, ms, changes: tool.writes ? await sandbox.changes() : [] });
  return result;
}

const argumentsSchema = z.record(z.string(), z.unknown());

function parseArguments(text: string): Record<string, unknown> | null {
  try {
    return argumentsSchema.parse(JSON.parse(text || '{}'));
  } catch {
    return null;
  }
}

/** Servers refuse a whole conversation whose history holds arguments that they cannot parse. */
function withValidArguments(call: ToolCall): ToolCall {
  return call.args && parseArguments(call.args) ? call : { ...call, args: '{}' };
}
