import { InputError } from '../errors.ts';
import type { Store } from '../store/store.ts';

/** `critical` is a rejection for an error that would have done harm. */
export const REVIEWS = ['accepted', 'rejected', 'critical'] as const;

export type Review = (typeof REVIEWS)[number];

/** Records a person's verdict on a task's result, or with null takes it back. No stage ever sees one. */
export function reviewOutcome(store: Store, run: number, review: Review | null): void {
  const { changes } = store.run(
    'UPDATE task_runs SET review = ? WHERE id = ? AND adopted IS NOT NULL',
    review,
    run,
  );
  if (!changes) throw new InputError('That task has no result to review yet.');
}
