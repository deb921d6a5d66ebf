import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { stringify as toml } from 'smol-toml';
import { stringify as yaml } from 'yaml';
import { type Files, textFiles } from '../files.ts';
import { resourcePath } from '../paths.ts';
import type { Harness } from './harness.pure.ts';
import { pluginsOf, scriptsOf, subagentsOf, workspaceFiles } from './install.ts';
import { HOOKS_PATH, type Surface, SURFACES, visibleText } from './surface.pure.ts';

export const INSTRUCTIONS_PATH = 'AGENTS.md';

type Texts = [path: string, text: string][];

/**
 * A harness as OpenCode or Codex reads it, by paths from a project's root. A rollout is given these
 * files, and an export is these files.
 */
export function projectFiles(surface: Surface, harness: Harness): Files {
  const own = surface.name === 'codex' ? codexFiles(harness) : opencodeFiles(harness);
  return new Map([
    ...textFiles([[INSTRUCTIONS_PATH, instructions(surface, harness)], ...own]),
    ...workspaceFiles(harness, surface),
  ]);
}

/** Where OpenCode finds a plugin. It would load those in its `plugins` folder in no fixed order. */
export function installedPlugin(path: string): string {
  return `.opencode/hooks/${posix.basename(path)}`;
}

/** Neither program tells the model of a script by itself. */
function instructions(surface: Surface, harness: Harness): string {
  const scripts = scriptsOf(harness).map(({ path, summary }) => `- ${path}${summary && `: ${summary}`}`);
  const index = scripts.length
    ? ['# Scripts', 'Run one with `python3` and its path.', scripts.join('\n')]
    : [];
  return `${[visibleText(surface, harness), ...index].filter(Boolean).join('\n\n')}\n`;
}

function opencodeFiles(harness: Harness): Texts {
  const plugins: Texts = pluginsOf(harness).map((path) => [installedPlugin(path), harness.get(path) ?? '']);
  if (plugins.length) {
    const name = 'compatibility.js';
    plugins.unshift([installedPlugin(name), readFileSync(resourcePath('harnesses', name), 'utf8')]);
  }
  const config = {
    $schema: 'https://opencode.ai/config.json',
    skills: { paths: [SURFACES.opencode.skillsFolder] },
    plugin: plugins.map(([path]) => `./${posix.relative('.opencode', path)}`),
  };
  // Only the fields that a harness defines: some others, in a form that OpenCode dislikes, stop it starting.
  const agents: Texts = subagentsOf(harness).map(({ name, description, prompt }) => [
    `.opencode/agents/${name}.md`,
    `---\n${yaml({ description, mode: 'subagent' }, { lineWidth: 0 })}---\n\n${prompt}\n`,
  ]);
  return [['.opencode/opencode.json', `${JSON.stringify(config, null, 2)}\n`], ...agents, ...plugins];
}

function codexFiles(harness: Harness): Texts {
  const files: Texts = subagentsOf(harness, SURFACES.codex).map(({ name, description, prompt }) => [
    `.codex/agents/${name}.toml`,
    toml({ name, description, developer_instructions: prompt }),
  ]);
  files.push(['.codex/config.toml', toml({ features: { omit_skill_descriptions: false } })]);
  const hooks = harness.get(HOOKS_PATH);
  if (hooks !== undefined) files.push([HOOKS_PATH, hooks]);
  return files;
}
