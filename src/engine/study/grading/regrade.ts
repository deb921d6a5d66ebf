import { openSandboxes } from '../../sandbox/index.ts';
import type { Store } from '../../store/store.ts';
import { lockStudy } from '../ownership.ts';
import { refuseImported, type Study } from '../studies.ts';
import { Grading } from './grade.ts';

/** Grades a study that is not running: what is ungraded, and what has a new answer key. */
export async function regrade(store: Store, study: Study, signal: AbortSignal): Promise<void> {
  refuseImported(study, 'graded');
  const owned = lockStudy(store, study.id);
  try {
    const sandboxes = await openSandboxes(study.manifest.sandbox, { owner: study.id, warm: 0 });
    await new Grading(study, { store, sandboxes, signal }).gradeSettled().finally(() => sandboxes.close());
  } finally {
    owned.release();
  }
}
