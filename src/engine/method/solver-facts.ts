import { describePython } from '../executors/builtin/libraries.ts';
import type { Workplace } from '../executors/executor.ts';
import { readRequest } from '../models/recording.ts';
import { clip } from '../text.pure.ts';
import type { Observed } from './observe.ts';
import type { TaskRun } from './task-run.ts';

const DESCRIPTION_LIMIT = 300;

/** What an editor must know of the agent that it writes for: its limits, and what its Python can import. */
export async function solverLimits(
  { study, task }: TaskRun,
  { sandbox, signal }: Workplace,
): Promise<string> {
  const { turns, seconds } = study.limits.rollout;
  // A stage's sandbox has the solver's image, unless the task brings its own.
  const python = task.workspace.container ? '' : await describePython(sandbox, signal);
  return `A run ends after ${turns} turns or ${seconds} seconds. ${python}`.trim();
}

/** The tools and the whole system prompt that the agent had in `rollout`. */
export function solverSetup({ study }: TaskRun, rollout: Observed | undefined): string {
  const call = rollout?.steps.find(({ modelCall }) => modelCall !== undefined)?.modelCall;
  if (!rollout || call === undefined) return 'The agent has not run yet.\n';
  const { tools, messages } = readRequest(study.store, call);
  const system = rollout.steps.find(({ kind }) => kind === 'system')?.text ?? messages[0]?.content ?? '';
  const list = tools.map(({ name, description }) => `- ${name}: ${clip(description, DESCRIPTION_LIMIT)}`);
  return [
    ...(list.length ? [`# The agent's tools\n\n${list.join('\n')}`] : []),
    `# Its system prompt in ${rollout.label}\n\n${system}\n`,
  ].join('\n\n');
}
