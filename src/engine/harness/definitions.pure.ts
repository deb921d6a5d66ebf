import { frontmatterOf, textField, withField, type Frontmatter } from './frontmatter.pure.ts';
import type { Harness } from './harness.pure.ts';
import type { Fix, Problem } from './problem.pure.ts';
import { componentsOf, type Surface } from './surface.pure.ts';

/** The Markdown file that defines a skill or a subagent. */
export interface Definition {
  name: string;
  path: string;
  text: string;
  frontmatter: Frontmatter;
  description: string;
  /** The component's other files. */
  scripts: string[];
}

/** A subagent of such a name would take the place of one that OpenCode needs. */
const OPENCODE_AGENTS = ['build', 'compaction', 'summary', 'title'];

const FILE_NAMES = { skill: 'SKILL.md', subagent: 'AGENT.md' };

export function definitionsOf(surface: Surface, harness: Harness, kind: 'skill' | 'subagent'): Definition[] {
  return componentsOf(surface, harness).flatMap(({ kind: found, name, root, paths }) => {
    const path = `${root}/${FILE_NAMES[kind]}`;
    const text = harness.get(path);
    if (found !== kind || text === undefined) return [];
    const frontmatter = frontmatterOf(text);
    const description = textField(frontmatter, 'description');
    return { name, path, text, frontmatter, description, scripts: paths.filter((other) => other !== path) };
  });
}

export function skillProblems(surface: Surface, skill: Definition): Problem[] {
  const { name, path, frontmatter } = skill;
  if (frontmatter.fault) return [unreadable(skill, frontmatter.fault, `name: ${name}`)];

  const problems = descriptionProblems(skill, 'when to use the skill');
  const stated = frontmatter.fields.get('name');
  if (stated ? stated.value !== name : surface.skillNeedsName) {
    problems.push({
      path,
      line: stated?.line ?? 1,
      rule: 'skill-name',
      message: `The frontmatter must name the skill as its folder does. Write the line: name: "${name}"`,
      fix: setField(skill, 'name', name),
    });
  }
  return problems;
}

export function subagentProblems(surface: Surface, subagent: Definition): Problem[] {
  const { name, path, frontmatter } = subagent;
  if (frontmatter.fault) return [unreadable(subagent, frontmatter.fault, 'mode: subagent')];

  const problems = descriptionProblems(subagent, 'what to hand to the subagent');
  const mode = frontmatter.fields.get('mode');
  if (surface.subagentNeedsMode && mode?.value !== 'subagent') {
    problems.push({
      path,
      line: mode?.line ?? 1,
      rule: 'subagent',
      message: 'The frontmatter must mark this as a subagent. Write the line: mode: subagent',
      fix: setField(subagent, 'mode', 'subagent'),
    });
  }
  if (surface.name === 'opencode' && OPENCODE_AGENTS.includes(name)) {
    const message = `OpenCode keeps the name "${name}" for an agent of its own. Rename the folder.`;
    problems.push({ path, line: 1, rule: 'subagent', message });
  }
  if (!frontmatter.body) {
    const message = "The subagent has no instructions. Write them below the frontmatter's closing --- line.";
    problems.push({ path, line: 1, rule: 'subagent', message });
  }
  return problems;
}

function descriptionProblems({ path, frontmatter, description }: Definition, purpose: string): Problem[] {
  if (description) return [];
  const line = frontmatter.fields.get('description')?.line ?? 1;
  const message = `The frontmatter has no description. Write a line in lower case, "description: ...", with a sentence that says ${purpose}.`;
  return [{ path, line, rule: 'description', message }];
}

function unreadable(
  { path, text }: Definition,
  fault: { line: number; message: string },
  field: string,
): Problem {
  // The commonest slips: a blank first line, and a colon in an unquoted description.
  const mended = text
    .trimStart()
    .replace(/^description: +([^"'|> ].*)$/m, (_, value: string) => `description: ${JSON.stringify(value)}`);
  return {
    path,
    line: fault.line,
    rule: 'frontmatter',
    message: `${fault.message} Start the file with these four lines: "---", "${field}", "description: ...", "---".`,
    ...(!frontmatterOf(mended).fault && {
      fix: { title: 'Mend the frontmatter', edits: [{ path, text: mended }] },
    }),
  };
}

function setField({ path, text }: Definition, key: string, value: string): Fix {
  return { title: `Set ${key} to ${value}`, edits: [{ path, text: withField(text, key, value) }] };
}
