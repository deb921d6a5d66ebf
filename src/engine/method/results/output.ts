import { readFile } from 'node:fs/promises';
import { isSmall } from '../../models/profile.pure.ts';
import { resourcePath } from '../../paths.ts';
import type { ResultKind, Site } from './result.ts';

const CHECK_MS = 20_000;
const OBJECTION_LIMIT = 300;

/** The files in `output/`. */
export const output: ResultKind = {
  async prepare({ sandbox, task }) {
    await sandbox.exec(`mkdir -p ${task.workspace.inputs} output`, { timeoutMs: 30_000 });
  },
  async collect(site) {
    const { gateway, models } = site.study;
    const collected = await site.sandbox.collect('output');
    // A larger selector reads the results itself, as in the paper.
    const checked = isSmall(gateway.profileOf(models.selector.name)) && collected.files.size > 0;
    return { ...collected, objection: checked ? await plainFault(site) : undefined };
  },
};

/** What can be found wrong with no answer key and no judgement. It runs in the rollout's sandbox, once that is read. */
async function plainFault({ sandbox }: Site): Promise<string | undefined> {
  const program = await readFile(resourcePath('harnesses', 'check_output.py'), 'utf8');
  const { stdout, timedOut } = await sandbox.exec('python3 -', { stdin: program, timeoutMs: CHECK_MS });
  if (timedOut) return 'The examples in its code do not end.';
  return stdout.trim().slice(0, OBJECTION_LIMIT).toWellFormed() || undefined;
}
