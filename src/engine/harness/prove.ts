import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { messageOf, OutageError } from '../errors.ts';
import { resourcePath } from '../paths.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import { pathsOf, type Harness } from './harness.pure.ts';
import { readHooks } from './hooks.pure.ts';
import { PluginError, startPlugin } from './plugin-worker.ts';
import type { Problem } from './problem.pure.ts';
import { componentOf, HOOKS_PATH, type Surface } from './surface.pure.ts';

const COMPILE_TIMEOUT_MS = 120_000;
const LOAD_TIMEOUT_MS = 10_000;

const CompileFaults = z.array(z.object({ path: z.string(), line: z.number(), cause: z.string() }));

/** Whether `proveLoads` has anything to do, and so is worth a sandbox. */
export function needsProof(surface: Surface, harness: Harness, unchangedFrom?: Harness): boolean {
  return unproven(surface, harness, unchangedFrom).length > 0;
}

/**
 * Shows that Python files compile, plugins load and hook commands parse. Loading a plugin runs it, so
 * give this a sandbox whose files no longer matter. Files equal to those in `unchangedFrom` are skipped.
 */
export async function proveLoads(
  surface: Surface,
  harness: Harness,
  sandbox: Sandbox,
  unchangedFrom?: Harness,
): Promise<Problem[]> {
  const files = unproven(surface, harness, unchangedFrom);
  const ending = (suffix: string): [string, string][] => files.filter(([path]) => path.endsWith(suffix));

  const problems = await pythonProblems(ending('.py'), sandbox);
  for (const [path, source] of ending('.ts')) problems.push(...(await pluginProblems(path, source, sandbox)));
  if (ending(HOOKS_PATH).length > 0) problems.push(...(await hookProblems(harness)));
  return problems;
}

function unproven(surface: Surface, harness: Harness, unchangedFrom?: Harness): [string, string][] {
  return pathsOf(harness)
    .filter((path) => harness.get(path) !== unchangedFrom?.get(path))
    .filter((path) => {
      const kind = componentOf(surface, path)?.kind;
      return kind === 'plugin' || (kind !== undefined && path.endsWith('.py'));
    })
    .map((path) => [path, harness.get(path) ?? '']);
}

export async function pythonProblems(files: [string, string][], sandbox: Sandbox): Promise<Problem[]> {
  if (files.length === 0) return [];
  const program = await readFile(resourcePath('harnesses', 'compile.py'), 'utf8');
  // Starting from the root keeps a json.py in the working folder from standing in for Python's own.
  const { exitCode, stdout, stderr } = await sandbox.exec(`cd / && python3 -c '${program}'`, {
    stdin: JSON.stringify(files),
    timeoutMs: COMPILE_TIMEOUT_MS,
  });
  if (exitCode !== 0) {
    throw new OutageError(
      `The sandbox could not run python3 to compile the harness's scripts. ${stderr}`.trim(),
    );
  }
  return CompileFaults.parse(JSON.parse(stdout)).map(({ path, line, cause }) => ({
    path,
    line,
    rule: 'python',
    message: `This is not valid Python (${cause}). Mend the syntax.`,
  }));
}

async function pluginProblems(path: string, source: string, sandbox: Sandbox): Promise<Problem[]> {
  try {
    await startPlugin(path, source, sandbox, LOAD_TIMEOUT_MS);
    return [];
  } catch (error) {
    if (!(error instanceof PluginError)) throw error;
    return [{ path, line: error.line, rule: 'plugin', message: error.reason }];
  }
}

async function hookProblems(harness: Harness): Promise<Problem[]> {
  const { parse } = await import('just-bash');
  return readHooks(harness).commands.flatMap(({ command, line }) => {
    try {
      parse(command);
      return [];
    } catch (error) {
      const message = `This command is not valid shell (${messageOf(error)}). Mend its quoting, or move the work into a script.`;
      return { path: HOOKS_PATH, line, rule: 'hooks', message };
    }
  });
}
