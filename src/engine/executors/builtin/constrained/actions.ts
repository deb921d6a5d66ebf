import { posix } from 'node:path';
import { z } from 'zod';
import { readValue } from '../../../models/dialect/literal.ts';
import type { StepStart } from '../../../trajectory/step.pure.ts';
import type { Prompts } from '../../prompts.ts';
import { saidIn } from '../calls.ts';
import type { Dialogue } from '../dialogue.ts';
import type { CodeBlock } from './blocks.ts';

export type Action =
  { name: 'write'; args: { path: string; content: string } } | { name: 'bash'; args: { command: string } };

export interface Chosen {
  /** Null if the block is to be left alone. */
  action: Action | null;
  /** What the question cost, if one was asked. */
  step: Partial<StepStart>;
}

interface Asking {
  dialogue: Dialogue;
  prompts: Prompts;
}

const MAX_BLOCKS = 4;
const QUOTED_CHARACTERS = 60;

const EXTENSIONS = new Map(
  Object.entries({
    python: 'py',
    python3: 'py',
    javascript: 'js',
    typescript: 'ts',
    markdown: 'md',
    bash: 'sh',
    shell: 'sh',
    console: 'sh',
  }),
);
const INTERPRETERS = new Map(Object.entries({ py: 'python3 -', js: 'node -' }));
/** Fences that say nothing of what they hold. */
const UNLABELLED = ['', 'text', 'plaintext'];

const choiceSchema = z.object({ action: z.string(), path: z.string().min(1).optional() });

/** Beside a block that names its language, one that does not is a quotation or an imagined output. */
export function actionable(blocks: readonly CodeBlock[]): CodeBlock[] {
  const labelled = blocks.filter(({ language }) => !UNLABELLED.includes(language));
  return (labelled.length ? labelled : blocks).slice(0, MAX_BLOCKS);
}

/**
 * Decides whether a block is saved or run. The model is asked only what its language leaves open, and is offered
 * only files of that language: given the choice, it saves the program that writes answer.json as answer.json.
 * `paths` are the files that it may be saved as, and null allows any.
 */
export async function chooseAction(
  block: CodeBlock,
  paths: readonly string[] | null,
  { dialogue, prompts }: Asking,
): Promise<Chosen> {
  const extension = EXTENSIONS.get(block.language) ?? block.language;
  const command = commandFor(extension, block.code);
  const run: Action | null = command === null ? null : { name: 'bash', args: { command } };
  const saveAs = (path: string): Action => ({ name: 'write', args: { path, content: block.code } });
  const fitting = paths?.filter(
    (path) => UNLABELLED.includes(extension) || posix.extname(path) === `.${extension}`,
  );

  if (fitting?.length === 0 || (!fitting && extension === 'sh')) return { action: run, step: {} };
  if (fitting?.length === 1 && fitting[0] && !run && !UNLABELLED.includes(extension))
    return { action: saveAs(fitting[0]), step: {} };

  const other = run ? 'run' : 'skip';
  const question = prompts.render('agent/constrained/choose', {
    start: block.code
      .trim()
      .replace(/\n[^]*/, '')
      .slice(0, QUOTED_CHARACTERS)
      .toWellFormed(),
    options: ['save', other].map((option) => prompts.render(`agent/constrained/choose-${option}`)).join('\n'),
  });
  const path = fitting ? { enum: fitting } : { type: 'string', maxLength: 120 };
  const { choice, step } = await choose(dialogue, question, {
    oneOf: [form({ action: { enum: ['save'] }, path }), form({ action: { enum: [other] } })],
  });
  if (choice?.action === 'save' && choice.path) return { action: saveAs(choice.path), step };
  return { action: choice?.action === 'run' ? run : null, step };
}

/** Asked instead of a free reply, in which a small model does its work a second time, and often worse. */
export async function choosesToFinish(
  results: string,
  { dialogue, prompts }: Asking,
): Promise<{ finish: boolean; step: Partial<StepStart> }> {
  const question = `${results}\n\n${prompts.render('agent/constrained/finish')}`;
  const { choice, step } = await choose(
    dialogue,
    question,
    form({ action: { enum: ['finish', 'continue'] } }),
  );
  return { finish: choice?.action !== 'continue', step };
}

function form(properties: object): Record<string, unknown> {
  return { type: 'object', properties, required: Object.keys(properties), additionalProperties: false };
}

async function choose(
  dialogue: Dialogue,
  question: string,
  schema: Record<string, unknown>,
): Promise<{ choice: z.infer<typeof choiceSchema> | undefined; step: Partial<StepStart> }> {
  const answer = await dialogue.askAside(question, schema);
  const { text, reasoning, ...step } = saidIn(answer);
  return { choice: choiceSchema.safeParse(readValue(answer.content, 0)?.value).data, step };
}

/** Null if the code is no program. */
function commandFor(extension: string, code: string): string | null {
  if (extension === 'sh') return code.replace(/^\$ /gm, '').trimEnd();
  const interpreter = INTERPRETERS.get(extension);
  if (!interpreter) return null;
  let end = 'END';
  while (code.includes(end)) end += '_';
  return `${interpreter} <<'${end}'\n${code}${end}`;
}
