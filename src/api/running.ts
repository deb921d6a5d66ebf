// The studies that run behind the workbench, as its process and the shell see them.
import type { Store } from '../engine/store/store.ts';
import { progressOf } from '../engine/study/progress.ts';
import { listStudies, type Study } from '../engine/study/studies.ts';
import type { StudyProgress } from './activity.ts';
import { isRunHere } from './runner.ts';

export { stopRunner as stopStudies } from './runner.ts';

function fractionOf(store: Store, study: Study): number {
  const { rollouts, stages } = progressOf(store, study);
  return (rollouts.done + stages.done) / Math.max(1, rollouts.total + stages.total);
}

/** Running and ended studies. `fraction` is worked out only for running ones. */
export function studyProgress(store: Store): StudyProgress[] {
  return listStudies(store).map((study) => {
    const { id, name, status } = study;
    const fraction = status === 'running' ? fractionOf(store, study) : 1;
    return { id, name, status, fraction, owned: isRunHere(store, id) };
  });
}
