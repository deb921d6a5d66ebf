import { changedFiles } from '../../harness/diff.ts';
import type { Harness } from '../../harness/harness.pure.ts';
import { pinOver } from '../../harness/pins.pure.ts';
import { componentsOf, type Surface } from '../../harness/surface.pure.ts';
import { withoutTriggers } from '../../harness/triggers.pure.ts';

/** What a one-shot editor can do. The model gives the substance, and the files are laid out for it. */
export interface Edits {
  remove: string[];
  take: Change[];
  skills: { name: string; when: string; steps: string[] }[];
  scripts: { name: string; purpose: string; python: string }[];
  rules: string[];
}

/** What a candidate or an earlier task made of a harness. */
export interface Change {
  before: Harness;
  after: Harness;
}

const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

function slug(name: string, dash: string): string {
  const words = name
    .toLowerCase()
    .replace(/\.(py|md)$/, '')
    .match(/[a-z0-9]+/g);
  return words?.slice(0, 6).join(dash) ?? 'unnamed';
}

export function withEdits(
  surface: Surface,
  original: Harness,
  edits: Edits,
  pins: readonly string[],
): Harness {
  const removed = componentsOf(surface, original).filter(({ root }) => edits.remove.includes(root));
  const harness = new Map(
    withoutTriggers(
      surface,
      original,
      removed.map(({ name }) => name),
    ),
  );
  for (const path of removed.flatMap(({ paths }) => paths)) harness.delete(path);

  const addLines = (path: string, lines: string[]): void => {
    const text = harness.get(path) ?? '';
    const present = new Set(text.split('\n'));
    const fresh = [...new Set(lines)].filter((line) => line.trim() && !present.has(line));
    if (fresh.length) harness.set(path, `${[text.trimEnd(), ...fresh].filter(Boolean).join('\n')}\n`);
  };

  for (const { before, after } of edits.take) {
    for (const { path } of changedFiles(before, after).filter(({ path }) => !pinOver(pins, path))) {
      const [was, is] = [before.get(path), after.get(path)];
      if (is === undefined) harness.delete(path);
      else if (!surface.alwaysOn.includes(path) || harness.get(path) === was) harness.set(path, is);
      // Two changes of one always-on file each keep the lines that they added.
      else
        addLines(
          path,
          is.split('\n').filter((line) => !was?.split('\n').includes(line)),
        );
    }
  }

  for (const { name: given, when, steps } of edits.skills) {
    const name = slug(given, '-');
    const body = steps.map((step, index) => `${index + 1}. ${step.replace(/^\d+[.)]\s+/, '')}`).join('\n');
    const frontmatter = `---\nname: ${name}\ndescription: ${JSON.stringify(oneLine(when))}\n---`;
    harness.set(`${surface.skillsFolder}/${name}/SKILL.md`, `${frontmatter}\n\n${body}\n`);
  }
  for (const { name, purpose, python } of edits.scripts) {
    const docstring = oneLine(purpose).replace(/["\\]/g, "'");
    const code = python.replace(/^```\w*\n|\n```$/g, '');
    harness.set(`scripts/${slug(name, '_')}.py`, `"""${docstring}"""\n\n${code}\n`);
  }
  const rulesFile = [surface.trigger.path, ...surface.alwaysOn].find((path) => !pinOver(pins, path));
  addLines(
    rulesFile ?? surface.trigger.path,
    edits.rules.map((rule) => `- ${oneLine(rule).replace(/^- /, '')}`),
  );
  return harness;
}
