import { distance } from 'fastest-levenshtein';
import { pathsOf, type Harness } from './harness.pure.ts';
import type { Problem } from './problem.pure.ts';
import { componentOf, componentsOf, HOOKS_PATH, type Surface } from './surface.pure.ts';

/** Files that the surface has no place for, and skill folders that define no skill. */
export function pathProblems(surface: Surface, harness: Harness): Problem[] {
  const strays = pathsOf(harness)
    .filter((path) => !componentOf(surface, path))
    .map((path) => ({ path, meant: meantPath(surface, path) }));
  const misplaced = new Set(strays.map(({ meant }) => meant));

  const headless = componentsOf(surface, harness)
    .filter(({ kind }) => kind === 'skill')
    .map(({ root, paths }) => ({ missing: `${root}/SKILL.md`, path: paths[0] ?? root }))
    .filter(({ missing }) => !harness.has(missing) && !misplaced.has(missing));

  return [
    ...strays.map(({ path, meant }) => offSurface(surface, harness, path, meant)),
    ...headless.map(({ missing, path }): Problem => ({
      path,
      line: 1,
      rule: 'missing-skill',
      message: `This skill folder has no SKILL.md, so the skill does not exist. Write ${missing}, or remove the folder.`,
    })),
  ];
}

function offSurface(surface: Surface, harness: Harness, path: string, meant: string | undefined): Problem {
  const problem = { path, line: 1, rule: 'off-surface' } as const;
  const cause = `${surface.title} would ignore this file.`;
  if (meant === undefined) {
    const places = surface.places.map(({ template }) => template).join(', ');
    return {
      ...problem,
      message: `${cause} Remove it, or move its content to one of: ${places}. NAME is lower-case letters, digits and _ (or -, except in scripts/).`,
    };
  }
  if (harness.get(meant)?.trim()) {
    return { ...problem, message: `${cause} Move its content into ${meant}, and remove it.` };
  }
  const edits = [
    { path, text: null },
    { path: meant, text: harness.get(path) ?? '' },
  ];
  return {
    ...problem,
    message: `${cause} Rename it to ${meant}.`,
    fix: { title: `Rename to ${meant}`, edits },
  };
}

/** The accepted path that a refused one most likely stands for. */
function meantPath(surface: Surface, path: string): string | undefined {
  const loose = path
    .replaceAll('\\', '/')
    .toLowerCase()
    .replace(/^\.(opencode|agents|claude|codex)\//, '');
  const slug = (name: string): string => name.replace(/[^a-z0-9_-]+/g, '-');
  const skills = surface.skillsFolder;

  const guesses: [RegExp, (name: string, file: string) => string][] = [
    [/^skills?\/([^/]+?)(?:\/(?:skills?|readme|\1))?\.md$/, (name) => `${skills}/${slug(name)}/SKILL.md`],
    [
      /^skills?\/([^/]+)\/(?:scripts?\/)?([^/]+\.(?:py|sh|js))$/,
      (name, file) => `${skills}/${slug(name)}/scripts/${file}`,
    ],
    [
      /^(?:sub[_-]?)?agents?\/([^/]+?)(?:\/(?:agents?|\1))?\.md$/,
      (name) => `sub_agents/${slug(name)}/AGENT.md`,
    ],
    [/^(?:scripts?\/|tools\/)?([^/]+)\.py$/, (name) => `scripts/${name.replace(/\W+/g, '_')}.py`],
    [/^(?:plugins?\/|hooks\/)?([^/]+)\.m?[jt]s$/, (name) => `plugin/${slug(name)}.ts`],
    [/^hooks?\.json$/, () => HOOKS_PATH],
    [/^(?:agents?|claude)\.md$/, () => surface.alwaysOn[0]],
    [/^memory\.md$/, () => 'LongTermMEMORY.md'],
  ];
  const guessed = guesses.flatMap(([pattern, build]) => {
    const match = pattern.exec(loose);
    return match ? build(match[1] ?? '', match[2] ?? '') : [];
  });
  const misspelt = surface.alwaysOn.filter((known) => distance(bareName(known), bareName(loose)) <= 2);
  return [...guessed, ...misspelt].find((guess) => componentOf(surface, guess));
}

function bareName(path: string): string {
  return path.toLowerCase().replace(/^.*\/|\.\w+$|[_ -]/g, '');
}
