import type { Store } from '../engine/store/store.ts';
import { checkerAlwaysRaised } from '../engine/study/report/caveats.ts';
import { type Report, reportOf } from '../engine/study/report/report.ts';
import type { Study } from '../engine/study/studies.ts';
import { viewOf } from '../engine/study/view.ts';
import { type GlobalOptions, print, printJson } from './terminal/output.ts';
import { reportText } from './terminal/study.ts';

/** Prints a study's report, or as JSON all of its jobs, each with what the command adds. */
export function printStudy(
  options: GlobalOptions,
  store: Store,
  study: Study,
  more: { json?: object; text?: string } = {},
): Report {
  const report = reportOf(store, study);
  if (options.json) printJson({ ...viewOf(store, study), ...more.json });
  else print(options, report, () => [...reportText(report), more.text ?? false]);
  return report;
}

export function hasGradingError({ outcomes }: Report): boolean {
  return outcomes.some(({ gradingError }) => gradingError !== null) || checkerAlwaysRaised(outcomes);
}
