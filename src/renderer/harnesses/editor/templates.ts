import type { Harness } from '../../../engine/harness/harness.pure.ts';
import { applyEdits } from '../../../engine/harness/problem.pure.ts';
import { HOOKS_PATH, type Surface } from '../../../engine/harness/surface.pure.ts';
import { autotrigger } from '../../../engine/harness/triggers.pure.ts';

export interface Template {
  title: string;
  /** What it is good for. */
  purpose: string;
  example: string;
  /** Asks for one line about the component, if the template has a place for it. */
  summary?: { label: string; example: string };
  pathOf(name: string): string;
  textOf(name: string, summary: string): string;
}

/** JSON's strings are YAML's too, so a colon in a description does no harm. */
const scalar = (text: string): string =>
  /^[a-z][\w ,.()/-]* [\w,.()/-]+$/i.test(text) ? text : JSON.stringify(text);

const script = (summary: string): string => `"""${summary.replace(/["\\]/g, '\\$&')}"""

import sys
from pathlib import Path

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "inputs")
for path in sorted(folder.rglob("*")):
    if path.is_file():
        print(path, path.stat().st_size)
`;

const PLUGIN = `export const Plugin = async () => ({
  // Throw to block a call. The model reads the reason.
  'tool.execute.before': async (input, output) => {
    if (input.tool === 'write' && output.args.filePath.includes('inputs/')) {
      throw new Error('Leave the inputs as they are, and write to output/ instead.');
    }
  },
});
`;

const HOOK = { type: 'command', command: "echo 'Read output/ back before you finish.'" };

const SCRIPT_SUMMARY = { label: 'What it does', example: 'Lists each input with its size' };

/** The components that can be added. `skill` is the folder of the skill that is open, if one is. */
export function templatesFor(surface: Surface, skill: string | undefined): Template[] {
  const templates: (Template | false)[] = [
    {
      title: 'Skill',
      purpose: 'A procedure that the agent loads when it applies. A trigger line for it is added too.',
      example: 'check-totals',
      summary: { label: 'When to use it', example: 'When a task asks for totals' },
      pathOf: (name) => `${surface.skillsFolder}/${name}/SKILL.md`,
      textOf: (name, summary) =>
        `---\nname: ${/^[a-z]/.test(name) && !/^(true|false|null)$/.test(name) ? name : `"${name}"`}\ndescription: ${scalar(summary)}\n---\n\n` +
        '1. Look at the inputs before working anything out.\n2. Read the result back, and check it in a second way.\n',
    },
    skill !== undefined && {
      title: 'Script for this skill',
      purpose: 'The agent learns of it from the skill, so say there when to run it.',
      example: 'total',
      summary: SCRIPT_SUMMARY,
      pathOf: (name) => `${skill}/scripts/${name}.py`,
      textOf: (_, summary) => script(summary),
    },
    {
      title: 'Script',
      purpose: 'Python that the agent may run. It is shown the first line of the docstring.',
      example: 'list_inputs',
      summary: SCRIPT_SUMMARY,
      pathOf: (name) => `scripts/${name.replaceAll('-', '_')}.py`,
      textOf: (_, summary) => script(summary),
    },
    {
      title: 'Subagent',
      purpose: 'A second agent with a fresh context, which the first can hand work to.',
      example: 'reviewer',
      summary: { label: 'What to hand to it', example: 'Checks the deliverables against the task' },
      pathOf: (name) => `sub_agents/${name}/AGENT.md`,
      textOf: (_, summary) =>
        `---\ndescription: ${scalar(summary)}\n${surface.subagentNeedsMode ? 'mode: subagent\n' : ''}---\n\n` +
        'Do only what you are asked. Reply with what you found, and how you know.\n',
    },
    surface.name === 'opencode'
      ? {
          title: 'Plugin',
          purpose: 'Code that runs around each tool call, whatever the model decides.',
          example: 'protect-inputs',
          pathOf: (name) => `plugin/${name}.ts`,
          textOf: () => PLUGIN,
        }
      : {
          title: 'Hooks',
          purpose: 'Commands that Codex runs at set events, whatever the model decides.',
          example: '',
          pathOf: () => HOOKS_PATH,
          textOf: () => `${JSON.stringify({ hooks: { SessionStart: [{ hooks: [HOOK] }] } }, null, 2)}\n`,
        },
  ];
  return templates.filter((template) => template !== false);
}

/** A name as it may stand in a path. */
export function slug(typed: string): string {
  return typed
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}|\.(py|ts|md)\s*$/gu, '')
    .replace(/[^a-z0-9_-]+/g, '-')
    .replace(/^-+|-+$/g, '');
}

export function withComponent(surface: Surface, harness: Harness, path: string, text: string): Harness {
  const added = applyEdits(harness, [{ path, text }]);
  return path.endsWith('/SKILL.md') ? autotrigger(surface, added) : added;
}
