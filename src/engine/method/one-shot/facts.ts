import { counted, listed } from '../../text.pure.ts';
import { agreeing } from '../agreement.ts';
import { callsOf, quote, unopened } from '../brief.ts';
import { type Extract, extractInputs, inputPaths, type Observed } from '../observe.ts';
import type { TaskRun } from '../task-run.ts';
import type { Section } from './sections.ts';

/** What a small model is shown in place of the steps, in which it finds nothing but the task's content. */
export async function factsSection(run: TaskRun, rollouts: readonly Observed[]): Promise<Section> {
  const inputs = inputPaths(run);
  const lines = rollouts.map((rollout) => `- ${rollout.label}: ${factsOf(rollout, inputs).join(' ')}`);
  const delivered = rollouts.filter(({ extracts }) => extracts.length > 0);
  const groups = await agreeing(run.study.store, delivered);
  for (const group of groups.filter(({ length }) => length > 1))
    lines.push(`- ${listed(group.map(({ label }) => label))} delivered the same.`);
  if (groups.length > 1) lines.push(`- The runs gave ${groups.length} different results.`);
  return { title: 'What happened', text: lines.join('\n') };
}

/** The kind of work, with nothing of its content. */
export async function shapeSection(run: TaskRun, rollouts: readonly Observed[]): Promise<Section> {
  const sized = ({ path, text }: Extract): string => {
    const numbers = text.match(/\d[\d,.:]*/g)?.length ?? 0;
    return `${path} (${counted(text.trim().split('\n').length, 'line')}, ${counted(numbers, 'number')})`;
  };
  const inputs = run.task.workspace.project ? 'a project' : listed((await extractInputs(run)).map(sized));
  const delivered = rollouts.find(({ extracts }) => extracts.length > 0)?.extracts ?? [];
  return {
    title: 'The task',
    text: `Its inputs: ${inputs || 'none'}.\nWhat was delivered: ${listed(delivered.map(sized)) || 'nothing'}.`,
  };
}

function factsOf(rollout: Observed, inputs: readonly string[]): string[] {
  const calls = callsOf(rollout);
  const failures = calls.filter(({ failed }) => failed);
  const lastLine = ({ output = '' }: (typeof calls)[number]): string =>
    output.split('\n').findLast((line) => line.trim() && !line.startsWith('[')) ?? output;
  const [failure] = failures;
  return [
    ...(rollout.extracts.length ? [] : ['It delivered nothing.']),
    ...(rollout.objection ? [`Its result is faulty: ${rollout.objection}.`] : []),
    ...(rollout.error ? [rollout.error] : []),
    ...unopened(rollout, calls, inputs),
    ...(failure
      ? [`${counted(failures.length, 'command')} failed, first with ${quote(lastLine(failure))}.`]
      : []),
    calls.some(({ tool }) => tool !== 'write')
      ? 'It ran a program.'
      : 'It worked everything out in its head, and checked nothing.',
  ];
}
