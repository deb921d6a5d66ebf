import { definitionsOf, skillProblems, subagentProblems } from './definitions.pure.ts';
import type { Harness } from './harness.pure.ts';
import { readHooks } from './hooks.pure.ts';
import { pathProblems } from './paths.pure.ts';
import type { Problem } from './problem.pure.ts';
import { scriptReferenceProblems } from './script-references.pure.ts';
import { alwaysOnSize, componentOf, componentsOf, HOOKS_PATH, type Surface } from './surface.pure.ts';
import { danglingTriggers, triggerProblems } from './triggers.pure.ts';

/** Each plugin runs in a worker of its own. */
const MAX_PLUGINS = 16;

/** Every problem that shows without running anything. `proveLoads` finds the rest. */
export function validate(surface: Surface, harness: Harness): Problem[] {
  const skills = definitionsOf(surface, harness, 'skill');
  const subagents = definitionsOf(surface, harness, 'subagent');
  const prose = [...surface.alwaysOn, ...[...skills, ...subagents].map(({ path }) => path)];
  return [
    ...pathProblems(surface, harness),
    ...blankProblems(surface, harness),
    ...budgetProblems(surface, harness),
    ...skills.flatMap((skill) => skillProblems(surface, skill)),
    ...triggerProblems(surface, harness, skills),
    ...danglingTriggers(surface, harness, skills),
    ...subagents.flatMap((subagent) => subagentProblems(surface, subagent)),
    ...prose.flatMap((path) => scriptReferenceProblems(harness, path)),
    ...pluginCountProblems(surface, harness),
    ...(componentOf(surface, HOOKS_PATH) ? readHooks(harness).problems : []),
  ];
}

function blankProblems(surface: Surface, harness: Harness): Problem[] {
  if (surface.mayBeBlank) return [];
  const message = `${surface.title} needs this file, and it is missing or blank. Write the agent's instructions in it.`;
  return surface.alwaysOn
    .filter((path) => !harness.get(path)?.trim())
    .map((path) => ({ path, line: 1, rule: 'blank', message }));
}

function budgetProblems(surface: Surface, harness: Harness): Problem[] {
  const size = alwaysOnSize(surface, harness);
  const excess = size - surface.alwaysOnCap;
  if (excess <= 0) return [];

  const textOf = (path: string): string => harness.get(path) ?? '';
  const path = surface.alwaysOn.reduce((a, b) => (textOf(b).length > textOf(a).length ? b : a));
  const fitting = Array.from(textOf(path)).slice(0, -excess).join('');
  const message = `The always-on text has ${size} characters, and the limit is ${surface.alwaysOnCap}. Cut at least ${excess}, or move detail into a skill.`;
  return [{ path, line: fitting.split('\n').length, rule: 'budget', message }];
}

function pluginCountProblems(surface: Surface, harness: Harness): Problem[] {
  const extra = componentsOf(surface, harness).filter(({ kind }) => kind === 'plugin')[MAX_PLUGINS];
  const message = `A harness may have at most ${MAX_PLUGINS} plugins. Merge some of them into one file.`;
  return extra ? [{ path: extra.root, line: 1, rule: 'limit', message }] : [];
}
