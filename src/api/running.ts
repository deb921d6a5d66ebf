// The studies that run behind the workbench, as its process and the shell see them.
import type { Store } from '../engine/store/store.ts';
import { fractionDone } from '../engine/study/inspect/overview.ts';
import { listStudies } from '../engine/study/studies.ts';
import type { StudyProgress } from './activity.ts';
import { isRunHere } from './runner.ts';

export { stopRunner as stopStudies } from './runner.ts';

/** Running and ended studies. `fraction` is worked out only for running ones. */
export function studyProgress(store: Store): StudyProgress[] {
  return listStudies(store).map((study) => {
    const { id, name, status } = study;
    const fraction = status === 'running' ? fractionDone(store, study) : 1;
    return { id, name, status, fraction, owned: isRunHere(store, id) };
  });
}
