import { sum } from '../../../collections.pure.ts';
import type { Skill } from '../../../harness/install.ts';
import { documentText, readDocument } from '../../../tasks/documents.ts';
import { counted, fenced, listed } from '../../../text.pure.ts';
import type { Mark } from '../../../trajectory/step.pure.ts';
import type { InputFile } from '../../executor.ts';
import type { Prompts } from '../../prompts.ts';

/** In characters: of all the inputs, of one that is shown whole, and of the start of a longer one. */
const SHOWN = { all: 6000, whole: 3000, start: 500 };
const MAX_FILES_SHOWN = 12;
const MAX_FILES_NAMED = 60;
/** A larger file is not unpacked just to show its start. */
const MAX_BYTES_READ = 2 ** 20;
const AS_TEXT = ', a binary file, as text';
const SKILL_CHARACTERS = 4000;

/** The inputs as a small model is shown them, since it often never opens one: whole if short, or else their start. */
export async function showInputs(inputs: readonly InputFile[]): Promise<string> {
  const shown: string[] = [];
  const named: string[] = [];
  for (const input of inputs) {
    const room = SHOWN.all - sum(shown.map(({ length }) => length));
    if (inputs.length > MAX_FILES_SHOWN || input.size > MAX_BYTES_READ || room < SHOWN.start)
      named.push(input.path);
    else shown.push(await showInput(input, Math.min(room, SHOWN.whole)));
  }
  if (named.length) shown.push(`Files that are not shown here: ${listed(named, MAX_FILES_NAMED)}`);
  return shown.join('\n\n');
}

async function showInput(input: InputFile, room: number): Promise<string> {
  const bytes = input.read();
  const text = documentText(await readDocument(input.path, bytes));
  const title = bytes.includes(0) ? input.path + AS_TEXT : input.path;
  if (text.length <= room) return `${title}:\n${fenced(text)}`;
  const start = text.slice(0, SHOWN.start).replace(/\n.*$/, '').toWellFormed();
  const lines = counted(text.trimEnd().split('\n').length, 'line');
  return `${title} has ${lines}, too many to show. A program must read it. It begins:\n${fenced(start)}`;
}

/** Whether the agent needed no call to see this input. */
export function isShownWhole(opening: string, path: string): boolean {
  return [path, `${path}${AS_TEXT}`].some((title) => opening.includes(`\n${title}:\n\`\`\``));
}

/** The skills' own text, as far as there is room, since a small model that is told to load one loses its way. */
export function showSkills(skills: readonly Skill[], prompts: Prompts): { text: string; marks: Mark[] } {
  const marks: Mark[] = [];
  let room = SKILL_CHARACTERS;
  const parts = skills.map(({ description: when, body, path }) => {
    if (body.length > room) return prompts.render('agent/constrained/skill-file', { when, path });
    room -= body.length;
    marks.push({ kind: 'skill', path });
    return prompts.render('agent/constrained/skill', { when, body: body.trim() });
  });
  return { text: parts.join('\n\n'), marks };
}
