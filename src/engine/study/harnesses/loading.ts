// What can only be learnt of a harness by loading its code, which happens in an embedded sandbox.
import { InputError } from '../../errors.ts';
import { systemPrompt } from '../../executors/builtin/system-prompt.ts';
import { Prompts } from '../../executors/prompts.ts';
import { textOf } from '../../files.ts';
import type { Harness } from '../../harness/harness.pure.ts';
import { pluginsOf, workspaceFiles } from '../../harness/install.ts';
import { loadPlugins, PluginError } from '../../harness/plugins.ts';
import type { Problem } from '../../harness/problem.pure.ts';
import { INSTRUCTIONS_PATH, projectFiles } from '../../harness/project.ts';
import { needsProof, proveLoads } from '../../harness/prove.ts';
import type { Surface } from '../../harness/surface.pure.ts';
import { openSandboxes } from '../../sandbox/index.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { newId } from '../../store/ids.ts';

export async function codeProblems(surface: Surface, harness: Harness): Promise<Problem[]> {
  return needsProof(surface, harness) ? inSandbox((sandbox) => proveLoads(surface, harness, sandbox)) : [];
}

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

async function inSandbox<T>(use: (sandbox: Sandbox) => Promise<T>): Promise<T> {
  const sandboxes = await openSandboxes({ type: 'embedded' }, { owner: newId(), warm: 0 });
  try {
    return await use(await sandboxes.open());
  } finally {
    await sandboxes.close();
  }
}
