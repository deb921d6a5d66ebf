import { regrade, type RegradeOptions } from '../engine/study/grading/regrade.ts';
import { reportOf } from '../engine/study/report/report.ts';
import { findStudy } from '../engine/study/studies.ts';
import { hasGradingError, viewOf } from '../engine/study/view.ts';
import { withStudy } from './store.ts';
import { EXIT, type GlobalOptions, note, print } from './terminal/output.ts';
import { reportText } from './terminal/study.ts';

export function run(
  options: GlobalOptions & Pick<RegradeOptions, 'all' | 'judge' | 'allow'>,
  id: string,
): Promise<void> {
  return withStudy(options, id, async (store, found) => {
    await regrade(store, found, new AbortController().signal, { ...options, onNotice: note });
    const study = findStudy(store, found.id);
    const view = viewOf(store, study);
    print(options, view, () => reportText(reportOf(store, study)));
    if (view.tasks.some(hasGradingError)) process.exitCode = EXIT.unfinished;
  });
}
