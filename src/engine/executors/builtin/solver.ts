import type { Harness } from '../../harness/harness.pure.ts';
import { skillsOf, subagentsOf, workspaceFiles } from '../../harness/install.ts';
import { loadPlugins, PluginError } from '../../harness/plugins.ts';
import { SURFACES } from '../../harness/surface.pure.ts';
import type { Ending, Executor, Workplace } from '../executor.ts';
import { hookMarks, marksIn } from '../marks.ts';
import { solveConstrained } from './constrained/solver.ts';
import { missingDeliverables } from './deliverables.ts';
import { harnessed, skillTool, taskTool } from './harness-tools.ts';
import { describePython } from './libraries.ts';
import { type Agent, runAgent } from './loop.ts';
import { constrainedPrompt, systemPrompt } from './system-prompt.ts';
import type { Tool } from './tool.ts';
import { WORKSPACE_TOOLS } from './workspace-tools.ts';

/** Tackroom's own agent loop, on the OpenCode surface. */
export const builtin: Executor = {
  name: 'builtin',
  surface: 'opencode',
  async run(task, harness, workplace) {
    try {
      return await solve(task, harness, workplace);
    } catch (error) {
      if (!(error instanceof PluginError)) throw error;
      workplace.recorder.add({ kind: 'notice', text: error.message, failed: true });
      return { how: 'failed', text: error.message };
    }
  },
};

async function solve(task: string, harness: Harness, workplace: Workplace): Promise<Ending> {
  const { sandbox, prompts } = workplace;
  await sandbox.write(workspaceFiles(harness));
  await sandbox.changes();
  const plugins = await loadPlugins(harness, sandbox);

  const equip = (tool: Tool): Tool =>
    harnessed(tool, plugins, ({ command, path }) => {
      const { name } = tool.declaration;
      const named = name === 'read' ? path : command;
      return typeof named === 'string' ? marksIn(SURFACES.opencode, harness, named, name === 'bash') : [];
    });

  async function equipped(agent: Omit<Agent, 'system' | 'systemMarks'>, system: string): Promise<Agent> {
    const { text, fired } = await plugins.system(system, agent.name);
    return { ...agent, tools: agent.tools.map(equip), system: text, systemMarks: hookMarks(fired) };
  }

  if (workplace.profile.tools === 'constrained') {
    const system = constrainedPrompt(harness, prompts, await describePython(sandbox, workplace.signal));
    const agent = await equipped({ name: 'main', prompt: task, tools: WORKSPACE_TOOLS }, system);
    return solveConstrained(agent, harness, workplace);
  }

  const start = async (agent: Omit<Agent, 'system' | 'systemMarks'>, role?: string): Promise<Ending> =>
    runAgent(await equipped(agent, systemPrompt(harness, prompts, role)), workplace);
  const [skills, subagents] = [skillsOf(harness), subagentsOf(harness)];
  const tools = skills.length ? [...WORKSPACE_TOOLS, skillTool(skills)] : WORKSPACE_TOOLS;
  // A subagent gets no `task` tool, so they nest one deep.
  const delegate = taskTool(subagents, (subagent, prompt, { place, seq }) =>
    start({ name: place, prompt, tools, parent: seq }, subagent.prompt),
  );
  return start({
    name: 'main',
    prompt: task,
    tools: subagents.length ? [...tools, delegate] : tools,
    reminder: async () =>
      (await missingDeliverables(workplace)).length ? prompts.render('agent/no-deliverable') : null,
  });
}
