import type { ScriptedTurn } from '../../src/engine/models/scripted/script.ts';
import type { Store } from '../../src/engine/store/store.ts';
import { readSteps } from '../../src/engine/trajectory/steps.ts';
import { type Asked, call, ranStudy, type StudyOptions, tasks } from '../support/study.ts';

const skill = '---\nname: totals\ndescription: When a task asks for totals\n---\nSKILL-BODY\n';
const subagent = (name: string) =>
  `---\ndescription: Does the ${name}'s work\nmode: subagent\ntools: Read, Bash\n---\nROLE-${name}\n`;
const shared = {
  'scripts/stamp.py': '"""Prints a stamp."""\nprint("SCRIPT-RAN")\n',
  'sub_agents/checker/AGENT.md': subagent('checker'),
  'sub_agents/counter/AGENT.md': subagent('counter'),
};
const hook = (command: string) => [{ hooks: [{ type: 'command', command }] }];

/** What differs between the two programs, for tests that hold both to the same. */
export const PROGRAMS = {
  opencode: {
    skills: 'skills',
    hooks: 'plugin/guard.ts',
    alwaysOn: ['ON-SYSTEM', 'ON-GUARDRAILS', 'ON-TOOLS', 'ON-MEMORY'],
    shell: (command: string) => call('bash', { command, description: 'Run' }),
    loadSkill: call('skill', { name: 'totals' }),
    create: (filePath: string, content: string) => call('write', { filePath, content }),
    delegate: (subagent_type: string, prompt: string) =>
      call('task', { description: 'Job', prompt, subagent_type }),
    /** The turn that goes back to the subagent that `last` tells of. */
    follow: ({ last }: Asked) =>
      call('task', {
        description: 'Job',
        prompt: 'Again.',
        subagent_type: 'counter',
        task_id: /id_\w+/.exec(last)?.[0],
      }),
    harness: {
      ...shared,
      'systemprompt.md': 'ON-SYSTEM <!-- UNSEEN -->',
      'guardrails.md': 'ON-GUARDRAILS Load the totals skill.',
      'tool_descriptions/tool_guidance.md': 'ON-TOOLS',
      'LongTermMEMORY.md': 'ON-MEMORY',
      'skills/totals/SKILL.md': skill,
      'skills/totals/scripts/total.py': 'print("SKILL-SCRIPT-RAN")\n',
      'plugin/guard.ts': `export const Guard = async () => ({
        'experimental.chat.system.transform': async (_, output) => { output.system.push('HOOK-START') },
        'tool.execute.before': async (_, { args }) => { if (args.command?.includes('forbidden')) throw new Error('HOOK-BLOCKED') },
      });`,
    },
  },
  codex: {
    skills: '.agents/skills',
    hooks: '.codex/hooks.json',
    alwaysOn: ['ON-AGENTS'],
    shell: (cmd: string) => call('exec_command', { cmd, yield_time_ms: 30_000 }),
    loadSkill: call('exec_command', { cmd: 'cat .agents/skills/totals/SKILL.md' }),
    create: (path: string, content: string) =>
      call('apply_patch', { patch: `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch` }),
    delegate: (agent_type: string, message: string) => call('spawn_agent', { message, agent_type }),
    follow: ({ last }: Asked) =>
      call('wait_agent', { targets: [/id_\w+/.exec(last)?.[0]], timeout_ms: 100_000 }),
    harness: {
      ...shared,
      'AGENTS.md': 'ON-AGENTS Read the totals skill.',
      '.agents/skills/totals/SKILL.md': skill,
      '.agents/skills/totals/scripts/total.py': 'print("SKILL-SCRIPT-RAN")\n',
      '.codex/hooks.json': JSON.stringify({
        hooks: {
          SessionStart: hook('echo HOOK-START'),
          PreToolUse: hook("if grep -q 'forbidden'; then echo HOOK-BLOCKED >&2; exit 2; fi"),
        },
      }),
    },
  },
};

export type ProgramName = keyof typeof PROGRAMS;

export const together = (...turns: ScriptedTurn[]): ScriptedTurn => ({
  calls: turns.flatMap((turn) => turn.calls ?? []),
});

/** A study in Docker. By default it is one base rollout. */
export function studyOn(executor: string, options: StudyOptions & { harness?: Record<string, string> }) {
  const { harness, files, spec } = options;
  const harnessFiles = Object.entries(harness ?? {}).map(([path, text]) => [`base/${path}`, text]);
  return ranStudy({
    ...options,
    files: { ...tasks('d/t1'), ...Object.fromEntries(harnessFiles), ...files },
    spec: {
      executor,
      arms: ['base'],
      k: 1,
      sandbox: { type: 'docker' },
      harness: harness && './base',
      ...spec,
    },
  });
}

/** The steps of each attempt at a rollout, oldest first. */
export function attemptsAt(store: Store, label = 'base1') {
  return store
    .all<{ trajectory: string }>(
      `SELECT trajectory FROM attempts a JOIN jobs j ON j.id = a.job WHERE kind = 'rollout' AND label = ? ORDER BY a.id`,
      label,
    )
    .map(({ trajectory }) => readSteps(store, trajectory));
}
