import { regrade, type RegradeOptions } from '../engine/study/grading/regrade.ts';
import { reportOf } from '../engine/study/report/report.ts';
import { findStudy } from '../engine/study/studies.ts';
import { hasGradingError, viewOf } from '../engine/study/view.ts';
import { untilSignalled } from './signals.ts';
import { withStudy } from './store.ts';
import { EXIT, type GlobalOptions, note, print } from './terminal/output.ts';
import { reportText } from './terminal/study.ts';

export function run(
  options: GlobalOptions & Pick<RegradeOptions, 'all' | 'judge' | 'allow'>,
  id: string,
): Promise<void> {
  return withStudy(options, id, async (store, found) => {
    const stopped = await untilSignalled(async (signal) => {
      await regrade(store, found, signal, { ...options, onNotice: note }).catch((error: unknown) => {
        if (!signal.aborted) throw error;
        note('Stopped. The grades so far are kept.');
      });
      return signal.aborted;
    });
    const study = findStudy(store, found.id);
    const view = viewOf(store, study);
    print(options, view, () => reportText(reportOf(store, study)));
    if (stopped || view.tasks.some(hasGradingError)) process.exitCode = EXIT.unfinished;
  });
}
