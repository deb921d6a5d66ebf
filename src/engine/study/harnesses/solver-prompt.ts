import { InputError } from '../../errors.ts';
import { systemPrompt } from '../../executors/builtin/system-prompt.ts';
import { Prompts } from '../../executors/prompts.ts';
import { textOf } from '../../files.ts';
import { inSandbox } from '../../harness/check.ts';
import type { Harness } from '../../harness/harness.pure.ts';
import { pluginsOf, workspaceFiles } from '../../harness/install.ts';
import { loadPlugins, PluginError } from '../../harness/plugins.ts';
import { INSTRUCTIONS_PATH, projectFiles } from '../../harness/project.ts';
import type { Surface } from '../../harness/surface.pure.ts';

/** The built-in solver's system prompt, once the harness's plugins have had their say. For Codex, its AGENTS.md. */
export async function solverPrompt(surface: Surface, harness: Harness): Promise<string> {
  if (surface.name === 'codex')
    return textOf(projectFiles(surface, harness).get(INSTRUCTIONS_PATH)?.bytes ?? new Uint8Array());
  const prompt = systemPrompt(harness, await Prompts.stock());
  if (pluginsOf(harness).length === 0) return prompt;
  return inSandbox(async (sandbox) => {
    await sandbox.write(workspaceFiles(harness));
    const plugins = await loadPlugins(harness, sandbox).catch((error: unknown) => {
      throw error instanceof PluginError ? new InputError(error.message) : error;
    });
    return (await plugins.system(prompt)).text;
  });
}
