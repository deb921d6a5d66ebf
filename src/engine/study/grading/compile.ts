import { InputError } from '../../errors.ts';
import { textOf } from '../../files.ts';
import { inSandbox } from '../../harness/check.ts';
import { formatProblem } from '../../harness/problem.pure.ts';
import { pythonProblems } from '../../harness/prove.ts';
import { readSuite } from '../../tasks/suite.ts';
import { listed } from '../../text.pure.ts';
import type { Plan } from '../plan.ts';

/** Refuses checkers, each given with its path, that are not valid Python. */
export async function requireCompiling(checkers: [path: string, source: string][]): Promise<void> {
  if (checkers.length === 0) return;
  const problems = await inSandbox((sandbox) => pythonProblems(checkers, sandbox));
  if (problems.length) throw new InputError(listed(problems.map(formatProblem), 3));
}

/** A checker that cannot compile is better found now than after the study. */
export async function checkCheckers({ setup, runs }: Plan): Promise<void> {
  if (setup.suiteFormat !== 'own' || setup.origin || setup.bundle) return;
  const suite = await readSuite(setup.spec.tasks);
  const pathsBySource = new Map<string, string>();
  for (const id of new Set(runs.map(({ task }) => task.id))) {
    const key = await suite.answerKey(id);
    const checker = key?.kind === 'check' && key.files.get('check.py');
    if (checker) pathsBySource.set(textOf(checker.bytes), `${id}/grading/check.py`);
  }
  await requireCompiling(Array.from(pathsBySource, ([source, path]) => [path, source]));
}
