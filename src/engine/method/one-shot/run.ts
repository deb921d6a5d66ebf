import { z } from 'zod';
import { sum } from '../../collections.pure.ts';
import { carryOut, saidIn } from '../../executors/builtin/calls.ts';
import { concluded } from '../../executors/builtin/loop.ts';
import type { Tool } from '../../executors/builtin/tool.ts';
import type { Ending, Workplace } from '../../executors/executor.ts';
import { type Message, OverflowError } from '../../models/chat.ts';
import { readValue } from '../../models/dialect/literal.ts';
import type { Answer } from '../../models/gateway.ts';
import { isSmall } from '../../models/profile.pure.ts';
import { tokensIn } from '../../models/tokens.ts';
import { promptRoom } from '../../models/window.ts';
import { clip } from '../../text.pure.ts';
import { copiesFrom } from './copying.ts';
import { fitSections, type Section } from './sections.ts';

/** Set aside for what differs between sibling stages, so that all of them get the same evidence, and share its cache. */
export const INSTRUCTION_TOKENS = 700;
/** More evidence than this slows a laptop down, and is not taken in. A small model gets a few sections, not crumbs. */
const USUAL_SCALE = { evidence: 12_000, leastShare: 60 };
const SMALL_SCALE = { evidence: 1500, leastShare: 110 };
const DIAGNOSIS_TOKENS = 120;
/** The shares of the room to fill, in turn, should the server count more tokens than we do. */
const FILLS = [1, 0.7, 0.4];
const CORRECTION_CHARACTERS = 1000;
const COPIED_WORDS = 10;

/** What an answer comes to: the calls that an agent would have made, and its last words. */
export interface Deeds {
  calls: { name: string; args: object }[];
  notes: string;
}

/** A stage as one question, with no tools. */
export interface OneShot<Value = unknown> {
  /** The most telling first. */
  evidence: Section[];
  /** Asked first, and answered in prose, so that a small model can think before it is held to a form. */
  diagnosis?: string;
  /** Says what to answer. Sibling stages share it. */
  question: string;
  /** What this stage alone is asked. */
  instruction?: string;
  answer: z.ZodType<Value>;
  act(answer: Value, diagnosis: string): Deeds;
}

interface Setting {
  correction: string | null;
  tools: readonly Tool[];
}

/** Text in an answer. The limit is for a server that holds the model to it, so that it cannot ramble on. */
export function prose(maxLength: number): z.ZodString {
  return z.string().trim().min(1).meta({ maxLength });
}

/** Text that an agent will have to follow. A model that copies the form's "…" has made no edit. */
export function sentence(maxLength: number): z.ZodString {
  const saysSomething = (text: string): boolean => (text.match(/\p{L}/gu)?.length ?? 0) >= 8;
  return z.string().trim().refine(saysSomething, 'must be a sentence').meta({ minLength: 20, maxLength });
}

/** Asks the question, and carries the answer out with the stage's tools, so that it is checked and recorded as an agent's work is. */
export function runOneShot(shot: OneShot, setting: Setting, workplace: Workplace): Promise<Ending> {
  return concluded(answerAndAct(shot, setting, workplace), workplace);
}

async function answerAndAct(shot: OneShot, setting: Setting, workplace: Workplace): Promise<Ending> {
  const { answer, diagnosis } = await ask(shot, setting, workplace);
  workplace.allowance.chargeTurn(answer.ms);
  workplace.recorder.add({ kind: 'message', ...saidIn(answer) });

  const failed = (text: string): Ending => ({ how: 'failed', text });
  if (answer.cutOff) return failed('The answer was cut off before its end. Give a much shorter one.');
  const start = answer.content.search(/\{\s*["}]/);
  const read = start < 0 ? null : readValue(answer.content, start);
  if (!read) return failed('The answer was not one JSON object.');
  const parsed = shot.answer.safeParse(read.value);
  if (!parsed.success)
    return failed(`The answer did not have the form asked for:\n${z.prettifyError(parsed.error)}`);
  // A model may fill a field with the field's description, which has the right form and says nothing.
  if (copiesFrom(shot.question, answer.content, COPIED_WORDS))
    return failed('The answer repeats the words of the question. Say in your own words what the runs show.');

  const { calls, notes } = shot.act(parsed.data, diagnosis);
  for (const [index, { name, args }] of calls.entries()) {
    const call = { id: `answer_${index}`, name, args: JSON.stringify(args) };
    const errand = { call, place: `main/1.${index}`, step: { modelCall: answer.id } };
    const result = await carryOut(setting.tools, errand, workplace);
    if (result.failed) return failed(result.output);
  }
  return { how: 'finished', text: notes };
}

async function ask(
  shot: OneShot,
  { correction }: Setting,
  workplace: Workplace,
): Promise<{ answer: Answer; diagnosis: string }> {
  const { prompts, recorder, allowance, profile } = workplace;
  const conversation = workplace.converse('main');
  const system = prompts.render(isSmall(profile) ? 'stage/small/system' : 'stage/one-shot/system');
  const scale = isSmall(profile) ? SMALL_SCALE : USUAL_SCALE;
  const wholeTokens = sum(shot.evidence.map(({ whole, text }) => (whole ? tokensIn(text) : 0)));
  const room = Math.min(
    // A long task must not crowd the runs out.
    Math.max(scale.evidence, wholeTokens + scale.evidence / 2),
    promptRoom(profile) - tokensIn(system + shot.question) - INSTRUCTION_TOKENS,
  );
  const { $schema, ...schema } = z.toJSONSchema(shot.answer, {
    override({ jsonSchema }) {
      delete jsonSchema.default;
    },
  });
  const closing = [
    shot.question,
    shot.instruction,
    correction && clip(correction, CORRECTION_CHARACTERS),
    prompts.render('stage/one-shot/answer'),
  ]
    .filter(Boolean)
    .join('\n\n');

  recorder.add({ kind: 'system', text: system });
  let overflow: unknown;
  for (const fill of FILLS) {
    const messages: Message[] = [{ role: 'system', content: system }];
    const tell = (content: string): void => {
      messages.push({ role: 'user', content });
      recorder.add({ kind: 'user', text: content });
    };
    tell(`${fitSections(shot.evidence, room * fill, scale.leastShare)}\n\n${shot.diagnosis ?? closing}`);
    try {
      if (shot.diagnosis) {
        const maxOutput = profile.reasoning ? undefined : DIAGNOSIS_TOKENS;
        const said = await conversation.ask({ messages, tools: [], maxOutput }, allowance.msLeft);
        allowance.charge(said.ms);
        recorder.add({ kind: 'message', ...saidIn(said) });
        messages.push({ role: 'assistant', content: said.content, reasoning: '', calls: [] });
        tell(closing);
      }
      const answer = await conversation.ask({ messages, tools: [], schema }, allowance.msLeft);
      return { answer, diagnosis: messages.find(({ role }) => role === 'assistant')?.content ?? '' };
    } catch (error) {
      if (!(error instanceof OverflowError)) throw error;
      recorder.add({ kind: 'notice', text: `That was too long. ${error.message}` });
      overflow = error;
    }
  }
  throw overflow;
}
