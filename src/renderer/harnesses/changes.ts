import { type Harness, pathsOf } from '../../engine/harness/harness.pure.ts';
import type { Edit } from '../../engine/harness/problem.pure.ts';

export type Change = 'added' | 'modified' | 'removed';

/** What turns one harness into the other. */
export function editsBetween(before: Harness, after: Harness): Edit[] {
  return pathsOf(before, after)
    .filter((path) => before.get(path) !== after.get(path))
    .map((path) => ({ path, text: after.get(path) ?? null }));
}

export function changeOf(before: Harness, after: Harness, path: string): Change | undefined {
  if (before.get(path) === after.get(path)) return undefined;
  if (!before.has(path)) return 'added';
  return after.has(path) ? 'modified' : 'removed';
}
