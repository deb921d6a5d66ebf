/** Something that an import could not simply take. */
export interface Finding {
  outcome: 'conflict' | 'skipped' | 'changed';
  /** A lesson's id, or the folder of what never became one. */
  subject: string;
  warning: string;
}

const OUTCOMES = {
  new: 'new',
  changed: 'changed',
  conflict: 'in conflict',
  skipped: 'skipped',
  unchanged: 'unchanged',
} as const;

export type Outcome = keyof typeof OUTCOMES;
export type OutcomeCounts = Record<Outcome, number>;

export function countOutcomes(outcomes: readonly Outcome[]): OutcomeCounts {
  const counts = { new: 0, changed: 0, conflict: 0, skipped: 0, unchanged: 0 };
  for (const outcome of outcomes) counts[outcome]++;
  return counts;
}

/** Such as "Lessons: 2 new, 1 in conflict, 5 unchanged." */
export function describeOutcomes(counts: OutcomeCounts): string {
  const parts = Object.entries(OUTCOMES).flatMap(([outcome, words]) => {
    const count = counts[outcome as Outcome];
    return count ? `${count} ${words}` : [];
  });
  return `Lessons: ${parts.join(', ') || 'none'}.`;
}
