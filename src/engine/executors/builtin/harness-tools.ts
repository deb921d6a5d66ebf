import { z } from 'zod';
import type { Skill, Subagent } from '../../harness/install.ts';
import type { Plugins, ToolArgs } from '../../harness/plugins.ts';
import type { Mark } from '../../trajectory/step.pure.ts';
import type { Ending } from '../executor.ts';
import { hookMarks } from '../marks.ts';
import { type CallContext, defineTool, failure, type Tool } from './tool.ts';

const namesOf = (entries: readonly { name: string }[]): string => entries.map(({ name }) => name).join(', ');

export function skillTool(skills: readonly Skill[]): Tool {
  return defineTool({
    name: 'skill',
    description: "Load a skill's instructions.",
    args: z.object({ name: z.string().meta({ enum: skills.map(({ name }) => name) }) }),
    run({ name }) {
      const skill = skills.find((candidate) => candidate.name === name);
      if (!skill) return failure(`There is no such skill. The skills are: ${namesOf(skills)}.`);
      const scripts = skill.scripts.length ? `\n\nIts scripts: ${skill.scripts.join(', ')}` : '';
      return { output: skill.body.trim() + scripts, marks: [{ kind: 'skill', path: skill.path }] };
    },
  });
}

export function taskTool(
  subagents: readonly Subagent[],
  start: (subagent: Subagent, prompt: string, context: CallContext) => Promise<Ending>,
): Tool {
  return defineTool({
    name: 'task',
    description: 'Hand a job to a subagent. It shares your files but not your conversation.',
    args: z.object({
      agent: z.string().meta({ enum: subagents.map(({ name }) => name) }),
      prompt: z.string().min(1),
    }),
    async run({ agent, prompt }, context) {
      const subagent = subagents.find(({ name }) => name === agent);
      if (!subagent) return failure(`There is no such subagent. The subagents are: ${namesOf(subagents)}.`);
      const { how, text } = await start(subagent, prompt, context);
      return { output: text, failed: how !== 'finished', marks: [{ kind: 'subagent', path: subagent.path }] };
    },
  });
}

/** The tool as a harness has it: its plugins run around each call, and the components it uses are marked. */
export function harnessed(tool: Tool, plugins: Plugins, marksOf: (args: ToolArgs) => Mark[]): Tool {
  const { name } = tool.declaration;
  return {
    ...tool,
    async run(given, context) {
      const timed = async <T>(hook: Promise<T>, started = performance.now()): Promise<T> =>
        hook.finally(() => context.allowance.charge(performance.now() - started));

      const { args, blocked, fired } = await timed(plugins.before(name, context.place, given));
      if (blocked !== null) return { ...failure(blocked), marks: hookMarks(fired) };

      const result = await tool.run(args, context);
      // As in OpenCode, a tool that failed is not passed on, but a command that failed is.
      const after =
        result.failed && name !== 'bash'
          ? { output: result.output, threw: false, fired: [] }
          : await timed(plugins.after(name, context.place, args, result.output));
      const marks = [...(result.marks ?? []), ...marksOf(args), ...hookMarks([...fired, ...after.fired])];
      return { ...result, output: after.output, failed: after.threw || result.failed, marks };
    },
  };
}
