import { spawnSync } from 'node:child_process';
import { describe, test, type TestContext } from 'vitest';
import { hasRuntime } from '../../src/engine/models/embedded/runtime.ts';

/**
 * A suite that needs something a fresh machine may lack. `missing` says what is absent, if anything.
 * The suite then skips with that reason, except where TACKROOM_TEST_ALL is set, as `.ci/run` does.
 */
export function describeUnless(missing: string | undefined, name: string, body: () => void) {
  describe(name, () => {
    if (missing === undefined) return body();
    test('needs what this machine lacks', (context) => skipIf(context, missing));
  });
}

/** The same from within a single test. */
export function skipIf({ skip, task }: TestContext, missing: string | undefined) {
  if (missing === undefined) return;
  if (process.env.TACKROOM_TEST_ALL) throw new Error(missing);
  console.warn(`Skipped "${task.suite?.name || task.name}": ${missing}`);
  skip(missing);
}

export const programMissing = (name: string) =>
  spawnSync(name, ['--version']).error ? `${name} is not on PATH` : undefined;

export const posixMissing =
  process.platform === 'win32' ? 'Windows lacks POSIX signals, file modes and file names' : undefined;

export const runtimeMissing = hasRuntime()
  ? undefined
  : 'The runtime of embedded models has not been fetched. `tackroom model pull` fetches it with any model.';
