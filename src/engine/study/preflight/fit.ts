import { InputError } from '../../errors.ts';
import { systemPrompt } from '../../executors/builtin/system-prompt.ts';
import { WORKSPACE_TOOLS } from '../../executors/builtin/workspace-tools.ts';
import { EXECUTORS } from '../../executors/executors.ts';
import { requireContext } from '../../executors/programs/setup.ts';
import { Prompts } from '../../executors/prompts.ts';
import { SURFACES, visibleText } from '../../harness/surface.pure.ts';
import { INSTRUCTION_TOKENS } from '../../method/one-shot/run.ts';
import { contextRemedy } from '../../models/preflight/preflight.ts';
import type { Profiles } from '../../models/profile.pure.ts';
import type { Role } from '../../models/recording.ts';
import { tokensIn } from '../../models/tokens.ts';
import type { Plan } from '../plan.ts';
import { providerOf } from '../roles.ts';
import { workloadOf } from '../workload.ts';

/** The least that a reply needs. */
const REPLY_TOKENS = 256;

/** Throws if the part of some prompt that is never trimmed would not fit its model's context. */
export async function checkFit(plan: Plan, profiles: Profiles): Promise<void> {
  const { setup, runs } = plan;
  const prompts = await Prompts.pinned(plan.prompts ?? new Map());
  const tokensOf = (...names: string[]): number =>
    tokensIn(names.map((name) => prompts.files.get(`${name}.md`)).join(''));
  const tasks = new Set(runs.map(({ task }) => task));
  const longest = Array.from(tasks, ({ id, prompt }) => ({ id, tokens: tokensIn(prompt) })).reduce((a, b) =>
    b.tokens > a.tokens ? b : a,
  );
  requireContext(EXECUTORS[setup.spec.executor], profiles[setup.models.solver]?.context);
  const { surface } = EXECUTORS[setup.spec.executor];
  const task = { [`the task ${longest.id}`]: longest.tokens };
  const tools = { tools: tokensIn(JSON.stringify(WORKSPACE_TOOLS.map(({ declaration }) => declaration))) };

  function check(role: Role, parts: Record<string, number>): void {
    const name = setup.models[role];
    const context = profiles[name]?.context ?? Infinity;
    const entries = Object.entries({ ...parts, 'a reply': REPLY_TOKENS });
    const total = entries.reduce((sum, [, tokens]) => sum + tokens, 0);
    if (total <= context) return;
    const { settings } = providerOf(setup, name);
    throw new InputError(
      `The ${role}'s prompt cannot fit: it needs about ${total} tokens, and the context of ${name} holds ${context}. ` +
        `That is ${entries.map(([part, tokens]) => `${tokens} for ${part}`).join(', ')}. ${contextRemedy(settings)}`,
    );
  }

  for (const harness of new Set(runs.map((run) => run.harness))) {
    const system =
      surface === 'opencode' ? systemPrompt(harness, prompts) : visibleText(SURFACES[surface], harness);
    check('solver', { ...task, 'the harness': tokensIn(system), ...tools });
  }

  const { stages, selections, reflections } = workloadOf(plan).jobs;
  const used = [
    ['improver', 'edit', stages],
    ['selector', 'select', selections],
    ['reflector', 'reflect', reflections],
  ] as const;
  for (const [role, stage] of used.filter(([, , count]) => count > 0)) {
    if (profiles[setup.models[role]]?.stages === 'one-shot') {
      check(role, {
        ...task,
        instructions: tokensOf('stage/one-shot/system', `stage/one-shot/${stage}`) + INSTRUCTION_TOKENS,
      });
    } else {
      const more = stage === 'edit' ? [`surface/${surface}`, 'stage/invariant'] : [];
      check(role, { instructions: tokensOf('stage/system', `stage/${stage}`, ...more), ...tools });
    }
  }
}
