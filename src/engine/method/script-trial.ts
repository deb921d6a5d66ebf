import { quoted } from '../../guest/protocol.ts';
import type { Harness } from '../harness/harness.pure.ts';
import type { Sandbox } from '../sandbox/sandbox.ts';
import type { PinnedTask } from './task-run.ts';

const TRIAL_MS = 60_000;
const QUOTED_LINES = 4;

/** Runs each new or changed script on a copy of the task's inputs, in the stage's sandbox, and says which fail. */
export async function scriptFailures(
  { workspace }: PinnedTask,
  sandbox: Sandbox,
  original: Harness,
  edited: Harness,
): Promise<string[]> {
  // The solver's own image may have libraries that this one lacks.
  if (workspace.container) return [];
  const inputs = quoted(`trial/${workspace.inputs}`);
  const layOut = [
    `rm -rf trial && mkdir -p context/source trial/output ${inputs}`,
    `cp -r context/source/. ${inputs}`,
    'cp -r context/harness/scripts trial/',
  ].join(' && ');

  const failures: string[] = [];
  for (const [path, source] of edited) {
    if (!/^scripts\/[^_].*\.py$/.test(path) || source === original.get(path)) continue;
    const command = `${layOut} && cd trial && python3 ${quoted(path)}`;
    const { stderr, timedOut } = await sandbox.exec(command, { timeoutMs: TRIAL_MS, stdin: '' });
    // A script that checks an output may rightly find none, or end with an error code of its own.
    if (timedOut) failures.push(`${path}: Run on the task's inputs, it did not end within a minute.`);
    else if (stderr.includes('Traceback') && !/FileNotFoundError.*output/.test(stderr)) {
      const end = stderr.trimEnd().split('\n').slice(-QUOTED_LINES).join('\n');
      failures.push(`${path}: Run on the task's inputs, it failed:\n${end}`);
    }
  }
  return failures;
}
