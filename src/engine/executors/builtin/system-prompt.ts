import type { Harness } from '../../harness/harness.pure.ts';
import { alwaysOnText, scriptsOf, skillsOf, subagentsOf } from '../../harness/install.ts';
import { SURFACES } from '../../harness/surface.pure.ts';
import { withoutTriggers } from '../../harness/triggers.pure.ts';
import type { Prompts } from '../prompts.ts';

/** What the built-in solver is told before its task. A subagent's `role` takes the place of the list of subagents. */
export function systemPrompt(harness: Harness, prompts: Prompts, role?: string): string {
  const described = ({ name, description }: { name: string; description: string }): string =>
    `${name}: ${description}`;
  return joined([
    alwaysOnText(harness),
    index(prompts, 'skills', skillsOf(harness).map(described)),
    scriptIndex(harness, prompts),
    role ?? index(prompts, 'subagents', subagentsOf(harness).map(described)),
    prompts.render('agent/environment'),
  ]);
}

/** The same with constrained tools. The skills then come with the task, so nothing says to load one. */
export function constrainedPrompt(harness: Harness, prompts: Prompts, python: string): string {
  const names = skillsOf(harness).map(({ name }) => name);
  return joined([
    alwaysOnText(withoutTriggers(SURFACES.opencode, harness, names)),
    scriptIndex(harness, prompts),
    prompts.render('agent/constrained/environment', { python }),
  ]);
}

function scriptIndex(harness: Harness, prompts: Prompts): string {
  const entries = scriptsOf(harness).map(({ path, summary }) => (summary ? `${path}: ${summary}` : path));
  return index(prompts, 'scripts', entries);
}

function index(prompts: Prompts, name: string, entries: string[]): string {
  if (entries.length === 0) return '';
  return prompts.render(`agent/${name}`, { list: entries.map((entry) => `- ${entry}`).join('\n') });
}

function joined(sections: string[]): string {
  return sections
    .map((section) => section.trim())
    .filter(Boolean)
    .join('\n\n');
}
