import { InputError } from '../../errors.ts';
import { outputOf } from '../../method/results/change/checks.ts';
import { layOut } from '../../method/results/change/lay-out.ts';
import { openSandboxes, resolveSandbox } from '../../sandbox/index.ts';
import { newId } from '../../store/ids.ts';
import type { Plan } from '../plan.ts';
import type { RefineRequest } from './request.pure.ts';

/** A check that is still running by then has started. */
const PATIENCE_MS = 10_000;
const NOT_FOUND = /([\w.+-]+): (?:command )?not found$|^\S*python\S*: No module named ([\w.]+)$/m;

/** Runs each check on the project as it is, and refuses one whose program is missing, before any token is spent. */
export async function tryChecks(
  { setup, runs: [run] }: Plan,
  { checks, prompt }: RefineRequest,
  onNotice: (line: string) => void,
): Promise<void> {
  if (checks.length === 0 || !run?.task.workspace?.project) return;
  const pin = await resolveSandbox(setup.spec.sandbox, onNotice);
  const sandboxes = await openSandboxes(pin, { owner: newId(), warm: 0 });
  try {
    const sandbox = await sandboxes.open();
    await sandbox.write(await run.task.inputs());
    await layOut(sandbox, run.task.workspace.project);
    for (const check of checks) {
      const ran = await sandbox.exec(check, { timeoutMs: PATIENCE_MS });
      const [line, program, module] = NOT_FOUND.exec(outputOf(ran)) ?? [];
      const missing = (ran.exitCode === 127 ? program : undefined) ?? module;
      // The task may be to write it.
      if (ran.exitCode === 0 || !missing || prompt.includes(missing)) continue;
      throw new InputError(
        `The check \`${check}\` cannot start (${line}). Install ${missing} with --setup, or name an image that has it with --image.`,
      );
    }
  } finally {
    await sandboxes.close();
  }
}
