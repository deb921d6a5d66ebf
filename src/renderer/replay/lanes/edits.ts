import { COMPONENTS } from '../../../engine/harness/surface.pure.ts';
import type { ComponentEdit } from '../../../engine/study/compare/edits.ts';
import type { Lane, OutlineStep } from '../comparison.ts';

export interface TracedEdit extends ComponentEdit {
  /** The steps at which it took effect. Null for what leaves no mark, such as always-on text. */
  fired: number[] | null;
  /** It was there to be used, the rollout is over, and it never was. */
  idle: boolean;
}

export const SIGNS = { added: '+', modified: '~', removed: '−' };

/** A lane's edits to the first lane's harness, each with its effects. Added components come first. */
export function traceEdits({ edits, running, marked }: Lane, steps: readonly OutlineStep[]): TracedEdit[] {
  if (!edits?.length) return [];
  const withMarks = steps.filter(({ marks }) => marks.length > 0);
  return edits
    .map((edit) => {
      if (!marked || edit.change === 'removed' || COMPONENTS[edit.kind].alwaysOn)
        return { ...edit, fired: null, idle: false };
      const fired = withMarks
        .filter(({ marks }) =>
          marks.some(({ path }) => path === edit.root || path.startsWith(`${edit.root}/`)),
        )
        .map(({ seq }) => seq);
      return { ...edit, fired, idle: fired.length === 0 && !running };
    })
    .sort((a, b) => Number(b.change === 'added') - Number(a.change === 'added'));
}

/** Without its folder or extension. */
export function shortName({ name }: ComponentEdit): string {
  return name.replace(/^.*\/|\.\w+$/g, '');
}
