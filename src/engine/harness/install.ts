import type { Files } from '../files.ts';
import { definitionsOf } from './definitions.pure.ts';
import type { Harness } from './harness.pure.ts';
import { componentsOf, type Surface, SURFACES, visibleText } from './surface.pure.ts';

/** The built-in executor takes the same trees as OpenCode. */
const BUILTIN = SURFACES.opencode;

const SUMMARY_LENGTH = 120;

export interface Skill {
  name: string;
  description: string;
  body: string;
  path: string;
  /** Paths from the working folder. */
  scripts: string[];
}

export interface Subagent {
  name: string;
  description: string;
  prompt: string;
  path: string;
}

export interface Script {
  path: string;
  /** The first line of its docstring, or empty. */
  summary: string;
}

/** System prompt, guardrails, tool guidance and memory, without HTML comments. */
export function alwaysOnText(harness: Harness): string {
  return visibleText(BUILTIN, harness);
}

export function skillsOf(harness: Harness, surface: Surface = BUILTIN): Skill[] {
  return definitionsOf(surface, harness, 'skill').map(
    ({ name, description, frontmatter, path, scripts }) => ({
      name,
      description,
      body: frontmatter.body,
      path,
      scripts,
    }),
  );
}

export function subagentsOf(harness: Harness, surface: Surface = BUILTIN): Subagent[] {
  return definitionsOf(surface, harness, 'subagent').map(({ name, description, frontmatter, path }) => ({
    name,
    description,
    prompt: frontmatter.body,
    path,
  }));
}

export function pluginsOf(harness: Harness): string[] {
  return componentsOf(BUILTIN, harness)
    .filter(({ kind }) => kind === 'plugin')
    .map(({ root }) => root);
}

/** The scripts to tell the agent of. One whose name starts with `_` is a module for the others. */
export function scriptsOf(harness: Harness): Script[] {
  return componentsOf(BUILTIN, harness)
    .filter(({ kind, name }) => kind === 'script' && !name.startsWith('_'))
    .map(({ root }) => ({ path: root, summary: summaryOf(harness.get(root) ?? '') }));
}

function summaryOf(source: string): string {
  const code = source.replace(/^[ \t]*#.*/gm, '').trimStart();
  const docstring = /^[ru]?("""|'''|"|')([^]*?)\1/i.exec(code)?.[2] ?? '';
  const [first = ''] = docstring.trim().split('\n', 1);
  return Array.from(first.trimEnd()).slice(0, SUMMARY_LENGTH).join('');
}

/** Skills and scripts, at the paths they have in the harness. */
export function workspaceFiles(harness: Harness, surface: Surface = BUILTIN): Files {
  const paths = componentsOf(surface, harness)
    .filter(({ kind }) => kind === 'skill' || kind === 'script')
    .flatMap((component) => component.paths.map((path) => ({ path, root: component.root })));
  return new Map(
    paths.map(({ path, root }) => [
      path,
      { bytes: Buffer.from(harness.get(path) ?? ''), executable: path !== `${root}/SKILL.md` },
    ]),
  );
}
