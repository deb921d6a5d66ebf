import { describe, test } from 'vitest';

/**
 * A suite that needs something a fresh machine may lack. `missing` says what is absent, if anything.
 * The suite then skips with that reason, except where TACKROOM_TEST_ALL is set, as `.ci/run` does.
 */
export function describeUnless(missing: string | undefined, name: string, body: () => void) {
  describe(name, () => {
    if (missing === undefined) return body();
    test('needs what this machine lacks', ({ skip }) => {
      if (process.env.TACKROOM_TEST_ALL) throw new Error(missing);
      console.warn(`Skipped "${name}": ${missing}`);
      skip(missing);
    });
  });
}
