import { clip, fenced } from '../../../text.pure.ts';
import type { Ending, Workplace } from '../../executor.ts';
import { carryOut, saidIn } from '../calls.ts';
import { malformedJson, missingDeliverables } from '../deliverables.ts';
import { Dialogue } from '../dialogue.ts';
import { type Agent, concluded } from '../loop.ts';
import { actionable, chooseAction, choosesToFinish } from './actions.ts';
import { type CodeBlock, codeBlocksIn } from './blocks.ts';

/** Characters of one output that the model is sent. */
const SENT_LIMIT = 3000;
/** Replies in a row that do nothing new, after which a run that has not delivered is stopped. */
const IDLE_REPLIES = 3;

export interface Solver extends Agent {
  /** The files in `output/` that the task names. */
  deliverables: string[];
}

/**
 * The loop for a small model, which reasons well and writes good code blocks, but cannot put either into a tool
 * call. It replies in Markdown, and each block is then saved as a file or run.
 */
export function runConstrained(solver: Solver, workplace: Workplace): Promise<Ending> {
  return concluded(loop(solver, workplace), workplace);
}

async function loop(solver: Solver, workplace: Workplace): Promise<Ending> {
  const { recorder, allowance, prompts } = workplace;
  const dialogue = new Dialogue(solver, workplace);
  const done = new Set<string>();

  for (let turn = 1, idle = 0; ; turn++) {
    const limit = allowance.spent();
    if (limit) return limit;

    const answer = await dialogue.ask([]);
    recorder.add({ kind: 'message', ...saidIn(answer) });
    const blocks = actionable(codeBlocksIn(answer.content));
    const results = await act(blocks, { solver, workplace, dialogue, turn, done });
    const missing = await missingDeliverables(workplace, solver.deliverables);
    const fault = await malformedJson(workplace, solver.deliverables);
    const failed = fault !== null || results.at(-1)?.failed;
    const complete = missing.length === 0 && !fault && !answer.cutOff;

    idle = results.length ? 0 : idle + 1;
    if (idle > 0 && complete) return { how: 'finished', text: answer.content };
    if (idle === IDLE_REPLIES)
      return { how: 'stuck', text: `Stopped after ${IDLE_REPLIES} replies in a row that did nothing new.` };

    const said = results.map(({ text }) => text);
    if (complete && !failed) {
      const { finish, step } = await choosesToFinish(said.join('\n\n'), { dialogue, prompts });
      recorder.add({ kind: 'notice', ...step, text: `The model chose to ${finish ? 'finish' : 'go on'}.` });
      if (finish) return { how: 'finished', text: answer.content };
    }
    const state = failed ? 'failed' : answer.cutOff ? 'cut-off' : missing.length ? 'missing' : 'go-on';
    const next = [fault, prompts.render(`agent/constrained/${state}`, { missing: missing.join(', ') })]
      .filter(Boolean)
      .join('\n\n');
    dialogue.messages.push({ role: 'user', content: [...said, next].join('\n\n') });
    recorder.add({ kind: 'user', text: next });
  }
}

interface Turn {
  solver: Solver;
  workplace: Workplace;
  dialogue: Dialogue;
  turn: number;
  /** The last file saved, and the commands since. Another of these would give nothing new. */
  done: Set<string>;
}

async function act(blocks: CodeBlock[], turn: Turn): Promise<{ text: string; failed?: boolean }[]> {
  const { solver, workplace, dialogue, done } = turn;
  const { prompts, recorder } = workplace;
  const results = [];
  let paths = solver.deliverables.length ? solver.deliverables : null;
  for (const [index, block] of blocks.entries()) {
    const { action, step } = await chooseAction(block, paths, { dialogue, prompts });
    if (!action || done.has(JSON.stringify(action))) {
      const why = action ? 'it repeats an earlier one' : 'it is neither a file for the task nor a program';
      recorder.add({ kind: 'notice', ...step, text: `Code block ${index + 1} is not used: ${why}.` });
      continue;
    }
    if (action.name === 'write') {
      done.clear();
      // A program that follows a file of code is its test or its example, and must not take its place.
      if (/\.(py|js)$/.test(action.args.path))
        paths = paths?.filter((path) => path !== action.args.path) ?? null;
    }
    done.add(JSON.stringify(action));

    const call = { id: `call_${turn.turn}_${index}`, name: action.name, args: JSON.stringify(action.args) };
    const place = `${solver.name}/${turn.turn}.${index}`;
    const { output, failed, changes } = await carryOut(solver.tools, { call, step, place }, workplace);
    const ran = action.name === 'bash';
    results.push({
      text: ran ? `It ran, and printed:\n${fenced(clip(output, SENT_LIMIT))}` : output,
      failed,
    });
    // Whatever follows was written without this result, and is often made up.
    if (failed || (ran && (output !== '[no output]' || changes?.length))) break;
  }
  return results;
}
