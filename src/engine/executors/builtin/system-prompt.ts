import type { Harness } from '../../harness/harness.pure.ts';
import { alwaysOnText, scriptsOf, skillsOf, subagentsOf } from '../../harness/install.ts';
import type { Prompts } from '../prompts.ts';

/** What the built-in solver is told before its task. A subagent's `role` takes the place of the list of subagents. */
export function systemPrompt(harness: Harness, prompts: Prompts, role?: string): string {
  const index = (name: string, entries: string[]): string =>
    entries.length
      ? prompts.render(`agent/${name}`, { list: entries.map((entry) => `- ${entry}`).join('\n') })
      : '';
  const described = ({ name, description }: { name: string; description: string }): string =>
    `${name}: ${description}`;

  return [
    alwaysOnText(harness),
    index('skills', skillsOf(harness).map(described)),
    index(
      'scripts',
      scriptsOf(harness).map(({ path, summary }) => (summary ? `${path}: ${summary}` : path)),
    ),
    role ?? index('subagents', subagentsOf(harness).map(described)),
    prompts.render('agent/environment'),
  ]
    .map((section) => section.trim())
    .filter(Boolean)
    .join('\n\n');
}
