import { type Component, componentsOf, SURFACES, type SurfaceName } from '../../harness/surface.pure.ts';
import type { FileChange } from '../../sandbox/sandbox.ts';
import type { Store } from '../../store/store.ts';
import { listTree } from '../../store/trees.ts';

/** A component in which one harness differs from another, with the first of its files that does. */
export type ComponentEdit = Component & FileChange;

export function editsBetween(
  store: Store,
  surface: SurfaceName,
  before: string,
  after: string,
): ComponentEdit[] {
  // A file's hash stands in for its text, so no blob is read.
  const hashesOf = (tree: string): Map<string, string> =>
    new Map(listTree(store, tree).map(({ path, blob }) => [path, blob]));
  const [was, is] = [hashesOf(before), hashesOf(after)];

  return componentsOf(SURFACES[surface], new Map([...was, ...is])).flatMap(({ paths, ...component }) => {
    const path = paths.find((each) => was.get(each) !== is.get(each));
    if (path === undefined) return [];
    const isIn = (files: Map<string, string>): boolean => paths.some((each) => files.has(each));
    return { ...component, path, change: !isIn(was) ? 'added' : isIn(is) ? 'modified' : 'removed' } as const;
  });
}
