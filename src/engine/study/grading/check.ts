import { z } from 'zod';
import { type Files, under } from '../../files.ts';
import { type Sandbox, SandboxFileError, SandboxLostError } from '../../sandbox/sandbox.ts';
import { clip } from '../../text.pure.ts';
import type { Grade } from './grades.ts';

const TIME_LIMIT_MS = 300_000;
const QUOTED_CHARACTERS = 400;
const TRACEBACK_CHARACTERS = 4000;

const verdictSchema = z
  .object({ passed: z.number().nonnegative(), total: z.number().positive() })
  // Weights such as 0.1 + 0.2 add up to a little more than their total.
  .refine(({ passed, total }) => passed <= total * (1 + 1e-9))
  .transform(({ passed, total }) => ({ passed: Math.min(passed, total), total }));

/** Runs a task's `check.py` on some deliverables, in a sandbox that no agent has been in. */
export async function runCheck(
  sandbox: Sandbox,
  grading: Files,
  deliverables: Files,
  signal: AbortSignal,
): Promise<Grade> {
  try {
    await sandbox.write(new Map([...under('output', deliverables), ...under('grading', grading)]));
    const ran = await sandbox.exec('python3 grading/check.py', { timeoutMs: TIME_LIMIT_MS, signal });
    signal.throwIfAborted();
    if (ran.timedOut) return { error: `check.py was still running after ${TIME_LIMIT_MS / 1000} s.` };
    // As in pytest: a deliverable that makes the checker raise has failed it.
    const traceback = ran.stderr.lastIndexOf('Traceback (most recent call last):');
    if (ran.exitCode === 1 && traceback >= 0)
      return {
        raised: `check.py raised an exception: ${clip(ran.stderr.slice(traceback).trim(), TRACEBACK_CHARACTERS)}`,
      };
    if (ran.exitCode !== 0)
      return { error: `check.py crashed: ${quoted(ran.stderr) || `exit code ${String(ran.exitCode)}`}` };
    return verdictIn(ran.stdout);
  } catch (error) {
    if (error instanceof SandboxLostError || error instanceof SandboxFileError)
      return { error: error.message };
    throw error;
  }
}

function lastLine(text: string): string {
  return text.trim().split('\n').at(-1) ?? '';
}

const quoted = (text: string): string => lastLine(text).slice(0, QUOTED_CHARACTERS);

/** The verdict is all that was printed, or the last line of it. */
function verdictIn(stdout: string): Grade {
  for (const text of [stdout, lastLine(stdout)]) {
    try {
      return verdictSchema.parse(JSON.parse(text));
    } catch {
      continue;
    }
  }
  return {
    error: `check.py must end by printing {"passed": n, "total": m}, with n from 0 to m. It printed: ${quoted(stdout)}`,
  };
}
