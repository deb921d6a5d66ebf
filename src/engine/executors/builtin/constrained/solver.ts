import type { Harness } from '../../../harness/harness.pure.ts';
import { skillsOf, subagentsOf } from '../../../harness/install.ts';
import type { Ending, Workplace } from '../../executor.ts';
import type { Agent } from '../loop.ts';
import { runConstrained } from './loop.ts';
import { isShownWhole, showInputs, showSkills } from './opening.ts';

const NAMED_OUTPUT = /(?<![\w/])output\/[\w./-]*\w\.\w+/g;

/** Gives a small model its task, then the inputs, then the skills, so that edited harnesses share a cached prefix. */
export async function solveConstrained(
  agent: Agent,
  harness: Harness,
  workplace: Workplace,
): Promise<Ending> {
  const { prompts, recorder } = workplace;
  if (subagentsOf(harness).length > 0)
    recorder.add({ kind: 'notice', text: 'With constrained tools, the subagents are not offered.' });
  const deliverables = [...new Set(agent.prompt.match(NAMED_OUTPUT))];
  const skills = showSkills(skillsOf(harness), prompts);
  const inputs = workplace.inputs();
  const shown = `${agent.prompt.trim()}\n\n${await showInputs(inputs)}`.trim();
  // Told to reason only in the system text, a small model guesses at once. Offered a program, it always writes
  // one, and gets more wrong that way than by reading what it can see.
  const seesAll = inputs.every(({ path }) => isShownWhole(shown, path));
  const begin = prompts.render(`agent/constrained/${seesAll ? 'begin' : 'begin-program'}`, {
    deliverable: deliverables[0] ?? 'the file that is asked for',
  });
  const prompt = [shown, begin, skills.text].filter(Boolean).join('\n\n');
  return runConstrained({ ...agent, prompt, promptMarks: skills.marks, deliverables }, workplace);
}
