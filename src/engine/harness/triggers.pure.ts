import { definitionsOf, type Definition } from './definitions.pure.ts';
import type { Harness } from './harness.pure.ts';
import { pinOver } from './pins.pure.ts';
import { applyEdits, type Edit, type Problem } from './problem.pure.ts';
import { alwaysOnSize, visibleText, type Surface } from './surface.pure.ts';

/**
 * Adds a line to the always-on text for each skill that it never names, as far as the cap allows.
 * If the surface's usual file is pinned, another always-on file takes the lines.
 */
export function autotrigger(surface: Surface, harness: Harness, pins: readonly string[] = []): Harness {
  const target = [surface.trigger.path, ...surface.alwaysOn].find((path) => !pinOver(pins, path));
  if (target === undefined) return harness;

  return definitionsOf(surface, harness, 'skill').reduce((current, skill) => {
    if (visibleText(surface, current).includes(skill.name)) return current;
    const edit = triggerEdit(surface, current, skill, target);
    return edit ? applyEdits(current, [edit]) : current;
  }, harness);
}

/** Takes out the always-on lines that say to load these skills. */
export function withoutTriggers(surface: Surface, harness: Harness, names: readonly string[]): Harness {
  const actions = names.map((name) => actionFor(surface, { name }));
  const isTrigger = (line: string): boolean => actions.some((action) => line.includes(action));
  return new Map(
    Array.from(harness, ([path, text]) => [
      path,
      surface.alwaysOn.includes(path)
        ? text
            .split(/(?<=\n)/)
            .filter((line) => !isTrigger(line))
            .join('')
        : text,
    ]),
  );
}

export function triggerProblems(surface: Surface, harness: Harness, skills: Definition[]): Problem[] {
  const text = visibleText(surface, harness);
  const target = surface.trigger.path;
  return skills
    .filter(({ name }) => !text.includes(name))
    .map((skill) => {
      const edit = triggerEdit(surface, harness, skill, target);
      const full = !edit && skill.description ? ' The always-on text is full, so shorten it first.' : '';
      return {
        path: skill.path,
        line: skill.frontmatter.fields.get('name')?.line ?? 1,
        rule: 'trigger',
        message: `No always-on file names this skill, so the agent is never told to use it. Add a line to ${target} that says when to ${actionFor(surface, skill)}.${full}`,
        ...(edit && { fix: { title: `Add a trigger line to ${target}`, edits: [edit] } }),
      };
    });
}

/** Lines that tell the agent to load a skill which is not there, as after a renaming. */
export function danglingTriggers(surface: Surface, harness: Harness, skills: Definition[]): Problem[] {
  const trigger = new RegExp(surface.trigger.action.replaceAll('.', '\\.').replace('NAME', '([\\w-]+)'));
  const visible = visibleText(surface, harness);
  return surface.alwaysOn.flatMap((path) =>
    (harness.get(path) ?? '').split('\n').flatMap((line, index): Problem | [] => {
      const [action = '', name] = trigger.exec(line) ?? [];
      if (!name || !visible.includes(action) || skills.some((skill) => skill.name === name)) return [];
      const text = withoutTriggers(surface, harness, [name]).get(path) ?? '';
      return {
        path,
        line: index + 1,
        rule: 'trigger',
        message: `This says to ${action}, and there is no such skill. Remove the line, or add the skill.`,
        fix: { title: 'Remove the line', edits: [{ path, text }] },
      };
    }),
  );
}

/** Null if the skill does not say when it applies, or the line would pass the cap. */
function triggerEdit(surface: Surface, harness: Harness, skill: Definition, path: string): Edit | null {
  // Comment marks in a description could hide this line, or the ones before it.
  const condition = skill.description.replace(/<!--|-->/g, ' ').replace(/(?<![.\s])[.\s]+$/, '');
  if (!condition) return null;

  const before = (harness.get(path) ?? '').trimEnd();
  const gap = /(^|\n)- .*$/.test(before) ? '\n' : '\n\n';
  const edit = {
    path,
    text: `${before && before + gap}- ${condition}: ${actionFor(surface, skill)} first.\n`,
  };
  return alwaysOnSize(surface, applyEdits(harness, [edit])) <= surface.alwaysOnCap ? edit : null;
}

function actionFor(surface: Surface, skill: Pick<Definition, 'name'>): string {
  return surface.trigger.action.replace('NAME', skill.name);
}
