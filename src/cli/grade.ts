import { regrade } from '../engine/study/grading/regrade.ts';
import { reportOf } from '../engine/study/report/report.ts';
import { hasGradingError, viewOf } from '../engine/study/view.ts';
import { withStudy } from './store.ts';
import { EXIT, type GlobalOptions, print } from './terminal/output.ts';
import { reportText } from './terminal/study.ts';

export function run(options: GlobalOptions, id: string): Promise<void> {
  return withStudy(options, id, async (store, study) => {
    await regrade(store, study, new AbortController().signal);
    const view = viewOf(store, study);
    print(options, view, () => reportText(reportOf(store, study)));
    if (view.tasks.some(hasGradingError)) process.exitCode = EXIT.unfinished;
  });
}
