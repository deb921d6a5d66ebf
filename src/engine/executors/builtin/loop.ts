import { type Message, RefusedError, ShortContextError } from '../../models/chat.ts';
import type { Answer } from '../../models/gateway.ts';
import { clip } from '../../text.pure.ts';
import type { Ending, Workplace } from '../executor.ts';
import { carryOut, saidIn } from './calls.ts';
import { Dialogue, type Opening } from './dialogue.ts';
import { RUT, Rut } from './rut.ts';
import type { Tool } from './tool.ts';

/** Characters of one tool output that the model is sent. The step keeps all of it. */
const SENT_LIMIT = 30_000;
const SILENT_REPLIES = 3;

export interface Agent extends Opening {
  tools: readonly Tool[];
  /** Asked when the agent would end. What it gives is said to the agent, once, and the run goes on. */
  reminder?(): Promise<string | null>;
}

/** Asks the model and runs its calls, until it answers with text alone or a limit is reached. */
export function runAgent(agent: Agent, workplace: Workplace): Promise<Ending> {
  return concluded(loop(agent, workplace), workplace, agent.parent);
}

/** A server's refusal ends a run, and an ending that is not the agent's own choice is put on record. */
export async function concluded(
  run: Promise<Ending>,
  workplace: Workplace,
  parent?: number,
): Promise<Ending> {
  const ending = await run.catch((error: unknown): Ending => {
    // A subagent's first request is the model's own writing.
    if (error instanceof ShortContextError && parent === undefined) throw error.asMistake();
    if (error instanceof RefusedError) return { how: 'failed', text: error.message };
    throw error;
  });
  if (ending.how !== 'finished') {
    workplace.recorder.add({ kind: 'notice', parent, text: ending.text, failed: true });
  }
  return ending;
}

async function loop(agent: Agent, workplace: Workplace): Promise<Ending> {
  const { recorder, allowance, prompts } = workplace;
  const { parent } = agent;
  const dialogue = new Dialogue(agent, workplace);
  const tools = agent.tools.map((tool) => tool.declaration);
  const rut = new Rut();

  for (let turn = 1, silences = 0, reminded = false; ; turn++) {
    const limit = allowance.spent();
    if (limit) return limit;

    const answer = await dialogue.ask(tools);
    const { content, calls, cutOff } = answer;

    if (calls.length === 0) {
      recorder.add({ kind: 'message', parent, ...saidIn(answer) });
      const fault = faultIn(answer);
      if (fault) {
        if (++silences === SILENT_REPLIES) return { how: 'stuck', text: SILENT };
        if (!allowance.spent()) dialogue.tell('user', prompts.render(fault));
      } else {
        const reminder = !reminded && !allowance.spent() && (await agent.reminder?.());
        if (!reminder) return { how: 'finished', text: content };
        [reminded, silences] = [true, 0];
        dialogue.tell('user', reminder);
      }
      continue;
    }
    silences = 0;

    const results: (Message & { role: 'tool' })[] = [];
    for (const [index, call] of calls.entries()) {
      const step = { parent, ...(index === 0 ? saidIn(answer) : { modelCall: answer.id }) };
      const errand = {
        call,
        step,
        place: `${agent.name}/${turn}.${index}`,
        cutOff: cutOff && call === calls.at(-1),
      };
      const { output, final } = await carryOut(agent.tools, errand, workplace);
      if (final) return { how: 'finished', text: content };
      results.push({ role: 'tool', callId: call.id, name: call.name, content: clip(output, SENT_LIMIT) });
    }

    const repeats = rut.add(
      JSON.stringify(calls.map(({ name, args }, i) => [name, args, results[i]?.content])),
    );
    if (repeats === RUT.stop) return { how: 'stuck', text: LOOPING };
    const last = results.at(-1);
    if (repeats === RUT.warn && last) {
      const warning = prompts.render('agent/repeating');
      last.content += `\n\n${warning}`;
      dialogue.notice(`The agent was told: ${warning}`);
    }
    dialogue.messages.push(...results);
  }
}

const SILENT = `Stopped after ${SILENT_REPLIES} replies in a row that were empty, cut off or garbled.`;
const LOOPING = `Stopped after ${RUT.stop} turns in a row of the same calls with the same results.`;

/** Why a reply with no call is not the agent's last word, as the name of the prompt that tells it so. */
function faultIn({ content, cutOff, garbled }: Answer): string | null {
  if (cutOff) return 'agent/cut-off';
  if (garbled) return 'agent/garbled-call';
  return content.trim() ? null : 'agent/empty-reply';
}
