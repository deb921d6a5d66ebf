import type { Harness } from '../../harness/harness.pure.ts';
import { skillsOf, subagentsOf } from '../../harness/install.ts';
import { componentsOf, SURFACES, visibleText } from '../../harness/surface.pure.ts';
import type { ChatRequest } from '../../models/chat.ts';
import { listed } from '../../text.pure.ts';
import type { Driver } from './driver.ts';
import type { Journal } from './journal.ts';

export interface Loading {
  /** A line for each component that did not load. Both programs skip such a one in silence. */
  missing: string[];
  warning: string | null;
}

/** Looks for each component of the harness in a program's first request, or in the journal. */
export function loadingOf(driver: Driver, harness: Harness, request: ChatRequest, journal: Journal): Loading {
  const surface = SURFACES[driver.name];
  const prompt = request.messages.map(({ content }) => content).join('\n');
  const tools = request.tools
    .map(({ description, parameters }) => description + JSON.stringify(parameters))
    .join();
  const skills = skillsOf(harness, surface);
  const missing: string[] = [];
  const miss = (path: string, why: string): number =>
    missing.push(`${path} did not load in ${surface.title}: ${why}`);

  for (const { kind, root } of componentsOf(surface, harness)) {
    if (kind !== 'plugin' || journal.has('loaded', root)) continue;
    const [broke] = journal.take((entry) => entry.kind === 'broke' && entry.path === root);
    miss(root, broke?.text ?? 'it was never run. Look for a field that the program does not accept.');
  }
  for (const { name, path } of subagentsOf(harness, surface)) {
    if (!tools.includes(driver.listing.subagent(name))) miss(path, 'the model is not offered this subagent.');
  }
  // An OpenCode plugin may rewrite the prompt as it likes.
  if (surface.name === 'opencode' && journal.has('fired')) return { missing, warning: null };

  if (!prompt.includes(visibleText(surface, harness))) {
    miss(surface.alwaysOn[0], 'the prompt does not hold the whole always-on text.');
  }
  for (const { name, path } of skills) {
    if (!prompt.includes(driver.listing.skill(name))) {
      miss(path, 'the prompt does not list this skill. Keep its frontmatter to a name and a description.');
    }
  }
  const cut =
    surface.name === 'codex' ? skills.filter(({ description }) => !prompt.includes(description)) : [];
  const warning = `To save context, Codex shortened the description of: ${listed(cut.map(({ name }) => name))}.`;
  return { missing, warning: cut.length ? warning : null };
}
